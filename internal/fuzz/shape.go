package fuzz

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/replay/replay/world"
)

// sizes is how many counts of ticks, from 0, a shape's frames can have.
const sizes = 13

// shape is two frames in a row, by how many ticks each runs, and where an event falls among those.
//
// Cases cannot tell each other what they have tried, since each stands alone. They take their shapes
// in turn from a list shuffled by the seed instead: every 13 cases have each size, and no pair of
// sizes comes again until all 169 have been tried.
type shape struct {
	ticks [2]int
	aim   aim
}

type aim int

const (
	eventOpensFirst aim = iota
	eventEndsFirst
	eventOpensSecond
	anywhere
	aims
)

func shapeOf(seed int64, k int) shape {
	b := &builder{source: rand.NewPCG(uint64(seed), 0)}
	var s shape
	for i, turn := range [2]int{k, k + k/sizes} {
		var order [sizes]int
		for n := range order {
			swap := b.below(n + 1)
			order[n], order[swap] = order[swap], n
		}
		s.ticks[i] = order[turn%sizes]
	}
	s.aim = aim(k % int(aims))
	return s
}

// place puts a shape into the run, at an event or input if it is aimed at one.
func (b *builder) place(s shape, inputs []world.Input) {
	total := int64(s.ticks[0] + s.ticks[1])
	room := b.Rate.Ticks(b.Length) - total
	before := int64(b.within(time.Duration(room + 1))) // ticks that run ahead of the shape

	targets := slices.Clone(b.Events)
	if len(targets) == 0 || b.oneIn(3) {
		for _, in := range inputs {
			targets = append(targets, in.At+b.tick())
		}
	}
	if len(targets) > 0 && s.aim != anywhere {
		tick := b.Rate.Ticks(pick(b, targets...))
		before = tick - [...]int64{eventOpensFirst: 1, eventEndsFirst: int64(s.ticks[0]), eventOpensSecond: int64(s.ticks[0]) + 1}[s.aim]
	}
	before = max(before, 0)
	frames := []time.Duration{b.inTick(before), b.inTick(before + int64(s.ticks[0])), b.inTick(before + total)}
	slices.Sort(frames)
	b.replace(frames...)
}

// inTick picks an instant at which so many ticks have run.
func (b *builder) inTick(ticks int64) time.Duration {
	if b.Convention == world.Ahead {
		return max(b.Rate.Boundary(ticks)-b.within(b.tick()), 0)
	}
	return b.Rate.Boundary(ticks) + b.within(b.tick())
}
