package check

import (
	"slices"
	"time"

	"github.com/replay/replay/internal/run"
)

// noInnerFrame is a fact of the schedule. It leaves a check with nothing to do, but not unavailable.
const noInnerFrame = "no frame fell inside a tick"

// checkBetween holds that a presentation time has one picture, whatever frames came before. It
// compares neighbouring frames that show the same time, and sampled frames with a rerun that reaches
// them another way. It cannot see a blend that is wrong in the same way under every schedule.
func checkBetween(t *trial) Result {
	if t.Reference {
		return Result{moot: true}
	}
	r := t.run
	pairs, mine := pairing{lab: t.lab}, t.side()
	for frame := 1; frame < len(r.Frames); frame++ {
		if sameMoment(r.Frames[frame-1], r.Frames[frame]) && r.Frames[frame].Drawn && t.nothingHappened(frame) {
			pairs.add(shotOf(mine, frame-1), shotOf(mine, frame))
		}
	}
	if sampled := t.sampleBetween(); len(sampled) > 0 {
		other := t.reachAnotherWay(sampled)
		for _, frame := range sampled {
			if twin, found := findMoment(other.run, r.Frames[frame]); found && sameStates(r, other.run, int(r.Frames[frame].Ticks)) {
				pairs.add(shotOf(other, twin), shotOf(mine, frame))
			} else {
				pairs.excused++
			}
		}
	}
	slices.SortStableFunc(pairs.suspects, func(a, b [2]shot) int { return a[1].frame - b[1].frame })
	result, pair := pairs.result("one presentation time has two pictures")
	switch {
	case pair == nil && result.Compared+result.Uncompared == 0:
		return Result{Reason: noInnerFrame}
	case pair == nil && result.Compared == 0:
		return unavailable("no two frames showed exactly the same alpha; a loop that sums floats rarely repeats one")
	case pair != nil && paused(r, pair[1].frame):
		result.Fault.What = "the picture changes during a pause"
		result.Fault.Cause = "something is drawn from the host's clock or a count of frames; if the pause screen is meant to move, cover it with mask"
	case pair != nil:
		result.Fault.hint = "the picture depends on the frames before it, as when a previous position is saved once a frame: other frames that lead to the same ticks and alpha give another"
	}
	return result
}

// nothingHappened says that a frame brought no input and no change of speed.
func (t *trial) nothingHappened(frame int) bool {
	r := t.run
	_, changed := slices.BinarySearchFunc(r.Speeds, frame, func(s run.Speed, frame int) int { return s.Frame - frame })
	return !changed && delivered(r, frame) == delivered(r, frame-1)
}

// sampleBetween picks frames inside ticks. Half are ones whose tick came in a frame with others,
// which are few in most schedules and are where a stale previous position shows.
func (t *trial) sampleBetween() []int {
	r := t.run
	candidates := func(yield func(frame, kind int)) {
		kind := 0
		for frame, f := range r.Frames {
			if ran := int(f.Ticks) - r.TicksBefore(frame); ran > 0 {
				kind = min(ran-1, 1)
			}
			if f.Drawn && !f.Boundary() && f.Ticks >= 0 && !paused(r, frame) {
				yield(frame, kind)
			}
		}
	}
	var count, seen [2]int
	candidates(func(_, kind int) { count[kind]++ })
	crowded := t.sample(count[1], max(samples/2, samples-count[0]))
	picks := [2][]int{t.sample(count[0], samples-len(crowded)), crowded}
	var sampled []int
	candidates(func(frame, kind int) {
		if len(picks[kind]) > 0 && picks[kind][0] == seen[kind] {
			sampled, picks[kind] = append(sampled, frame), picks[kind][1:]
		}
		seen[kind]++
	})
	return sampled
}

// reachAnotherWay reruns with one tick a frame, plus frames that show what the sampled ones did.
func (t *trial) reachAnotherWay(sampled []int) side {
	l, r := t.lab, t.run
	blended := map[int]bool{}
	for _, frame := range sampled {
		tick := int(r.Frames[frame].Ticks)
		blended[tick-1], blended[tick] = true, true
	}
	rerun := func(plan run.Plan, look run.Look) side {
		return side{l.world, l.run(r.Origin, func(d *run.Driver) {
			d.Only = func(tick int) bool { return blended[tick] }
			plan(d)
		}), func() run.Look { return look }}
	}
	if t.takings() != nil && (t.pace().disturbed != never || t.baseline().pinned) {
		p := t.pinning(never)
		p.goal = int(r.Frames[sampled[len(sampled)-1]].Ticks)
		for _, frame := range sampled {
			p.stops = append(p.stops, moment{int(r.Frames[frame].Ticks), r.Frames[frame].Alpha})
		}
		look := func(d *run.Driver, frame int) {
			if d.Sync() && slices.Contains(p.stops, moment{int(d.Run.Frames[frame].Ticks), d.Run.Frames[frame].Alpha}) {
				d.Draw(false, nil)
			}
		}
		return rerun(p.plan(look), look)
	}
	instants := make([]time.Duration, len(sampled))
	for i, frame := range sampled {
		instants[i] = r.Instants[frame]
	}
	script := run.Script{Origin: r.Origin, Instants: run.WithFrames(l.reference().run.Instants, instants)}
	script.Deliveries = run.Deliver(script.Instants, l.inputs)
	look := func(d *run.Driver, frame int) {
		if _, wanted := slices.BinarySearch(instants, script.Instants[frame]); wanted {
			d.Draw(false, nil)
		}
	}
	return rerun(script.Plan(look), look)
}

// findMoment returns a drawn frame of r that shows what f does.
func findMoment(r *run.Run, f run.Frame) (int, bool) {
	for frame := r.FrameOf(int(f.Ticks)); frame < len(r.Frames) && r.Frames[frame].Ticks == f.Ticks; frame++ {
		if other := r.Frames[frame]; other.Drawn && sameMoment(f, other) && !paused(r, frame) {
			return frame, true
		}
	}
	return 0, false
}
