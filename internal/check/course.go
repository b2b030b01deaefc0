package check

import (
	"math"
	"strconv"

	"github.com/replay/replay/internal/run"
)

// course knows the tick positions of a trial's sprites, a tick at a time.
type course struct {
	t *trial
	*steered
	// skipped ticks lie next to an input that may have moved things outside any tick.
	skipped               map[int]bool
	tick                  int
	previous, first, last map[uint64]point
}

func (t *trial) newCourse() *course {
	c := &course{t: t, skipped: map[int]bool{}, previous: map[uint64]point{}, first: map[uint64]point{}, last: map[uint64]point{}}
	if p := t.pinning(never); t.can(run.CanDrawTick) {
		c.steered = t.midTickRun(p)
	} else {
		c.steered = t.tickEndsRun(p)
	}
	for _, r := range []*run.Run{t.run, c.run} {
		for _, u := range r.Uses {
			if u.Handled {
				c.skipped[u.Tick], c.skipped[u.Tick+1] = true, true
			}
		}
	}
	return c
}

// tickEndsRun draws just inside each end of every tick.
func (t *trial) tickEndsRun(p pinning) *steered {
	p.alphas = []float64{inset, 1 - inset}
	return remember(t.lab, "ends "+p.key(), func() *steered {
		s := new(steered)
		s.side = t.lab.undrawnSide(t.lab.run(0, p.plan(func(d *run.Driver, _ int) {
			d.Draw(false, func(picture *run.Picture) {
				switch f := d.Run.Frames[picture.Frame]; {
				case f.HasAlpha && f.Alpha < 2*inset:
					s.starts.addFirst(d.Run, picture)
				case f.HasAlpha && f.Alpha > 1-2*inset:
					s.ends.addFirst(d.Run, picture)
				}
			})
		})))
		return s
	})
}

// load turns to a tick, and reports whether its positions are known.
func (c *course) load(tick int) bool {
	known := !c.skipped[tick] && sameStates(c.t.run, c.run, tick) && c.ends.at(tick-1) != nil && c.ends.at(tick) != nil
	if known && tick != c.tick {
		c.tick = tick
		c.ends.places(tick-1, c.previous)
		c.starts.places(tick, c.first)
		c.ends.places(tick, c.last)
	}
	return known
}

// lane is where a sprite may be drawn during a tick.
type lane struct {
	from, to point
	slack    float64
	// A sprite that jumps may be at either end, and nowhere between.
	jumps, newcomer bool
}

func (c *course) lane(id uint64) (lane, bool) {
	l := lane{slack: c.t.lab.world.MotionSlack}
	var alive, old bool
	l.to, alive = c.last[id]
	l.from, old = c.previous[id]
	if teleport := c.t.lab.world.Teleport; teleport > 0 && old {
		l.jumps = l.from.distance(l.to) > teleport
	}
	switch {
	case !old:
		l.from, l.newcomer = l.to, true
	case !c.t.can(run.CanDrawTick):
		start, seen := c.first[id]
		l.from, alive = start, alive && seen
	}
	return l, alive && !math.IsNaN(l.from.distance(l.to))
}

func (l lane) holds(p point) bool {
	slack := l.slack + 0.01*l.from.distance(l.to)
	if l.jumps {
		return p.within(l.from, l.from, slack) || p.within(l.to, l.to, slack)
	}
	return p.within(l.from, l.to, slack)
}

func (p point) within(a, b point, slack float64) bool {
	between := func(v, a, b float32) bool {
		lo, hi := float64(min(a, b)), float64(max(a, b))
		// A blend of two equal floats need not give that float.
		slack := slack + 1e-6*max(1, -lo, hi)
		return float64(v) >= lo-slack && float64(v) <= hi+slack
	}
	return between(p.x, a.x, b.x) && between(p.y, a.y, b.y)
}

func (p point) distance(q point) float64 { return math.Hypot(float64(p.x-q.x), float64(p.y-q.y)) }

func (p point) String() string {
	text := func(v float32) string { return strconv.FormatFloat(float64(v), 'f', -1, 32) }
	return "(" + text(p.x) + ", " + text(p.y) + ")"
}
