package check

import (
	"slices"
	"time"

	"github.com/replay/replay/internal/run"
)

// mayDrop says whether the declared catch_up lets a world with no ticks drop some of a gap.
func (l *Lab) mayDrop(gap time.Duration) bool {
	n := max(l.catchUp.Cap, l.catchUp.Repay)
	return n > 0 && gap > l.world.Rate.Boundary(int64(n-1)) || l.catchUp.Pause > 0 && gap > l.catchUp.Pause
}

// firstDrop returns the first frame of a world with no ticks that may have dropped time.
func (t *trial) firstDrop() int {
	for i := 1; i < len(t.run.Instants); i++ {
		gap := t.run.Instants[i] - t.run.Instants[i-1]
		if t.can(run.Millisecond) {
			gap += time.Millisecond // rounding may lengthen it
		} else if gap <= t.lab.world.Rate.Boundary(1)+1 && t.lab.catchUp.Pause == 0 {
			continue // no cap is below one step
		}
		if t.lab.mayDrop(gap) {
			return i
		}
	}
	return never
}

func (t *trial) lastCheckpointBeforeDrop() int {
	frame := t.firstDrop()
	if frame == never {
		return never
	}
	before, _ := slices.BinarySearch(t.run.Checkpoints, frame)
	return before
}

// runTwin makes a component's run again with an unrendered update on every millisecond between its
// own, except inside a gap that it may drop. The twin has the same checkpoints.
func (t *trial) runTwin() *run.Run {
	const ms = time.Millisecond
	r := t.run
	// The component's milliseconds count from the start of the warm-up, not of play.
	warmup := t.lab.world.Warmup
	update := func(at time.Duration) time.Duration { return max((warmup+at).Truncate(ms), ms) - warmup }
	end := update(r.Instants[lastFrame(r)])
	var updates []time.Duration
	for _, at := range r.Instants {
		updates = append(updates, update(at))
	}
	for _, d := range r.Deliveries {
		updates = append(updates, update(d.Input.At+ms-1))
	}
	slices.Sort(updates)
	var between []time.Duration
	for i := 1; i < len(updates) && updates[i] <= end; i++ {
		if from, to := updates[i-1], updates[i]; !t.lab.mayDrop(to - from) {
			for at := from + ms; at < to; at += ms {
				between = append(between, at)
			}
		}
	}
	twin := run.Script{Origin: r.Origin, Instants: run.WithFrames(r.Instants, between)}
	twin.Deliveries = run.Deliver(twin.Instants, t.lab.inputs)
	for frame, at := range twin.Instants {
		if next := len(twin.Checkpoints); next < len(r.Instants) && r.Instants[next] == at {
			twin.Checkpoints = append(twin.Checkpoints, frame)
		}
	}
	return t.lab.run(twin.Origin, twin.Plan(nil))
}
