package faults

import (
	"strconv"
	"time"

	"github.com/replay/replay/internal/worlds/hollow"
)

// These faults do once a frame what belongs in every tick.

// variableDT scales each tick's stride by the frame's gap, where it should use the fixed step.
func variableDT(g *game) {
	var dt time.Duration
	g.beforeTicks = append(g.beforeTicks, func(f *frame) { dt = f.gap })
	g.walk = func() {
		// Pixels a second, times seconds; collisions look only one cell ahead.
		stride := int(min((hollow.CellSize*dt+1)/g.options.Rate.Boundary(1), hollow.CellSize))
		for i := range g.sim.Walkers() {
			from := g.sim.Position(i)
			g.wander(i)
			heading := g.sim.Position(i).Sub(from).Div(hollow.CellSize)
			g.sim.Place(i, from.Add(heading.Mul(stride)))
		}
	}
}

// forcePerFrame pushes the walkers once a frame. As in a physics engine, a tick clears the forces
// that it has applied, so a second tick in the frame finds none.
func forcePerFrame(g *game) {
	pushed := map[int]bool{}
	g.beforeTicks = append(g.beforeTicks, func(*frame) {
		for i := range g.sim.Walkers() {
			pushed[i] = true
		}
	})
	g.walk = func() {
		for i := range g.sim.Walkers() {
			if pushed[i] {
				g.wander(i)
			}
		}
		clear(pushed)
	}
}

// staleCache lists each walker's free neighbours once a frame. A second tick in the frame chooses
// among the neighbours of the cell that the walker has left.
func staleCache(g *game) {
	neighbours := map[int]hollow.Directions{}
	g.beforeTicks = append(g.beforeTicks, func(*frame) {
		for i := range g.sim.Walkers() {
			neighbours[i] = g.sim.Exits(i)
		}
	})
	g.walk = func() {
		for i := range g.sim.Walkers() {
			g.sim.Walk(i, g.sim.Choose(i, neighbours[i], g.sim.Roll()))
		}
	}
}

// eventPerFrame plays a fanfare in every frame that finds the flag of a spawn still set. Only the
// next tick clears it.
func eventPerFrame(g *game) {
	var joined bool
	g.keep("joined", &joined)
	g.afterTick = append(g.afterTick, func() { joined = g.sim.NewcomerDue() })
	g.afterTicks = append(g.afterTicks, func(*frame) {
		if joined {
			g.Probe.Event("fanfare " + strconv.Itoa(g.sim.Walkers()))
		}
	})
}
