package check

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/scenario"
	"github.com/replay/replay/timestep"
)

// checkExpect holds the reference to the scenario's expect lines. It is the one check that knows
// what is right, and so sees an error that every schedule makes alike; it sees nothing unlisted.
func checkExpect(t *trial) Result {
	r := t.run
	var result Result
	for _, e := range t.lab.world.Expect {
		// A float loop may leave the very last tick unrun.
		if e.At == t.lab.length && e.Tick == r.Ticks()+1 {
			result.Uncompared++
			result.Unavailable, result.Reason = true, e.Place+": the run ends before this event is due"
			continue
		}
		result.Compared++
		if result.Fault == nil && !slices.ContainsFunc(r.Events, func(got run.Event) bool { return meets(r, got, e) }) {
			result.Fault = t.expectFault(e)
		}
	}
	return result
}

// meets says whether an event is the one expected. Without ticks, it must come in the first frame
// at or after its time, or in the next, since sums of gaps fall short.
func meets(r *run.Run, got run.Event, e scenario.Expectation) bool {
	if got.Text != e.Event {
		return false
	}
	if r.Info.Ticked() {
		return got.Tick == max(e.Tick, 1)
	}
	due, _ := slices.BinarySearch(r.Instants, e.At)
	return got.Frame == due || got.Frame == due+1
}

func (t *trial) expectFault(e scenario.Expectation) *Fault {
	r := t.run
	when := func(tick int, at time.Duration) string {
		if r.Info.Ticked() {
			return fmt.Sprintf("tick %d (%s)", tick, timestep.FormatDuration(at))
		}
		return timestep.FormatDuration(at)
	}
	f := &Fault{What: "an expected event is missing", Tick: e.Tick, At: e.At, Path: "event " + strconv.Quote(e.Event)}
	f.Want, f.Got = when(e.Tick, e.At), "never"
	f.Where = "at " + f.Want
	f.Cause = "the reference never reports this event; " + e.Place + " expects it"
	f.GotSide = t.side().witness(lastFrame(r))
	nearest := time.Duration(-1)
	for _, got := range r.Events {
		at := r.Instants[got.Frame]
		if r.Info.Ticked() {
			at = r.TimeOf(got.Tick)
		}
		if off := (at - e.At).Abs(); got.Text == e.Event && (nearest < 0 || off < nearest) {
			side := "late"
			if at < e.At {
				side = "early"
			}
			nearest, f.What, f.Got = off, "an expected event is "+side, when(got.Tick, at)
			f.Cause = fmt.Sprintf("the event comes %s %s in the reference itself, so the world's own count of time is off, not its host's", timestep.FormatDuration(off), side)
			f.GotSide.Frame = got.Frame
		}
	}
	return f
}
