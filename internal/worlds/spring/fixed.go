package spring

import (
	"image"

	"github.com/replay/replay/timestep"
	"github.com/replay/replay/world"
)

// newFixed makes the world with ticks, in each of which the mover goes one cell.
func newFixed(rate timestep.Rate, cfg world.Config) (world.World, error) {
	dt := 1 / rate.Hz()
	canvas := newCanvas()
	return world.Loop[state]{
		Rate:        rate,
		CatchUp:     cfg.Params["catch_up"],
		InputTiming: cfg.Params["input_timing"],
		State:       start(),
		Step: func(s *state, t world.Tick) {
			for _, in := range t.Inputs {
				if turns(in) {
					s.heading = -s.heading
					t.Event("turn")
				}
			}
			s.swing(dt)
			s.mover += s.heading
		},
		Draw: func(v world.View[state]) image.Image {
			mass := v.Alpha.Lerp(massAt(v.Prev.x), massAt(v.Cur.x))
			return canvas.paint(cfg.Probe, mass, v.Alpha.Lerp(v.Prev.mover, v.Cur.mover))
		},
		Save: (*state).save,
		Load: (*state).load,
	}.World(cfg)
}
