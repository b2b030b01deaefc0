package replaytest_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/replay/replay/replaytest"
	"github.com/replay/replay/timestep"
	"github.com/replay/replay/verify"
	"github.com/replay/replay/world"
)

type Ball struct{ Y, Speed int }

func (b *Ball) Step(t world.Tick) {
	b.Speed += 10*len(t.Inputs) - 1
	b.Y += b.Speed
}

func New(cfg world.Config) (world.World, error) {
	return world.Loop[Ball]{Rate: timestep.MustRate("60"), State: &Ball{}, Step: (*Ball).Step}.World(cfg)
}

var jump = replaytest.Scenario{Length: "1s", Inputs: []string{"455ms jump"}}

func TestBall(t *testing.T) {
	if report := replaytest.Verify(t, New, jump); len(report.Runs) != 9 {
		t.Errorf("%d schedules ran, want the reference and 8 more", len(report.Runs))
	}
}

func FuzzBall(f *testing.F) { replaytest.Fuzz(f, New, jump) }

// A test calls replaytest.Verify(t, New, jump), and a fuzz test replaytest.Fuzz(f, New, jump). The
// same scenario serves outside a test.
func Example() {
	subject, err := verify.New(New, jump)
	if err != nil {
		panic(err)
	}
	report, err := verify.Run(context.Background(), subject, verify.Options{})
	fmt.Println(report.OK, err)
	// Output: true <nil>
}
