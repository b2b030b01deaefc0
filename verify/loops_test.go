package verify_test

import (
	"strings"
	"testing"
	"time"

	"github.com/replay/replay/timestep"
	"github.com/replay/replay/verify"
	"github.com/replay/replay/world"
)

// floatLoop sums seconds at 60 Hz and takes each input on its next tick. With perFrame set, it has
// the fault of a push that is set once a frame and cleared by a tick.
func floatLoop(perFrame bool, most int) world.Factory {
	return func(cfg world.Config) (world.World, error) {
		const step = 1.0 / 60
		var queue []world.Input
		x, last, owed, speed := 0, cfg.Origin.Seconds(), 0.0, 1.0
		frame := func(now time.Duration, inputs []world.Input) error {
			// The gap is scaled before the menu is read, so a pause waits for the next frame.
			owed, last = owed+float64((now.Seconds()-last)*speed), now.Seconds()
			for _, in := range inputs {
				if in.Name != "pause" {
					queue = append(queue, in)
					continue
				}
				speed = 1 - speed
				cfg.Probe.Handled(in)
				cfg.Probe.Speed(speed)
			}
			for ran := 0; owed >= step; ran++ {
				if owed -= step; most > 0 && ran >= most {
					continue
				}
				for ; len(queue) > 0; queue = queue[1:] {
					x *= 3
					cfg.Probe.Used(queue[0])
				}
				if !perFrame || ran == 0 {
					x++
				}
				cfg.Probe.Tick()
			}
			cfg.Probe.Alpha(owed / step)
			return nil
		}
		return world.World{Rate: timestep.MustRate("60"), Frame: frame, State: func() any { return x }, ReportsUsed: true}, nil
	}
}

func TestAFloatLoopsFaultHasItsTrueCause(t *testing.T) {
	// Under 144fps it is the reference that has frames of two ticks.
	for _, schedule := range []string{"30fps", "144fps"} {
		for _, inputs := range [][]string{nil, {"1210ms pause", "1510ms pause"}} {
			s := verify.Scenario{Schedules: []string{schedule}, Inputs: inputs, InputTiming: "next-tick"}
			if inputs != nil && schedule == "144fps" {
				continue // pinned, it is compared with one tick a frame, which it has itself
			}
			if f := onlyFinding(t, mustRun(t, floatLoop(true, 0), s, verify.Options{})); !strings.Contains(f.Cause, "no frame has two ticks") {
				t.Errorf("%s with %q: %+v", schedule, inputs, f)
			}
		}
	}
}

func TestAPauseThatWaitsForTheNextFrameIsPinned(t *testing.T) {
	s := verify.Scenario{Inputs: []string{"10ms pause", "110ms push", "310ms pause", "710ms push"}, InputTiming: "next-tick"}
	r := mustRun(t, floatLoop(false, 0), s, verify.Options{})
	if c := checkOf(r, "state"); !r.OK || c.Uncompared > 0 {
		t.Errorf("findings %+v, state %+v", r.Findings, c)
	}
}

func TestAWarmupThatDropsTicksLosesNoInput(t *testing.T) {
	s := verify.Scenario{Warmup: "2s", Length: "2s", CatchUp: "cap:1", InputTiming: "next-tick", Inputs: []string{"1ms push"}, Schedules: []string{"at=1ms"}}
	s.Inputs = append(s.Inputs, "1ms pause", "2ms push", "20t pause")
	if r := mustRun(t, floatLoop(false, 1), s, verify.Options{}); !r.OK {
		t.Errorf("%+v", r.Findings)
	}
}

func TestDebtMayBeKeptInHostTime(t *testing.T) {
	for _, speed := range []float64{0.25, 4} {
		factory := func(cfg world.Config) (world.World, error) {
			ticks, step, next := 0, toyStep, cfg.Origin+toyStep
			return world.World{Rate: timestep.MustRate("10"), State: func() any { return ticks }, Frame: func(now time.Duration, _ []world.Input) error {
				for ran := 0; now >= next && ran < 5; ran++ {
					if ticks++; ticks == 14 {
						step = time.Duration(float64(toyStep) / speed)
						cfg.Probe.Speed(speed)
					}
					next += step
					cfg.Probe.Tick()
				}
				return nil
			}}, nil
		}
		s := verify.Scenario{Length: "6s", CatchUp: "repay:5", Schedules: []string{"60fps,stall=3s@500ms"}}
		if r := mustRun(t, factory, s, verify.Options{}); !r.OK {
			t.Errorf("at speed %v: %+v", speed, r.Findings)
		}
	}
}
