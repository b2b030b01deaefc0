package check

import (
	"sort"
	"time"

	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/timestep"
)

// checkWake holds that a wake is never in the past, and is the baseline's while neither run has
// dropped time. It cannot see a wake that is too late under every schedule.
func checkWake(t *trial) Result {
	r := t.run
	var result Result
	for frame := range r.Frames {
		wake, asked := r.Wake(frame)
		if !asked {
			continue
		}
		result.Compared++
		if now := r.Instants[frame]; wake < now-t.wakeTolerance(frame) {
			result.Fault = t.wakeFault("a wake is in the past", frame, timestep.FormatDuration(now)+" or later")
			result.Fault.Cause = "the world asks to be woken before the frame in which it asks"
			return result
		}
	}
	switch {
	case t.can(run.Millisecond):
		result.Fault = t.compareWakesAtCheckpoints()
	case t.Reference:
	case r.Info.Ticked():
		result.Fault = t.compareWakesByTick()
	default:
		result.Fault = t.compareWakesAtCheckpoints()
	}
	return result
}

func (t *trial) wakeTolerance(frame int) time.Duration {
	if t.can(run.Millisecond) {
		return 0
	}
	return time.Duration(t.lab.tolerance(int(t.run.Frames[frame].Ticks)+t.run.WarmupTicks) / t.lab.world.Rate.Hz() * 1e9)
}

func (t *trial) wakeFault(what string, frame int, want string) *Fault {
	f := faultAtFrame(what, t.run, frame)
	f.Path, f.Want, f.Got = "wake", want, wakeText(t.run.Wake(frame))
	f.GotSide = t.side().witness(frame)
	return f
}

func wakeText(at time.Duration, asked bool) string {
	if !asked {
		return "none"
	}
	return timestep.FormatDuration(at)
}

// compareWakesByTick pairs frames that have the same ticks and inputs behind them, and both wakes
// still ahead of them: nothing was due between the two, so they must wait for the same thing.
func (t *trial) compareWakesByTick() *Fault {
	r, ref := t.run, t.lab.reference()
	for frame := 0; frame < min(len(r.Frames), t.pace().disturbed); frame++ {
		ticks := int(r.Frames[frame].Ticks)
		theirs := ref.run.FrameOf(ticks)
		if theirs >= ref.pace().disturbed {
			break
		}
		got, asked := r.Wake(frame)
		want, refAsked := ref.run.Wake(theirs)
		tolerance := t.wakeTolerance(frame)
		if !asked || !refAsked || (got-want).Abs() <= tolerance || int(ref.run.Frames[theirs].Ticks) != ticks {
			continue
		}
		bothAhead := max(r.Instants[frame], ref.run.Instants[theirs]) < min(got, want)
		if bothAhead && sameStates(r, ref.run, ticks) && delivered(r, frame) == delivered(ref.run, theirs) {
			return t.wakeFault("a wake differs", frame, wakeText(want, true))
		}
	}
	return nil
}

func (t *trial) compareWakesAtCheckpoints() (fault *Fault) {
	base, drop := t.baseline().run, t.firstDrop()
	sharedCheckpoints(base, t.run, func(w, g int) bool {
		frame := t.run.FrameOf(g)
		want, wantAsked := base.Wake(base.FrameOf(w))
		got, asked := t.run.Wake(frame)
		if frame < drop && (asked != wantAsked || (got-want).Abs() > t.wakeTolerance(frame)) {
			fault = t.wakeFault("a wake differs", frame, wakeText(want, wantAsked))
			fault.Cause = "the wake depends on when the world was last updated: at the same instant, after other frames, it asks for another"
		}
		return fault == nil
	})
	return fault
}

// delivered counts the inputs that a run had been given by the end of a frame.
func delivered(r *run.Run, frame int) int {
	return sort.Search(len(r.Deliveries), func(i int) bool { return r.Deliveries[i].Frame > frame })
}
