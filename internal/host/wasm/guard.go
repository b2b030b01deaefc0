package wasm

import (
	"context"
	"errors"
	"time"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

var errTimeout = errors.New("the timeout passed")

// guard ends a call that has run for too long, or whose context is done.
type guard struct {
	timeout time.Duration // 0 is for ever
	since   time.Time     // when the call first ran out of fuel; most never do, and read no clock
}

type guardKey struct{}

// guarding returns a context under which a module compiles to ask its guard whenever it refuels.
func guarding(ctx context.Context, refuel uint32) context.Context {
	listen := func(f api.FunctionDefinition) experimental.FunctionListener {
		if f.Index() != refuel {
			return nil
		}
		return experimental.FunctionListenerFunc(onRefuel)
	}
	return experimental.WithFunctionListenerFactory(ctx, experimental.FunctionListenerFactoryFunc(listen))
}

// onRefuel stops a call by panicking, which the runtime turns into that call's error.
func onRefuel(ctx context.Context, _ api.Module, _ api.FunctionDefinition, _ []uint64, _ experimental.StackIterator) {
	if err := ctx.Err(); err != nil {
		panic(err)
	}
	g := ctx.Value(guardKey{}).(*guard)
	if g.since.IsZero() {
		g.since = time.Now()
	} else if g.timeout > 0 && time.Since(g.since) > g.timeout {
		panic(errTimeout)
	}
}
