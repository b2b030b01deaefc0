package evidence

import (
	"context"
	"image"
	"math"
	"slices"

	"github.com/replay/replay/internal/picture"
	"github.com/replay/replay/internal/run"
)

const (
	mostSteps = 17
	// mostHeld bounds the bytes of the full-size pictures that wait for their counterparts.
	mostHeld = 128 << 20
	// mostUndrawn bounds the frames run for an undrawn side, which needs a run for each picture.
	mostUndrawn = 200_000
)

// Film is the pictures round the fault, in order.
type Film struct {
	// Want and Got name the sides. Want is "" if there is only one.
	Want, Got string
	Steps     []Step
	// Fault is the index of the fault's step. Near says that no frame ended on the fault's tick, so
	// that this is the step after it, or else the last.
	Fault int
	Near  bool
}

// Step is one moment of a film. Want and Difference are empty if there is only one side.
type Step struct {
	Caption               string
	Want, Got, Difference Image
	// Size is the picture's own, in which Count and Box are measured. The images may be smaller.
	Size  image.Point
	Count int
	Box   image.Rectangle
	// Unlike says that the two were drawn at different alphas, and so may rightly differ.
	Unlike bool
}

func (q *inquiry) film(ctx context.Context, e *Evidence) error {
	switch {
	case q.got.Undrawn || !q.got.World.Info.Can.Has(run.CanDraw):
		return nil
	case q.got.size.X <= 0 || q.got.size.Y <= 0:
		e.Notes = append(e.Notes, "There are no pictures, since the world's draw gives no pixels.")
		return nil
	case q.want != nil && q.want.World != q.got.World:
		return nil // two ports need not draw alike
	}
	pairs, fault := q.pairs()
	if len(pairs) == 0 {
		return nil
	}
	n := min(q.affordableSteps(), len(pairs))
	first := min(max(fault-n/3, 0), len(pairs)-n)
	pairs, fault = pairs[first:first+n], fault-first

	steps, err := q.shoot(ctx, pairs, fault)
	switch {
	case err != nil:
		return err
	case steps[fault].Got.Data == nil, q.aboutPictures() && q.want != nil && steps[fault].Count == 0:
		e.Notes = append(e.Notes, "There are no pictures, since a rerun did not draw the fault again.")
		return nil
	}
	e.Film = Film{Got: q.got.name, Steps: steps, Fault: fault, Near: q.byTick() && pairs[fault].tick != q.Tick}
	e.Film.trim(math.MaxInt)
	if q.want != nil {
		e.Film.Want = q.want.name
	}
	return nil
}

func (q *inquiry) affordableSteps() int {
	n := min(mostSteps, mostHeld/4/q.got.size.X/q.got.size.Y)
	if q.want != nil && q.want.Undrawn {
		n = min(n, mostUndrawn/(q.want.Frame+1))
	}
	return max(n, 1)
}

// shoot makes a step of each pair. A step is left empty if a side gave no pixels for it.
func (q *inquiry) shoot(ctx context.Context, pairs []pair, fault int) ([]Step, error) {
	wantShots, gotShots := make([]shot, len(pairs)), make([]shot, len(pairs))
	for i, p := range pairs {
		wantShots[i], gotShots[i] = p.want, p.got
	}
	wants := make([]*picture.Pixels, len(pairs))
	if q.want != nil {
		held := 0
		err := q.want.shoot(ctx, wantShots, func(i int, p *picture.Pixels) {
			if held += len(p.Pix); held <= mostHeld || i == fault {
				wants[i] = p
			}
		})
		if err != nil {
			return nil, err
		}
	}
	steps := make([]Step, len(pairs))
	err := q.got.shoot(ctx, gotShots, func(i int, got *picture.Pixels) {
		if q.want == nil || wants[i] != nil {
			steps[i] = newStep(wants[i], got, q.got.World.Mask)
			steps[i].Caption, steps[i].Unlike, wants[i] = pairs[i].caption, pairs[i].unlike, nil
		}
	})
	return steps, err
}

func newStep(want, got *picture.Pixels, mask []image.Rectangle) Step {
	s := Step{Size: got.Rect.Size(), Got: encodePicture(got)}
	if want != nil {
		d, marked := picture.Diff(want, got, mask), picture.Highlight(want, got, mask)
		s.Want, s.Difference = encodePicture(want), encodeHighlight(marked)
		s.Size, s.Count, s.Box = marked.Rect.Size(), d.Count, d.Box
	}
	return s
}

// shoot hands over the pixels of each shot.
func (s *side) shoot(ctx context.Context, shots []shot, take func(i int, p *picture.Pixels)) error {
	if s.Undrawn && len(shots) > 1 { // a draw would spoil the shots after it
		for i := range shots {
			if err := s.shoot(ctx, shots[i:i+1], func(_ int, p *picture.Pixels) { take(i, p) }); err != nil {
				return err
			}
		}
		return nil
	}
	last := slices.MaxFunc(shots, func(a, b shot) int { return a.frame - b.frame }).frame
	_, err := s.play(ctx, nil, func(d *run.Driver, frame int) bool {
		taker := func(wanted shot) func(*run.Picture) {
			return func(p *run.Picture) {
				for i, shot := range shots {
					if shot != wanted || p.Image == nil {
						continue
					}
					if pixels := picture.Copy(p.Image); pixels != nil && !pixels.Rect.Empty() {
						take(i, pixels)
					}
				}
			}
		}
		// DrawTick goes first, to show the tick before the frame's own draw can change it.
		if tick := (shot{frame, true}); slices.Contains(shots, tick) {
			d.DrawTick(true, taker(tick))
		}
		if plain := (shot{frame: frame}); slices.Contains(shots, plain) {
			d.Draw(true, taker(plain))
		} else if !s.Undrawn {
			run.Drawn(d, frame)
		}
		return frame < last
	})
	return err
}
