package check

import (
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/replay/replay/internal/run"
)

// mostSightings bounds a run's sightings at 48 MB. Later ticks are left uncompared.
const mostSightings = 2 << 20

// sightings holds, for each count of ticks, the box round all the places where each sprite was
// drawn. That grows with ticks and not with frames; a box that looks wrong is settled by a rerun.
type sightings struct {
	byTick [][]sighting // nil for a tick that was not drawn
	total  int
	// index finds a sprite among those of the newest tick.
	index map[uint64]int
}

type sighting struct {
	id     uint64
	lo, hi point
}

type point struct{ x, y float32 }

func pointOf(s run.Sprite) point { return point{float32(s.X), float32(s.Y)} }

func spriteID(s run.Sprite) uint64 { return xxhash.Sum64String(s.ID) }

func (s *sightings) at(tick int) []sighting {
	if tick < 0 || tick >= len(s.byTick) {
		return nil
	}
	return s.byTick[tick]
}

// add records a picture's sprites. Ticks come in order.
func (s *sightings) add(tick int, sprites []run.Sprite) {
	if tick < 0 {
		return
	}
	if s.at(tick) == nil {
		if s.total >= mostSightings {
			return
		}
		s.byTick = append(s.byTick, make([][]sighting, tick+1-len(s.byTick))...)
		s.byTick[tick] = make([]sighting, 0, len(sprites))
		if s.index == nil {
			s.index = map[uint64]int{}
		}
		clear(s.index)
	}
	seen := s.byTick[tick]
	for _, sprite := range sprites {
		id, p := spriteID(sprite), pointOf(sprite)
		if i, ok := s.index[id]; ok {
			b := &seen[i]
			b.lo, b.hi = point{min(b.lo.x, p.x), min(b.lo.y, p.y)}, point{max(b.hi.x, p.x), max(b.hi.y, p.y)}
			continue
		}
		s.index[id] = len(seen)
		seen = append(seen, sighting{id, p, p})
		s.total++
	}
	s.byTick[tick] = seen
}

// addFirst records a picture if it is the first of its tick, so that each box is a point unless two
// sprites share an ID.
func (s *sightings) addFirst(r *run.Run, p *run.Picture) {
	if tick := int(r.Frames[p.Frame].Ticks); s.at(tick) == nil && !paused(r, p.Frame) {
		s.add(tick, p.Sprites)
	}
}

// places returns where each sprite was at a tick. One with no single place has NaN.
func (s *sightings) places(tick int, into map[uint64]point) {
	clear(into)
	for _, seen := range s.at(tick) {
		if seen.lo != seen.hi {
			seen.lo.x = float32(math.NaN())
		}
		into[seen.id] = seen.lo
	}
}

// sight records a frame of the trial's own run.
func (t *trial) sight(r *run.Run, p *run.Picture) {
	t.sawSprite = t.sawSprite || len(p.Sprites) > 0
	if len(p.Sprites) > 0 && t.judgesMotion(r, p.Frame) {
		t.sprites.add(int(r.Frames[p.Frame].Ticks), p.Sprites)
	}
}
