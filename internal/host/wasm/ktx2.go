package wasm

import (
	"encoding/binary"
	"fmt"
	"image"

	"github.com/cespare/xxhash/v2"

	"github.com/replay/replay/internal/limit"
	"github.com/replay/replay/internal/picture"
	"github.com/replay/replay/internal/run"
)

const (
	headerSize                  = 224
	formatAt, widthAt, heightAt = 12, 20, 24
	rgba8                       = 43
)

// otherFormat reports a texture that is not RGBA8, and so can be compared only as bytes.
func otherFormat(ktx2 []byte) bool {
	return len(ktx2) >= headerSize && binary.LittleEndian.Uint32(ktx2[formatAt:]) != rgba8
}

// pictureOf returns a view of the pixels, and a hash of every byte.
func pictureOf(ktx2 []byte, masked bool) (img image.Image, hash string, err error) {
	if len(ktx2) < headerSize {
		return nil, "", fmt.Errorf("it has %d bytes, and the header alone takes %d", len(ktx2), headerSize)
	}
	field := func(at int) uint64 { return uint64(binary.LittleEndian.Uint32(ktx2[at:])) }
	if otherFormat(ktx2) {
		return nil, "", fmt.Errorf("its format went from %d to %d", rgba8, field(formatAt))
	}
	width, height := field(widthAt), field(heightAt)
	if max(width, height, width*height) > limit.Pixels {
		return nil, "", fmt.Errorf("a picture of %dx%d is %w", width, height, limit.ErrPixels)
	}
	pixels, err := picture.FromBytes(int(width), int(height), ktx2[headerSize:])
	if err != nil {
		return nil, "", err
	}
	if masked {
		// A masked picture is hashed from its image. Premultiplying would lose what lies under low
		// alpha, so the bytes pass as they are.
		return pixels, "", nil
	}
	return (*image.NRGBA)(pixels), run.Hex(xxhash.Sum64(ktx2)), nil
}
