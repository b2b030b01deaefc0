package check

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/scenario"
	"github.com/replay/replay/schedule"
	"github.com/replay/replay/timestep"
)

// declare looks for a line of the scenario under which the failing run passes.
func (t *trial) declare(f *Fault) bool {
	switch {
	case !t.run.Info.Ticked():
		return f.Check == State && t.declareLongGaps(f)
	case f.Check == "pacing":
		return t.declareCatchUp(f)
	case f.Check == "input" || slices.Contains(tickChecks, f.Check):
		return t.declareNextTick(f)
	}
	return false
}

func (t *trial) declareNextTick(f *Fault) bool {
	if t.lab.nextTick || len(t.run.Deliveries) == 0 {
		return false
	}
	if t.can(run.ReportsUsed) {
		for id, want := range inferTakings(t.run) {
			if got := t.takings()[id]; !got.Handled && got.Tick != want.Tick {
				return false
			}
		}
	}
	lab := t.lab.variant(func(l *Lab) { l.nextTick = true })
	if passes, _ := lab.outcomeOf(t.frames(t.run.Instants), f.Check); !passes {
		return false
	}
	f.Declare = `input_timing = "next-tick"`
	f.Cause = "an input goes to whichever tick runs next, not to the tick of its time: the run passes with its inputs pinned to those ticks"
	return true
}

func (t *trial) declareCatchUp(f *Fault) bool {
	r, frame := t.run, t.pace().faultFrame
	if frame == 0 {
		return false
	}
	ran := int(r.Frames[frame].Ticks) - r.TicksBefore(frame)
	advance := int(math.Ceil(r.GameTime(frame) - r.GameTime(frame-1) - 0.001))
	busiest := 0
	for i, f := range r.Frames {
		busiest = max(busiest, int(f.Ticks)-r.TicksBefore(i))
	}
	declared := t.lab.catchUp
	var candidates []scenario.CatchUp
	for _, n := range []int{busiest, advance, ran} {
		if n > 0 {
			candidates = append(candidates, scenario.CatchUp{Cap: n, Pause: declared.Pause}, scenario.CatchUp{Repay: n, Pause: declared.Pause})
		}
	}
	if ran == 0 {
		declared.Pause = t.pauseThreshold(r.Instants[frame] - r.Instants[frame-1])
		candidates = []scenario.CatchUp{declared}
	}
	for _, c := range append(candidates, scenario.CatchUp{}) {
		if c != t.lab.catchUp && t.keepsPace(c) {
			f.Declare = fmt.Sprintf("catch_up = %q", c.String())
			f.Cause = policyText(c)
			return true
		}
	}
	return false
}

func policyText(c scenario.CatchUp) string {
	const shown = ": the run keeps pace under that policy"
	switch {
	case c.Cap == 1 || c.Repay == 1:
		return "the loop runs at most one tick a frame, so the game slows down with the frame rate; run every tick that is due, unless that is meant"
	case c.Cap > 0:
		return fmt.Sprintf("a late frame runs at most %d ticks and drops the rest", c.Cap) + shown
	case c.Repay > 0:
		return fmt.Sprintf("a late frame runs at most %d ticks and keeps the debt, so the game races afterwards", c.Repay) + shown
	case c.Pause > 0:
		return "a gap longer than " + timestep.FormatDuration(c.Pause) + " is dropped whole" + shown
	}
	return "a late frame runs every tick that is due" + shown
}

// keepsPace tries a policy on the trial's frames, and on short frames round long stalls. A loose
// policy excuses much, so the second keeps it from explaining away a loop that is simply slow.
func (t *trial) keepsPace(c scenario.CatchUp) bool {
	rules := t.lab.rules
	rules.catchUp = c
	if measurePace(t.run, rules).fault != nil {
		return false
	}
	third := t.run.Info.Rate.Boundary(1) / 3
	stall := time.Duration(9*max(c.Cap, c.Repay)+15) * third
	script := run.Script{Origin: t.run.Origin}
	for i := range time.Duration(100) {
		script.Instants = append(script.Instants, i*third+i/20*stall)
	}
	return measurePace(t.lab.run(script.Origin, script.Plan(nil)), rules).fault == nil
}

// pauseThreshold finds the longest gap, in whole milliseconds, over which game time still advances.
func (t *trial) pauseThreshold(dropped time.Duration) time.Duration {
	tick := t.run.Info.Rate.Boundary(1)
	shortest := int(tick/time.Millisecond) + 1
	steps := sort.Search(int(dropped/time.Millisecond)+1-shortest, func(i int) bool {
		script := run.Script{Instants: []time.Duration{0, tick / 2, tick/2 + time.Duration(shortest+i)*time.Millisecond}}
		r := t.lab.run(0, script.Plan(nil))
		return r.Frames[2].Ticks == r.Frames[1].Ticks
	})
	return time.Duration(shortest+steps-1) * time.Millisecond
}

// declareLongGaps only names the cause: a world with no ticks does not show how large its cap is.
func (t *trial) declareLongGaps(f *Fault) bool {
	step := t.lab.world.Rate.Boundary(1)
	s, longest := t.Schedule, time.Duration(0)
	var more []time.Duration
	for i := 1; i < len(s.Instants); i++ {
		if gap := s.Instants[i] - s.Instants[i-1]; gap > 4*step {
			longest = max(longest, gap)
			for at := s.Instants[i-1] + step; at < s.Instants[i]; at += step {
				more = append(more, at)
			}
		}
	}
	if longest == 0 || s.Wakes || len(s.Stalls) == 0 {
		return false
	}
	filled := schedule.Schedule{Instants: run.WithFrames(s.Instants, more), Origin: s.Origin}
	if passes, _ := t.lab.outcomeOf(filled, State); !passes {
		return false
	}
	f.Cause = "a long gap changes the outcome: the run agrees with its stall filled in; if the world limits its catch-up on purpose, declare that with catch_up"
	return true
}
