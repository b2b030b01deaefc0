// Package world is the contract between a simulation and the replay harness, and a ready frame
// loop that keeps it.
//
// # With a loop of your own
//
// Write a [Factory] that returns a [World]. The harness calls Frame with readings of its own
// clock, and the world calls [Probe.Tick] after each tick that it runs. Each further func of the
// World and call on the [Probe] turns on more checks. The zero Probe does nothing, so the calls can
// stay in a shipped game.
//
// # With the ready loop
//
// Describe the simulation in a [Loop]:
//
//	func New(cfg world.Config) (world.World, error) {
//		return world.Loop[Game]{
//			Rate:  timestep.MustRate("60"),
//			State: NewGame(cfg.Seed),
//			Step:  (*Game).Step, // func (g *Game) Step(t world.Tick)
//		}.World(cfg)
//	}
//
// Step gets a [Tick], with the inputs whose time has come. Draw gets a [View]: snapshots of the
// last two ticks, an exact alpha and the presentation time. [Pairs] matches the things in two
// snapshots so that a newcomer does not slide in from nowhere.
//
// To ship the same loop, call [Loop.Start] and drive the [Runner]:
//
//	game, err := loop.Start(world.Config{})
//	...
//	for start := time.Now(); window.Open(); {
//		if err := game.Frame(time.Since(start), window.Inputs()); err != nil { ... }
//		paint(game.View())
//	}
//
// The package imports only timestep and the standard library.
package world
