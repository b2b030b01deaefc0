package recorder_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"time"

	"github.com/replay/replay/recorder"
	"github.com/replay/replay/schedule"
	"github.com/replay/replay/timestep"
	"github.com/replay/replay/world"
)

type Puck struct{ X int }

func newPuck(config world.Config) (world.World, error) {
	return world.Loop[Puck]{
		Rate:  timestep.MustRate("10"),
		State: &Puck{},
		Step:  func(p *Puck, _ world.Tick) { p.X++ },
	}.World(config)
}

func ExampleRecord() {
	spec, err := schedule.Parse("30fps")
	if err != nil {
		log.Fatal(err)
	}
	frames, err := spec.Generate(schedule.Params{Length: 2 * time.Second})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	summary, err := recorder.Record(context.Background(), newPuck, recorder.Run{Seed: 12, Schedule: frames}, &file, recorder.Options{})
	fmt.Println(summary.Frames, "frames,", summary.Ticks, "ticks, error", err)
	// Output: 61 frames, 20 ticks, error <nil>
}

func ExampleLive() {
	var file bytes.Buffer // in a game, an *os.File
	factory, recording := recorder.Live(newPuck, &file, recorder.Options{Build: "1.4.2"})
	game, err := factory(world.Config{Seed: 12})
	if err != nil {
		log.Fatal(err)
	}

	// The game's own loop, where now is time.Since(start).
	for _, now := range []time.Duration{0, 17 * time.Millisecond, 250 * time.Millisecond} {
		if err := game.Frame(now, nil); err != nil {
			log.Fatal(err)
		}
	}

	if err := recording.Close(); err != nil {
		log.Print("the log is not whole: ", err)
	}
	_, end, _ := bytes.Cut(file.Bytes(), []byte("\nend "))
	fmt.Printf("%s", end)
	// Output: 3 frames 2 ticks 0 events
}
