package faults

import (
	"github.com/replay/replay/internal/worlds/hollow"
	"github.com/replay/replay/timestep"
)

// These faults leave every tick right, and show only in pictures.

// inexactBlend squeezes alpha into a byte, 0 to 255, and then divides by 256.
func inexactBlend(g *game) {
	blend := g.blend
	g.blend = func(i int, from, to hollow.Figure, alpha timestep.Alpha) hollow.Sprite {
		sprite := blend(i, from, to, alpha)
		weight := int(uint8(alpha.Float() * 255))
		sprite.At = from.At.Add(to.At.Sub(from.At).Mul(weight).Div(256))
		return sprite
	}
}

// frameCountAnimation changes the pose every fourth frame, which looks right at 60 fps.
func frameCountAnimation(g *game) {
	var frames int
	g.keep("frames", &frames)
	g.beforeTicks = append(g.beforeTicks, func(*frame) { frames++ })
	g.stepping = func(timestep.Alpha) bool { return frames/4%2 == 1 }
}

// previousPerFrame saves the previous positions at the top of each frame, not of each tick.
func previousPerFrame(g *game) {
	remember := g.remember
	g.remember = func() {}
	g.beforeTicks = append(g.beforeTicks, func(*frame) { remember() })
}

// spawnFromOrigin leaves a newcomer's previous position at its zero value.
func spawnFromOrigin(g *game) {
	startOf := g.startOf
	g.startOf = func(i int, f hollow.Figure) hollow.Figure {
		var from hollow.Figure
		if i < g.Previous.Walkers() {
			from = startOf(i, f)
		}
		return from
	}
}

// teleportSlides blends every walker from where it was, however it got to where it is.
func teleportSlides(g *game) {
	startOf := g.startOf
	g.startOf = func(i int, f hollow.Figure) hollow.Figure {
		if i < g.Previous.Walkers() {
			return g.Previous.Figure(i)
		}
		return startOf(i, f)
	}
}
