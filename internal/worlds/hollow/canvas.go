package hollow

import (
	"encoding/binary"
	"image"
)

// colour is 0xRRGGBB.
type colour uint32

// canvas paints opaque pixels, and ignores those that fall outside it.
type canvas struct{ *image.RGBA }

func newCanvas() canvas {
	return canvas{image.NewRGBA(image.Rect(0, 0, Columns*CellSize, Rows*CellSize))}
}

func (c canvas) dot(x, y int, ink colour) {
	if image.Pt(x, y).In(c.Rect) {
		binary.BigEndian.PutUint32(c.Pix[c.PixOffset(x, y):], uint32(ink)<<8|0xff)
	}
}

func (c canvas) box(x, y, w, h int, ink colour) {
	for j := range h {
		for i := range w {
			c.dot(x+i, y+j, ink)
		}
	}
}

// shadow darkens the ellipse that fills the given box, leaving it a little bluer.
func (c canvas) shadow(x, y, w, h int) {
	for j := range h {
		for i := range w {
			dx, dy := (2*i+1-w)*h, (2*j+1-h)*w
			if dx*dx+dy*dy > w*w*h*h || !image.Pt(x+i, y+j).In(c.Rect) {
				continue
			}
			p := c.Pix[c.PixOffset(x+i, y+j):]
			p[0] -= p[0] / 3
			p[1] -= p[1] / 4
			p[2] -= p[2] / 8
		}
	}
}

// palette gives the colour of each letter of a sprite. A letter with none is clear.
type palette [128]colour

// stamp paints a sprite, written as rows of letters.
func (c canvas) stamp(x, y int, rows []string, inks *palette, mirrored bool) {
	for j, row := range rows {
		for i := range len(row) {
			letter := row[i]
			if mirrored {
				letter = row[len(row)-1-i]
			}
			if ink := inks[letter]; ink != 0 {
				c.dot(x+i, y+j, ink)
			}
		}
	}
}
