package faults

import "github.com/replay/replay/internal/worlds/hollow"

// These faults need a shape of frame that no default schedule has.

// orderRing passes orders from a frame to its ticks. Head == Tail means empty, so it holds one
// fewer than it has slots, and one order more makes it look empty.
type orderRing struct {
	March      [8]bool // false is a keep-alive
	Head, Tail int
}

func (r *orderRing) empty() bool { return r.Head == r.Tail }

func (r *orderRing) push(march bool) { r.March[r.Tail], r.Tail = march, (r.Tail+1)%len(r.March) }

// pop reports whether an order to march was waiting.
func (r *orderRing) pop() (march bool) {
	for !march && !r.empty() {
		march, r.Head = r.March[r.Head], (r.Head+1)%len(r.March)
	}
	return march
}

// rareBurst queues one order for each tick of a frame, unless they would not fit. It forgets that a
// frame with no tick leaves a keep-alive in the ring, so seven orders after one are all lost.
func rareBurst(g *game) {
	var ring orderRing
	var bypass bool
	g.keep("ring", &ring)
	g.beforeTicks = append(g.beforeTicks, func(f *frame) {
		switch bypass = f.ticks >= len(ring.March); {
		case bypass:
			ring = orderRing{}
		case f.ticks == 0 && ring.empty():
			ring.push(false)
		default:
			for range f.ticks {
				ring.push(true)
			}
		}
	})
	g.walk = func() {
		if bypass || ring.pop() {
			g.sim.WalkAll()
		}
	}
}

// rareTwoStalls guards against falling ever further behind: in the second heavy frame in a row it
// sheds load, and moves only the player.
func rareTwoStalls(g *game) {
	const heavy = 5
	var heavyFrames int
	g.keep("heavyFrames", &heavyFrames)
	g.beforeTicks = append(g.beforeTicks, func(f *frame) {
		if heavyFrames++; f.ticks <= heavy {
			heavyFrames = 0
		}
	})
	g.walk = func() {
		if heavyFrames >= 2 {
			g.wander(0)
		} else {
			g.sim.WalkAll()
		}
	}
}

// rareSpawn has a fast path for catching up. For a batch that is worth it and within its lookahead,
// it asks once whether any tick has a spawn, and its search starts one tick late.
func rareSpawn(g *game) {
	const smallestBatch, lookahead = 5, 9
	var quiet bool
	g.beforeTicks = append(g.beforeTicks, func(f *frame) {
		first, last := g.sim.Tick()+1, g.sim.Tick()+f.ticks
		batched := f.ticks >= smallestBatch && f.ticks <= lookahead
		hasSpawn := first < hollow.SpawnTick && hollow.SpawnTick <= last
		quiet = batched && !hasSpawn
	})
	spawn := g.spawn
	g.spawn = func() {
		if !quiet {
			spawn()
		}
	}
}
