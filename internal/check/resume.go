package check

import (
	"math"
	"slices"

	"github.com/replay/replay/internal/run"
)

// saves is at how many seeded frames a run is saved and loaded; a short one gets half as many.
const saves = 8

// checkResume makes the run again, moving to a new world through Save and Load at sampled frames,
// and holds it to the same states and the same game time. It cannot see something unsaved that
// happens to be at its starting value at every one of those frames.
func checkResume(t *trial) Result {
	r := t.run
	points := t.savePoints()
	look := func() run.Look {
		return func(d *run.Driver, frame int) {
			if _, save := slices.BinarySearch(points, frame); save {
				d.Resume()
			}
		}
	}
	var late *Fault
	resumed := t.lab.again(side{t.lab.world, r, look}, lastFrame(r), func(d *run.Driver) {
		if r.Info.Ticked() {
			d.OnFrame = func(frame int, f run.Frame) {
				if late == nil {
					late = t.gameTimeFault(frame, f)
				}
			}
		}
	}, nil)

	result := Result{Compared: min(r.States.Len(), resumed.States.Len()), Fault: late}
	if m := run.CompareStates(r, resumed); m != nil && (late == nil || r.FrameOf(m.Tick) < late.GotSide.Frame) {
		if run.CompareStates(t.undrawn(), r) != nil {
			return unavailable("drawing changes the state, so a resumed run cannot be told from an undrawn one")
		}
		result.Fault = t.lab.tickFault("a loaded world differs", t.side(), side{t.lab.world, resumed, look}, m.Tick, m)
		result.Fault.Cause = "Save or Load leaves out something that decides the future: the same frames agree when the world is not saved and loaded"
	}
	return result
}

// savePoints returns seeded frames, and some that end with what a save is apt to forget: an input
// that waits for its tick, a new speed, or a menu.
func (t *trial) savePoints() []int {
	r := t.run
	var waiting, changed []int
	for _, d := range r.Deliveries {
		if u, taken := t.takings()[d.Input.ID]; !taken || u.Frame > d.Frame {
			waiting = append(waiting, d.Frame)
		} else if u.Handled {
			changed = append(changed, u.Frame)
		}
	}
	for _, s := range r.Speeds {
		changed = append(changed, s.Frame)
	}
	points := t.sample(lastFrame(r), min(max(r.States.Len()/8, saves/2), saves))
	for _, frames := range [][]int{waiting, changed} {
		frames = slices.Compact(slices.Sorted(slices.Values(frames)))
		for _, i := range t.sample(len(frames), saves/2) {
			points = append(points, frames[i])
		}
	}
	slices.Sort(points)
	return points
}

// gameTimeFault compares a frame of the resumed run with the trial's.
func (t *trial) gameTimeFault(frame int, got run.Frame) *Fault {
	want := t.run.Frames[frame]
	tolerance := t.lab.tolerance(int(want.Ticks) + t.run.WarmupTicks)
	if !want.HasAlpha {
		tolerance++
	}
	if !(math.Abs(got.Presentation()-want.Presentation()) > tolerance) {
		return nil
	}
	f := faultAtFrame("a loaded world keeps other time", t.run, frame)
	f.Path, f.Want, f.Got = "presentation time", decimal(want.Presentation()), decimal(got.Presentation())
	f.Cause = "Save or Load leaves out part of the loop, such as its accumulator, clock reading or speed"
	f.GotSide = t.side().witness(frame)
	return f
}
