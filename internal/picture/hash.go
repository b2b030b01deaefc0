package picture

import (
	"encoding/binary"
	"image"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Hasher hashes pictures. The zero value is ready; it serves one goroutine at a time.
type Hasher struct {
	// Mask lists what is left out, in pixels from the picture's top left corner.
	Mask []image.Rectangle

	buf []byte
}

// Hash returns the xxhash of the pixels row by row, with masked ones as zeros, followed by the
// width and height as little-endian 32-bit numbers. Golden files hold it, so it may never change.
func (h *Hasher) Hash(img image.Image) (uint64, error) {
	bounds, err := boundsOf(img)
	if err != nil {
		return 0, err
	}
	var sum xxhash.Digest
	sum.Reset()
	width, height := bounds.Dx(), bounds.Dy()
	if p, ok := img.(*Pixels); ok && p.Stride == 4*width && len(h.Mask) == 0 {
		_, _ = sum.Write(p.Pix[:4*width*height]) // never fails
	} else if width > 0 {
		h.buf = slices.Grow(h.buf[:0], 4*width)[:4*width]
		for y := range height {
			_, _ = sum.Write(masked(row(img, bounds, y, h.buf), y, h.Mask, h.buf))
		}
	}
	var size [8]byte
	binary.LittleEndian.PutUint32(size[:], uint32(width))
	binary.LittleEndian.PutUint32(size[4:], uint32(height))
	_, _ = sum.Write(size[:])
	return sum.Sum64(), nil
}

// masked returns row y itself if no rectangle touches it, and otherwise blanks a copy in buf.
func masked(pix []byte, y int, mask []image.Rectangle, buf []byte) []byte {
	for _, r := range mask {
		if r = r.Intersect(image.Rect(0, y, len(pix)/4, y+1)); r.Empty() {
			continue
		}
		if &pix[0] != &buf[0] {
			copy(buf, pix)
			pix = buf
		}
		clear(pix[4*r.Min.X : 4*r.Max.X])
	}
	return pix
}
