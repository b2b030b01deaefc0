// Package hollow is the built-in world "hollow": walkers in a seeded valley, and the model of a
// correct world.
//
// It has three parts. Sim runs ticks and knows no clock. Renderer draws snapshots of two ticks and
// never sees the live Sim. world.Loop joins them, and is the only code that knows of frames.
// Everything is computed in integers, so states and pictures are the same on every CPU.
package hollow

import "github.com/replay/replay/world"

// Summary describes the world in a line.
const Summary = "walkers wander a seeded valley; the arrow keys steer the first"

// New makes the Hollow.
func New(cfg world.Config) (world.World, error) {
	o, err := ParseOptions(cfg)
	if err != nil {
		return world.World{}, err
	}
	renderer := NewRenderer(cfg.Seed, o, cfg.Probe)
	loop := world.Loop[Sim]{
		Rate:        o.Rate,
		Convention:  world.Ahead,
		CatchUp:     o.CatchUp,
		InputTiming: o.InputTiming,

		State:    NewSim(cfg.Seed, o.Rules),
		Step:     (*Sim).Step,
		Copy:     Copy,
		Draw:     renderer.Draw,
		DrawTick: renderer.DrawTick,
		Save:     (*Sim).MarshalJSON,
		Load:     (*Sim).UnmarshalJSON,
	}
	if !o.Blend {
		loop.Draw = renderer.DrawTick
	}
	return loop.World(cfg)
}
