package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
)

// Difference says how two pictures disagree. They are the same if Count is 0.
type Difference struct {
	Count int             // pixels that differ or that only one picture has; at least 1 if Resized
	Box   image.Rectangle // the smallest that holds them
	First image.Point     // in reading order
	// Want and Got are the colours at First as #rrggbbaa, or the sizes as WxH if Resized.
	Want, Got string
	Resized   bool
}

// Diff compares two pictures outside mask. A nil picture has no pixels.
func Diff(want, got *Pixels, mask []image.Rectangle) Difference {
	want, got = orEmpty(want), orEmpty(got)
	var d Difference
	eachDifference(want, got, mask, func(x, y, n int) {
		if d.Count == 0 {
			d.First = image.Pt(x, y)
		}
		d.Count += n
		d.Box = d.Box.Union(image.Rect(x, y, x+n, y+1))
	})
	if w, g := want.Rect.Size(), got.Rect.Size(); w != g {
		d.Count, d.Resized = max(d.Count, 1), true
		d.Want, d.Got = fmt.Sprintf("%dx%d", w.X, w.Y), fmt.Sprintf("%dx%d", g.X, g.Y)
	} else if d.Count > 0 {
		d.Want, d.Got = colourAt(want, d.First), colourAt(got, d.First)
	}
	return d
}

var highlight = color.RGBA{R: 0xFF, B: 0x60, A: 0xFF}

// Highlight returns a faded grey copy of want in which the pixels that Diff counts are red.
// It is large enough for both pictures, unless that would pass the limit on pixels.
func Highlight(want, got *Pixels, mask []image.Rectangle) *Pixels {
	want, got = orEmpty(want), orEmpty(got)
	size := image.Pt(max(want.Rect.Dx(), got.Rect.Dx()), max(want.Rect.Dy(), got.Rect.Dy()))
	if checkSize(size.X, size.Y) != nil {
		size = want.Rect.Size()
	}
	out := image.NewRGBA(image.Rectangle{Max: size})
	for y := range want.Rect.Dy() {
		for x, pix := 0, rowOf(want, y); len(pix) > 0; x, pix = x+1, pix[4:] {
			onWhite := (3*int(pix[0])+6*int(pix[1])+int(pix[2]))/10 + 0xFF - int(pix[3])
			grey := uint8(0xC0 + min(onWhite, 0xFF)/4)
			out.SetRGBA(x, y, color.RGBA{R: grey, G: grey, B: grey, A: 0xFF})
		}
	}
	eachDifference(want, got, mask, func(x, y, n int) {
		for i := range n {
			out.SetRGBA(x+i, y, highlight)
		}
	})
	return out
}

// eachDifference calls found, in reading order, with runs of n differing pixels from x, y.
func eachDifference(want, got *Pixels, mask []image.Rectangle, found func(x, y, n int)) {
	wantBuf, gotBuf := make([]byte, 4*want.Rect.Dx()), make([]byte, 4*got.Rect.Dx())
	for y := range max(want.Rect.Dy(), got.Rect.Dy()) {
		w, g := masked(rowOf(want, y), y, mask, wantBuf), masked(rowOf(got, y), y, mask, gotBuf)
		if bytes.Equal(w, g) {
			continue
		}
		both, either := min(len(w), len(g))/4, max(len(w), len(g))/4
		for x := range both {
			if [4]byte(w[4*x:]) != [4]byte(g[4*x:]) {
				found(x, y, 1)
			}
		}
		if either > both {
			found(both, y, either-both)
		}
	}
}

func orEmpty(p *Pixels) *Pixels {
	if p == nil {
		return &Pixels{}
	}
	return p
}

// rowOf returns nil for a row that p lacks.
func rowOf(p *Pixels, y int) []byte {
	if y >= p.Rect.Dy() || p.Rect.Empty() {
		return nil
	}
	return p.Pix[y*p.Stride:][:4*p.Rect.Dx()]
}

func colourAt(p *Pixels, at image.Point) string {
	return fmt.Sprintf("#%x", rowOf(p, at.Y)[4*at.X:][:4])
}
