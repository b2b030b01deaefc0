package hollow

import (
	"cmp"
	"image"
	"slices"
	"strconv"

	"github.com/replay/replay/timestep"
	"github.com/replay/replay/world"
)

// Renderer draws snapshots. It never sees the simulation, and keeps nothing from one picture to the
// next but memory.
type Renderer struct {
	rate    timestep.Rate
	probe   world.Probe
	valley  *valley
	gate    bool
	canvas  canvas
	sprites []Sprite
}

// NewRenderer returns a renderer for the valley of a seed.
func NewRenderer(seed int64, o Options, probe world.Probe) *Renderer {
	return &Renderer{rate: o.Rate, probe: probe, valley: valleyFor(seed), gate: o.Gate}
}

// Draw returns the picture of a view.
func (r *Renderer) Draw(v world.View[Sim]) image.Image {
	r.sprites = r.sprites[:0]
	for i := range v.Cur.Walkers() {
		to := v.Cur.Figure(i)
		r.sprites = append(r.sprites, Between(v.Prev.Start(i, to), to, v.Alpha, Stepping(v.Time)))
	}
	return r.Paint(r.sprites)
}

// DrawTick returns the picture of the newest tick, with nothing blended.
func (r *Renderer) DrawTick(v world.View[Sim]) image.Image {
	stepping := Stepping(r.rate.Boundary(v.Tick))
	r.sprites = r.sprites[:0]
	for i := range v.Cur.Walkers() {
		r.sprites = append(r.sprites, v.Cur.Figure(i).Sprite(stepping))
	}
	return r.Paint(r.sprites)
}

// Paint reports the sprites, sorts them from back to front and draws them over the valley. The next
// call overwrites the picture.
func (r *Renderer) Paint(sprites []Sprite) *image.RGBA {
	for _, s := range sprites {
		r.probe.Sprite(strconv.Itoa(s.ID), float64(s.At.X), float64(s.At.Y))
	}
	if r.canvas.RGBA == nil {
		r.canvas = newCanvas()
	}
	copy(r.canvas.Pix, r.valley.picture().Pix)
	if r.gate {
		for _, ring := range rings {
			r.canvas.stamp(ring.Pixel().X, ring.Pixel().Y+5, ringArt, &sceneryInks, false)
		}
	}
	slices.SortStableFunc(sprites, func(a, b Sprite) int { return cmp.Compare(a.At.Y, b.At.Y) })
	for _, s := range sprites {
		r.canvas.shadow(s.At.X+3, s.At.Y+12, 10, 4)
		paintWalker(r.canvas, s)
	}
	return r.canvas.RGBA
}
