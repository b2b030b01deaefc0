package recorder_test

import (
	"log"

	"github.com/replay/replay/recorder"
	"github.com/replay/replay/timestep"
	"github.com/replay/replay/world"
)

// This is the whole of a program for a scenario's command = ["go", "run", "."].
func ExampleServe() {
	type ball struct{ X int }
	err := recorder.Serve(func(cfg world.Config) (world.World, error) {
		step := func(b *ball, _ world.Tick) { b.X++ }
		return world.Loop[ball]{Rate: timestep.MustRate("60"), State: &ball{}, Step: step}.World(cfg)
	})
	if err != nil {
		log.Fatal(err)
	}
}
