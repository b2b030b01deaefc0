package faults

import (
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/replay/replay/internal/worlds/hollow"
)

// These faults make two runs differ. Each takes as many numbers from the simulation's generator in
// one run as in another, so the walkers are the only part of the state that differs.

// mapOrder offers each free cell to the walkers beside it, in the order of a map of those cells.
// The first offer that a walker gets settles its move.
func mapOrder(g *game) {
	g.walk = func() {
		free := map[hollow.Cell]bool{}
		for y := range hollow.Rows {
			for x := range hollow.Columns {
				if c := (hollow.Cell{X: x, Y: y}); g.sim.Free(c) {
					free[c] = true
				}
			}
		}
		moved := make([]bool, g.sim.Walkers())
		for c := range free {
			for i := range moved {
				if d := towards(g.sim.Cell(i), c); !moved[i] && g.sim.Cell(i).Next(d) == c && g.sim.Free(c) {
					g.sim.Walk(i, g.sim.Choose(i, d.Set(), 0))
					moved[i] = true
				}
			}
		}
	}
}

// lastID outlives the world that counted it up.
var lastID atomic.Int32

// globalCounter numbers walkers from a counter that every world in the process shares.
func globalCounter(g *game) {
	g.onStart = append(g.onStart, func() {
		for i := range g.sim.Walkers() {
			g.sim.Number(i, int(lastID.Add(1)))
		}
	})
	g.spawn = func() { g.sim.Spawn(int(lastID.Add(1)), g.Probe.Event) }
}

// wallClock stirs the real time into each walker's choice, to make it "more random".
func wallClock(g *game) {
	g.walk = func() {
		for i := range g.sim.Walkers() {
			whim := rand.NewPCG(uint64(time.Now().UnixNano()), uint64(g.sim.Roll())).Uint64()
			g.sim.Walk(i, g.sim.Choose(i, g.sim.Exits(i), uint32(whim)))
		}
	}
}

// goroutineOrder looks round for each walker on a goroutine of its own, and moves the walkers in
// the order that those finish. It has no data race: nothing is written until all have finished.
func goroutineOrder(g *game) {
	type survey struct {
		walker int
		exits  hollow.Directions
	}
	g.walk = func() {
		done := make(chan survey)
		surveys := make([]survey, g.sim.Walkers())
		for i := range surveys {
			go func() {
				for range rand.IntN(8) { // Real work takes an uneven time.
					runtime.Gosched()
				}
				done <- survey{i, g.sim.Exits(i)}
			}()
		}
		for n := range surveys {
			surveys[n] = <-done
		}
		for _, s := range surveys {
			g.sim.Walk(s.walker, g.sim.Choose(s.walker, s.exits, g.sim.Roll()))
		}
	}
}
