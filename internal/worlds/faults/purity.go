package faults

import (
	"cmp"
	"image"
	"image/color"
	"slices"

	"github.com/replay/replay/internal/worlds/hollow"
	"github.com/replay/replay/timestep"
)

// drawWritesBack stores the blended position in the walker, where the next tick finds it.
func drawWritesBack(g *game) {
	blend := g.blend
	g.blend = func(i int, from, to hollow.Figure, alpha timestep.Alpha) hollow.Sprite {
		sprite := blend(i, from, to, alpha)
		g.sim.Place(i, sprite.At)
		return sprite
	}
}

// drawUsesRNG places a firefly with a number from the simulation's generator.
func drawUsesRNG(g *game) {
	paint := g.paint
	g.paint = func(sprites []hollow.Sprite) *image.RGBA {
		picture := paint(sprites)
		width, height := picture.Rect.Dx(), picture.Rect.Dy()
		spot := int(g.sim.Roll() % uint32(width*height))
		picture.SetRGBA(spot%width, spot/width, color.RGBA{R: 255, G: 250, B: 170, A: 255})
		return picture
	}
}

// drawReordersIndex has one index of the walkers, outside the state. Drawing sorts it from back to
// front, and ticks move the walkers in its order.
func drawReordersIndex(g *game) {
	var index []int
	g.keep("index", &index)
	all := func() []int {
		for len(index) < g.sim.Walkers() {
			index = append(index, len(index))
		}
		return index
	}
	g.walk = func() {
		for _, i := range all() {
			g.wander(i)
		}
	}
	paint := g.paint
	g.paint = func(sprites []hollow.Sprite) *image.RGBA {
		slices.SortStableFunc(all(), func(a, b int) int { return cmp.Compare(g.sim.Position(a).Y, g.sim.Position(b).Y) })
		return paint(sprites)
	}
}
