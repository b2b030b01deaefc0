package spring

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/replay/replay/world"
)

const (
	width, height = 128, 48
	wall          = 4
	rest          = 68 // the mass's column at x = 0
	reach         = 40 // pixels for one unit of x
	massRow       = 16
	moverRow      = 39
	coils         = 8
)

var (
	night = image.NewUniform(color.RGBA{24, 28, 40, 255})
	slate = image.NewUniform(color.RGBA{70, 80, 104, 255})
	steel = image.NewUniform(color.RGBA{176, 188, 208, 255})
	amber = image.NewUniform(color.RGBA{244, 172, 60, 255})
	mint  = image.NewUniform(color.RGBA{96, 216, 168, 255})
)

// massAt returns the column of the mass, which stays in the picture even if the spring blows up.
func massAt(x float64) float64 {
	if math.IsNaN(x) {
		return rest
	}
	return rest + float64(reach*min(max(x, -1.25), 1.25))
}

type canvas struct{ *image.RGBA }

func newCanvas() canvas { return canvas{image.NewRGBA(image.Rect(0, 0, width, height))} }

// paint draws the mass at a column, and the mover on a track that wraps round.
func (c canvas) paint(probe world.Probe, mass, mover float64) image.Image {
	probe.Sprite("mass", mass, massRow)
	probe.Sprite("mover", mover, moverRow)

	c.fill(0, 0, width, height, night)
	c.fill(0, 4, wall, massRow+9, slate)
	c.fill(0, massRow+7, width, massRow+9, slate)
	c.fill(rest, massRow+9, rest+1, massRow+12, slate)
	x := int(math.Round(mass))
	c.coil(wall, x-6)
	c.fill(x-6, massRow-6, x+7, massRow+7, amber)

	for dash := 0; dash < width; dash += 8 {
		c.fill(dash, moverRow+4, dash+4, moverRow+5, slate)
	}
	x = (int(math.Mod(math.Round(mover), width)) + width + width/2) % width
	c.fill(x-2, moverRow-2, x+3, moverRow+3, mint)
	return c.RGBA
}

// coil draws a zigzag between two columns.
func (c canvas) coil(from, to int) {
	const swing = 4
	const points = coils * 4 * swing
	for i := range points {
		x := from + (to-from)*i/points
		phase := (i+3*swing)%(4*swing) - 2*swing
		y := massRow + max(phase, -phase) - swing
		c.SetRGBA(x, y, steel.C.(color.RGBA))
	}
}

func (c canvas) fill(x0, y0, x1, y1 int, with image.Image) {
	draw.Draw(c.RGBA, image.Rect(x0, y0, x1, y1), with, image.Point{}, draw.Src)
}
