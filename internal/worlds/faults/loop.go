package faults

import (
	"slices"
	"time"

	"github.com/replay/replay/internal/worlds/hollow"
	"github.com/replay/replay/timestep"
	"github.com/replay/replay/world"
)

// loop is what the game's loop carries from one frame to the next.
type loop struct {
	// Last is the host clock at the last frame, and Elapsed the time that the loop has counted.
	Last, Elapsed time.Duration
	// Paid counts the ticks of Elapsed that have been run or dropped.
	Paid  int64
	Queue []world.Input

	Previous, Current hollow.Sim
}

// frame is what per-frame code knows.
type frame struct {
	gap   time.Duration
	ticks int
}

func (g *game) frame(now time.Duration, inputs []world.Input) error {
	f := &frame{gap: now - g.Last}
	g.Last, g.Elapsed = now, g.elapsed(now, f.gap)
	g.Queue = append(g.Queue, inputs...)

	f.ticks = int(max(g.due()-g.Paid, 0))
	if g.maxTicks > 0 {
		f.ticks = min(f.ticks, g.maxTicks)
	}
	for _, before := range g.beforeTicks {
		before(f)
	}
	for range f.ticks {
		g.tick()
	}
	if !g.keepDebt {
		g.Paid = max(g.Paid, g.due()) // What a cap left is dropped.
	}
	for _, after := range g.afterTicks {
		after(f)
	}
	g.Probe.Alpha(g.alpha().Float())
	return nil
}

// due counts the ticks that have begun: the loop is of the ahead convention.
func (g *game) due() int64 { return g.options.Rate.Ticks(g.Elapsed-1) + 1 }

func (g *game) alpha() timestep.Alpha {
	start, end := g.options.Rate.Boundary(g.Paid-1), g.options.Rate.Boundary(g.Paid)
	return timestep.Alpha{Num: int64(min(max(g.Elapsed, start), end) - start), Den: int64(end - start)}
}

// shown returns the presentation time at alpha.
func (g *game) shown(alpha timestep.Alpha) time.Duration {
	tick := int64(g.Current.Tick())
	if alpha.Num == alpha.Den {
		return g.options.Rate.Boundary(tick)
	}
	return g.options.Rate.Boundary(tick-1) + time.Duration(alpha.Num)
}

func (g *game) tick() {
	inputs := g.take()
	for _, in := range inputs {
		g.Probe.Used(in)
	}
	g.remember()
	g.sim.Begin(inputs)
	g.walk()
	if g.sim.NewcomerDue() {
		g.spawn()
	}
	g.sim.End(g.Probe.Event)
	for _, after := range g.afterTick {
		after()
	}
	hollow.Copy(&g.Current, g.sim)
	g.Paid++
	g.Probe.Tick()
}

// takeDue takes off the queue the inputs that reach the tick about to run.
func (g *game) takeDue() []world.Input {
	start := g.Origin + g.options.Rate.Boundary(g.Paid)
	n := slices.IndexFunc(g.Queue, func(in world.Input) bool { return in.At > start })
	if n < 0 || g.nextTick {
		n = len(g.Queue)
	}
	due := g.Queue[:n]
	g.Queue = g.Queue[n:]
	return due
}
