// Package process hosts a world that is a program of its own, by the protocol of docs/protocol.md.
package process

import (
	"context"
	"errors"
	"sync"

	"github.com/replay/replay/internal/run"
)

// Options say how to run the world's program.
type Options struct {
	// Command is the program and its arguments. No shell reads it.
	Command []string
	// Dir is where it runs, and what a relative path to the program starts from.
	Dir string
	// Env holds KEY=value pairs to add to this process's environment.
	Env []string
}

type host struct {
	options Options

	mu       sync.Mutex
	idle     []*child // in the order in which their sessions closed
	busy     map[*child]struct{}
	closed   bool
	retiring sync.WaitGroup
}

// New returns a host that starts the program when it first needs it, and keeps as many copies
// running as it has had sessions open at once.
func New(o Options) run.Host { return &host{options: o, busy: map[*child]struct{}{}} }

func (h *host) Traits() run.Traits {
	return run.Traits{Parallel: true, Fresh: true, Dialect: run.ProtocolDialect}
}

func (h *host) Start(ctx context.Context, start run.Start) (run.Session, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	c, err := h.acquire(start.Fresh)
	if err != nil {
		return nil, err
	}
	s := newSession(ctx, h, c, start.Timeout)
	if err := s.start(start); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (h *host) acquire(fresh bool) (c *child, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, run.Abort{Err: errors.New("the host is closed")}
	}
	if fresh && len(h.idle) > 0 {
		h.retiring.Go(h.idle[0].retire)
		h.idle = h.idle[1:]
	}
	for !fresh && c == nil && len(h.idle) > 0 {
		last := len(h.idle) - 1
		if c, h.idle = h.idle[last], h.idle[:last]; c.exited() {
			c.discard()
			c = nil
		}
	}
	if c == nil {
		if c, err = spawn(h.options); err != nil {
			return nil, err
		}
	}
	h.busy[c] = struct{}{}
	return c, nil
}

func (h *host) release(c *child, reusable bool) {
	h.mu.Lock()
	delete(h.busy, c)
	if reusable = reusable && !h.closed; reusable {
		h.idle = append(h.idle, c)
	}
	h.mu.Unlock()
	if !reusable {
		c.discard()
	}
}

func (h *host) Close() error {
	h.mu.Lock()
	h.closed = true
	for _, c := range h.idle {
		h.retiring.Go(c.retire)
	}
	h.idle = nil
	for c := range h.busy {
		h.retiring.Go(c.interrupt)
	}
	h.mu.Unlock()
	h.retiring.Wait()
	return nil
}
