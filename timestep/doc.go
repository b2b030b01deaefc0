// Package timestep is exact fixed-step arithmetic for a game to ship with. Time is kept in
// integers, so any split of an interval into frames gives the same result, on any machine and
// after any uptime. Nothing allocates as it advances.
//
// A frame loop is a [Clock], a step and a blend:
//
//	clock, err := timestep.NewClock(timestep.MustRate("60"))
//	...
//	for start := time.Now(); window.Open(); {
//		for range clock.AdvanceTo(time.Since(start)) {
//			prev = game
//			game.Step()
//		}
//		paint(clock.Alpha().Int(prev.X, game.X))
//	}
//
// Package world has a ready loop that adds inputs, late frames, snapshots and saving.
//
// # Which part for which job
//
//   - [Rate] says where ticks fall: boundary n is floor(n·10⁹/r) nanoseconds.
//   - [Clock] turns host time into ticks, at any speed.
//   - [SubClock] runs slow ticks on top of fast ones.
//   - [Bank] pays out whole cells or coins at a fractional pace.
//   - [Timer] fires once, after a count of ticks.
//   - [Queue] releases events in time order, within a budget.
//   - [ParseDuration] and [ParseTicks] read times such as 1.5s or 30t exactly.
//   - [Alpha] and [Ease] are for drawing. Keep their floats out of the simulation.
//
// # Saving
//
// Rate, Clock, SubClock, Bank and Timer are plain values: assignment copies them and == compares
// them. They and Queue pass through encoding/json unchanged. None is safe for concurrent use.
//
// The package imports only the standard library.
package timestep
