package world

import (
	"errors"
	"fmt"
	"image"
	"reflect"

	"github.com/replay/replay/timestep"
)

// Loop describes a plain simulation whose state is an S, to be wrapped in a correct frame loop.
// Rate, State and Step are required. Call World for the harness, or Start to drive it yourself.
type Loop[S any] struct {
	// Rate is the tick rate.
	Rate timestep.Rate
	// Convention says when a tick runs. The default is Behind.
	Convention Convention
	// CatchUp says what a late frame does, spelled as a scenario's catch_up: "exact" (the
	// default) runs every tick, "cap:8" runs at most 8 and drops the rest, "repay:8" runs the
	// rest in later frames, and "pause:1s" drops a longer gap whole. A pause may be added to a
	// cap: "cap:8,pause:1s".
	CatchUp string
	// InputTiming says which tick an input reaches, spelled as a scenario's input_timing:
	// "timestamp" (the default) goes by Input.At, and "next-tick" takes whichever runs next.
	InputTiming string

	// State is the live simulation: all that decides the future.
	State *S
	// Step runs one tick.
	Step func(s *S, t Tick)
	// Handle, if set, is offered each input as it arrives, between ticks and also while paused.
	// If it returns true, no tick gets that input. It is the place for a pause menu.
	Handle func(s *S, in Input, c Control) bool

	// Draw paints a view. It sees snapshots, never State.
	Draw func(v View[S]) image.Image
	// DrawTick, if set, paints the newest tick with nothing blended, so that the harness has a
	// second opinion on Draw. The default is Draw at alpha 1.
	DrawTick func(v View[S]) image.Image
	// Copy takes a snapshot. dst is zero or an older snapshot, whose memory it may reuse. It must
	// leave dst sharing nothing with src that a tick changes. The default is assignment, so Copy
	// is needed to draw an S that holds a slice, map, pointer or interface.
	Copy func(dst, src *S)

	// Save and Load, if set, encode and decode one S: the state or a snapshot. Load overwrites
	// one that holds another moment of the same world. MarshalBinary and UnmarshalBinary fit.
	Save func(s *S) ([]byte, error)
	Load func(s *S, data []byte) error
}

// World starts the loop and returns it as a World, so it can be the last line of a Factory.
func (l Loop[S]) World(cfg Config) (World, error) {
	r, err := l.Start(cfg)
	if err != nil {
		return World{}, err
	}
	return r.World(), nil
}

// Start checks l and returns it ready for its first frame. A shipped game can pass a zero Config.
func (l Loop[S]) Start(cfg Config) (*Runner[S], error) {
	if l.Copy == nil && assignable(reflect.TypeFor[S]()) {
		l.Copy = func(dst, src *S) { *dst = *src }
	}
	if err := l.check(); err != nil {
		return nil, fmt.Errorf("world.Loop: %w", err)
	}
	p, err := newPacer(l.Rate, l.Convention, l.CatchUp, l.InputTiming, cfg)
	if err != nil {
		return nil, err
	}
	r := &Runner[S]{loop: l, pacer: p, prev: l.State, cur: l.State}
	if l.Copy != nil {
		r.prev, r.cur = new(S), new(S)
		l.Copy(r.prev, l.State)
		l.Copy(r.cur, l.State)
	}
	p.step, p.handle = r.step, r.handle
	return r, nil
}

func (l Loop[S]) check() error {
	switch {
	case l.Rate.IsZero():
		return errors.New(`the Rate is zero; set one, such as timestep.MustRate("60")`)
	case l.Convention != Behind && l.Convention != Ahead:
		return fmt.Errorf("the Convention is %d; use Behind or Ahead", l.Convention)
	case l.State == nil:
		return errors.New("the State is nil; point it at the simulation")
	case l.Step == nil:
		return errors.New("there is no Step; set it to the func that runs one tick")
	case (l.Save == nil) != (l.Load == nil):
		return errors.New("only one of Save and Load is set; set both or neither")
	case (l.Draw != nil || l.DrawTick != nil) && l.Copy == nil:
		return fmt.Errorf("%v holds a slice, map, pointer or interface, which a snapshot would share with the simulation; set Copy", reflect.TypeFor[S]())
	}
	return nil
}

// assignable reports whether assigning a t copies all of it that can change.
func assignable(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Slice, reflect.Map, reflect.Pointer, reflect.UnsafePointer, reflect.Interface:
		return false
	case reflect.Array:
		return assignable(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !assignable(t.Field(i).Type) {
				return false
			}
		}
	}
	return true
}
