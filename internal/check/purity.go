package check

import (
	"github.com/replay/replay/internal/picture"
	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/state"
)

// probe is a frame that was drawn twice, with the state read before and after.
type probe struct {
	frame    int
	states   [2]uint64
	pictures [2]uint64
}

func (t *trial) probe(d *run.Driver, frame int, onPicture func(*run.Picture)) {
	i := len(t.probes)
	t.probes = append(t.probes, probe{frame: frame})
	readState := func(slot int) {
		if t.can(run.CanState) {
			d.State(false, func(s run.State) { t.probes[i].states[slot] = s.Hash })
		}
	}
	readState(0)
	if t.can(run.CanDraw) {
		d.Draw(false, func(p *run.Picture) {
			t.probes[i].pictures[0] = p.Hash
			if onPicture != nil {
				onPicture(p)
			}
		})
		d.Draw(false, func(p *run.Picture) { t.probes[i].pictures[1] = p.Hash })
	}
	readState(1)
}

// runUndrawn makes the trial's run with nothing drawn. A component's state is its picture, so it is
// rendered at the end alone.
func (t *trial) runUndrawn() *run.Run {
	script := t.run.Script
	if t.can(run.Millisecond) {
		script.Checkpoints = []int{lastFrame(t.run)}
	}
	return t.lab.run(script.Origin, func(d *run.Driver) {
		if t.run.Info.Ticked() {
			d.OnFrame = func(int, run.Frame) {}
		}
		script.Plan(nil)(d)
	})
}

// checkPurity holds that drawing has no effect: a run without it agrees, and at sampled frames the
// state and the picture are the same after a draw as before. It cannot see an effect that reaches
// neither the state nor the picture within the run.
func checkPurity(t *trial) Result {
	result := Result{Compared: len(t.run.Frames)}
	if !t.can(run.Millisecond) {
		if m := run.CompareTicks(t.undrawn(), t.run); m != nil {
			result.Fault = t.lab.tickFault("drawing changes the "+string(m.Aspect), t.lab.undrawnSide(t.undrawn()), t.side(), m.Tick, m)
			result.Fault.Cause = "drawing changes the simulation: the same frames with drawing off give another " + string(m.Aspect)
			return result
		}
	}
	for _, p := range t.probes {
		if p.states[0] != p.states[1] || p.pictures[0] != p.pictures[1] {
			result.Fault = t.probeFault(p)
			return result
		}
	}
	if t.can(run.Millisecond) {
		result.Fault = t.renderedOnceFault()
	}
	return result
}

func (t *trial) renderedOnceFault() *Fault {
	once, last := t.undrawn(), t.run.States.Len()
	if once.States.Hash(1) == t.run.States.Hash(last) {
		return nil
	}
	m := &run.Mismatch{Aspect: run.InState, Tick: last, Want: run.Hex(once.States.Hash(1)), Got: run.Hex(t.run.States.Hash(last))}
	f := t.lab.tickFault("rendering changes the output", t.lab.undrawnSide(once), t.side(), 1, m)
	f.Cause = "rendering advances the world: the same updates, rendered only at the end, end on other bytes"
	return f
}

func (t *trial) probeFault(p probe) *Fault {
	stateChanged := p.states[0] != p.states[1]
	f := faultAtFrame("drawing twice gives two pictures", t.run, p.frame)
	f.Cause = "drawing changes something that drawing reads: a second draw with no frame between differs"
	f.Path, f.Want, f.Got = string(run.InPicture), run.Hex(p.pictures[0]), run.Hex(p.pictures[1])
	if stateChanged {
		f.What, f.Cause = "drawing changes the state", "drawing changes the state: it differs just before and just after a draw"
		f.Path, f.Want, f.Got = string(run.InState), run.Hex(p.states[0]), run.Hex(p.states[1])
	}
	if t.can(run.Millisecond) {
		f.What, f.Cause = "rendering twice gives two outputs", "rendering changes something that rendering reads: a second render with no update between differs"
	}
	f.explain = func(f *Fault) {
		values, pixels := t.probeAgain(p.frame)
		f.GotSide = t.side().witness(p.frame)
		if stateChanged {
			f.setDifferences(values[0], values[1], state.Tolerance{})
		} else {
			t.lab.comparePixels(f, pixels[0], pixels[1])
		}
	}
	return f
}

// probeAgain repeats a probe, and keeps whole what it sees.
func (t *trial) probeAgain(at int) (values [2]*state.Value, pixels [2]*picture.Pixels) {
	look := t.side().look()
	t.lab.again(t.lab.undrawnSide(t.run), at, nil, func(d *run.Driver, frame int) {
		if frame < at {
			look(d, frame)
			return
		}
		if t.can(run.CanState) {
			d.State(true, func(s run.State) { values[0] = s.Value })
			defer d.State(true, func(s run.State) { values[1] = s.Value })
		}
		for i := 0; i < 2 && t.can(run.CanDraw); i++ {
			d.Draw(true, func(p *run.Picture) {
				if p.Image != nil {
					pixels[i] = picture.Copy(p.Image)
				}
			})
		}
	})
	return values, pixels
}
