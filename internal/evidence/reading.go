package evidence

import (
	"context"
	"image"
	"slices"
	"strings"

	"github.com/replay/replay/internal/check"
	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/state"
)

const (
	// reach is how many ticks, checkpoints or frames a plot shows on either side of the fault.
	reach      = 24
	mostFields = 3
)

// reading is what a side did round the fault.
type reading struct {
	run *run.Run
	// fault is the fault's tick or, in a world with no ticks, its checkpoint.
	fault int
	// fields has each path's values by tick or checkpoint; before and after have them by frame,
	// on either side of the draw.
	fields, before, after values
	// sprite has the positions of the finding's sprite, by frame.
	sprite map[int]run.Sprite
	// size is that of a picture, and zero if the world gives no pixels.
	size image.Point
}

type values map[string]map[int]string

func (v values) add(paths []string, n int, value *state.Value) {
	if value == nil {
		return
	}
	for _, path := range paths {
		if text, ok := value.Lookup(path); ok {
			if v[path] == nil {
				v[path] = map[int]string{}
			}
			v[path][n] = text
		}
	}
}

// paths lists the first fields that differ, if the finding is about fields.
func (q *inquiry) paths() []string {
	about := []string{check.State, purityCheck, check.Repeat, resumeCheck, check.Golden}
	if !slices.Contains(about, q.Check) || q.Path == "" || !q.got.World.Info.Can.Has(run.CanState) {
		return nil
	}
	paths := []string{q.Path}
	for _, d := range q.More[:min(len(q.More), mostFields-1)] {
		paths = append(paths, d.Path)
	}
	return paths
}

// read runs a side to a little past the fault.
func (q *inquiry) read(ctx context.Context, s *side) error {
	info, paths := s.World.Info, q.paths()
	r := reading{fault: q.Tick, fields: values{}, before: values{}, after: values{}, sprite: map[int]run.Sprite{}}
	if !info.Ticked() {
		r.fault, _ = slices.BinarySearch(s.Script.Checkpoints, s.Frame)
		r.fault++
	}
	prepare := func(d *run.Driver) {
		d.Keep = func(n int) bool { return paths != nil && within(n, r.fault, reach) }
		d.OnState = func(n int, value *state.Value) { r.fields.add(paths, n, value) }
	}
	see := func(p *run.Picture) {
		if p.Image != nil && p.Frame == s.Frame {
			r.size = p.Image.Bounds().Size()
		}
		id, named := strings.CutPrefix(q.Path, "sprite ")
		if i := slices.IndexFunc(p.Sprites, func(s run.Sprite) bool { return s.ID == id }); named && i >= 0 {
			r.sprite[p.Frame] = p.Sprites[i]
		}
	}
	probed := q.Check == purityCheck && q.want == nil && paths != nil
	played, err := s.play(ctx, prepare, func(d *run.Driver, frame int) bool {
		near := within(frame, s.Frame, reach)
		probe := func(into values) {
			if probed && near {
				d.State(true, func(s run.State) { into.add(paths, s.Frame, s.Value) })
			}
		}
		probe(r.before)
		switch {
		case s.Undrawn || !info.Can.Has(run.CanDraw):
		case near && info.Ticked(), frame == s.Frame:
			d.Draw(frame == s.Frame, see)
		default:
			run.Drawn(d, frame)
		}
		probe(r.after)
		return frame < s.Frame+reach || d.Run.States.Len() < r.fault+reach
	})
	if err == nil {
		r.run = played
		s.reading = r
	}
	return err
}

func within(n, of, distance int) bool { return of-distance <= n && n <= of+distance }

// framesNear returns the first and last frame within a distance of the fault's.
func (s *side) framesNear(distance int) (first, last int) {
	return max(s.Frame-distance, 0), min(s.Frame+distance, len(s.run.Frames)-1)
}
