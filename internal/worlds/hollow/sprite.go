package hollow

import (
	"image"
	"time"

	"github.com/replay/replay/timestep"
)

// posePeriod is how long a moving walker holds each of its two poses.
const posePeriod = 60 * time.Millisecond

// Figure is a walker at the end of a tick.
type Figure struct {
	ID, Costume    int
	At             image.Point
	Facing         Direction
	Moving, Jumped bool
}

// Sprite is a walker as one frame shows it.
type Sprite struct {
	ID, Costume int
	At          image.Point
	Facing      Direction
	Stepping    bool
}

// Figure returns walker i. Costumes are handed out in the order of joining.
func (s *Sim) Figure(i int) Figure {
	w := s.walkers[i]
	return Figure{w.id, i, s.Position(i), w.facing, w.moving, w.jumped}
}

// Start, on a snapshot of the previous tick, returns where walker i set out from to become f. A
// newcomer and a walker that the gate carried have no such place, and are drawn where they are.
func (s *Sim) Start(i int, f Figure) Figure {
	if i >= s.Walkers() || f.Jumped {
		return f
	}
	return s.Figure(i)
}

// Stepping reports whether moving walkers are in mid-step at a presentation time. It divides
// integers, since floats pick the wrong pose at the start of some periods.
func Stepping(shown time.Duration) bool { return shown/posePeriod%2 != 0 }

// Sprite returns f with nothing blended.
func (f Figure) Sprite(stepping bool) Sprite {
	return Sprite{ID: f.ID, Costume: f.Costume, At: f.At, Facing: f.Facing, Stepping: f.Moving && stepping}
}

// Between returns a walker at alpha of the way from one figure to the next.
func Between(from, to Figure, alpha timestep.Alpha, stepping bool) Sprite {
	s := to.Sprite(stepping)
	s.At = image.Pt(alpha.Int(from.At.X, to.At.X), alpha.Int(from.At.Y, to.At.Y))
	if s.At == from.At && s.At != to.At {
		s.Facing = from.Facing // It turns with its first pixel, not before.
	}
	return s
}
