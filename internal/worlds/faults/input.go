package faults

import "github.com/replay/replay/world"

// nextTickInput hands every input that has arrived to whichever tick runs next, whatever its time.
func nextTickInput(g *game) { g.nextTick = true }

// lostInput forgets the frame's presses when the frame ends, even if it ran no tick to see them.
func lostInput(g *game) {
	g.nextTick = true
	g.afterTicks = append(g.afterTicks, func(*frame) { g.Queue = nil })
}

// doubledInput keeps presses until a frame has run ticks, and lets every one of those ticks see them.
func doubledInput(g *game) {
	g.take = func() []world.Input { return g.Queue }
	g.afterTicks = append(g.afterTicks, func(f *frame) {
		if f.ticks > 0 {
			g.Queue = nil
		}
	})
}
