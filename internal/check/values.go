package check

import (
	"fmt"

	"github.com/replay/replay/internal/picture"
	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/state"
)

// shownDifferences is how many differing fields a finding lists.
const shownDifferences = 6

func (f *Fault) setDifferences(want, got *state.Value, tolerance state.Tolerance) {
	first, total := state.Diff(want, got, tolerance, shownDifferences)
	if total > 0 {
		f.Path, f.Want, f.Got = first[0].Path, first[0].Want, first[0].Got
		f.More, f.MoreCount = first[1:], total-1
	}
}

// valueAt reruns a side to read its state at a tick or checkpoint.
func (l *Lab) valueAt(s side, tick int) *state.Value {
	if value := s.run.Values[tick]; value != nil {
		return value
	}
	through := lastFrame(s.run)
	if len(s.run.Frames) > 0 {
		through = s.run.FrameOf(tick)
	}
	keep := func(d *run.Driver) { d.Keep = func(n int) bool { return n == tick } }
	return l.again(s, through, keep, nil).Values[tick]
}

// tickFault is the fault of two sides that differ in state or events. wantTick is the mismatch's
// number in want, which differs from m.Tick only for checkpoints.
func (l *Lab) tickFault(what string, want, got side, wantTick int, m *run.Mismatch) *Fault {
	f := faultAtTick(what, got.run, m.Tick)
	f.Path, f.Want, f.Got = string(m.Aspect), m.Want, m.Got
	if len(m.Fields) > 0 {
		f.Path = m.Fields[0]
	}
	f.explain = func(f *Fault) {
		wantFrame, gotFrame := frameOf(want.run, got.run, wantTick), frameOf(got.run, want.run, m.Tick)
		f.WantSide, f.GotSide = want.witness(wantFrame), got.witness(gotFrame)
		switch {
		case m.Aspect != run.InState:
		case !got.run.Info.Can.Has(run.CanState):
			f.Path = string(run.InPicture)
			l.setPixels(f, shot{side: want, frame: wantFrame}, shot{side: got, frame: gotFrame})
		default:
			if w, g := l.valueAt(want, wantTick), l.valueAt(got, m.Tick); w != nil && g != nil {
				f.setDifferences(w, g, l.fieldTolerance(got.run))
			}
		}
	}
	return f
}

// frameOf finds a tick's frame in r or, if r kept no frames, in twin, which had the same ones.
func frameOf(r, twin *run.Run, tick int) int {
	if len(r.Frames) == 0 && r.Info.Ticked() {
		r = twin
	}
	return r.FrameOf(tick)
}

// fieldTolerance is exact, except for a world with a variable step.
func (l *Lab) fieldTolerance(r *run.Run) state.Tolerance {
	if variableStep(r.Info) && len(r.Values) > 0 {
		return l.world.Tolerance
	}
	return state.Tolerance{}
}

func variableStep(info run.Info) bool { return !info.Ticked() && !info.Can.Has(run.Millisecond) }

// shot is one picture of a run.
type shot struct {
	side
	frame    int
	drawTick bool
	hash     uint64
}

// pixels reruns to a shot, and returns nil if the world gives only hashes.
func (l *Lab) pixels(s shot) *picture.Pixels {
	var pixels *picture.Pixels
	keep := func(p *run.Picture) {
		if p.Image != nil {
			pixels = picture.Copy(p.Image)
		}
	}
	l.again(s.side, s.frame, nil, func(d *run.Driver, frame int) {
		switch {
		case frame != s.frame:
		case s.drawTick:
			d.DrawTick(true, keep)
		default:
			d.Draw(true, keep)
		}
	})
	return pixels
}

func (l *Lab) setPixels(f *Fault, want, got shot) {
	f.WantSide, f.GotSide = want.witness(want.frame), got.witness(got.frame)
	f.WantSide.DrawTick = want.drawTick
	l.comparePixels(f, l.pixels(want), l.pixels(got))
}

func (l *Lab) comparePixels(f *Fault, want, got *picture.Pixels) {
	if want == nil || got == nil {
		return
	}
	switch d := picture.Diff(want, got, l.world.Mask); {
	case d.Resized:
		f.Path, f.Want, f.Got = "picture size", d.Want, d.Got
	case d.Count > 0:
		f.Path, f.Want, f.Got = fmt.Sprintf("pixel (%d, %d)", d.First.X, d.First.Y), d.Want, d.Got
		f.Pixels = &d
	}
}
