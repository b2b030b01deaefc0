package frames

import (
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/replay/replay/internal/textfile"
)

// WritePNG writes a row's picture into dir, under a name that sorts by its number.
func WritePNG(dir string, reel *Reel, r *Row) error {
	if r.Number == reel.From {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return fmt.Errorf("cannot make the folder for the pictures: %w", err)
		}
	}
	name := fmt.Sprintf("frame-%0*d.png", max(5, len(strconv.Itoa(reel.To))), r.Number)
	return textfile.Replace(filepath.Join(dir, name), func(w io.Writer) error { return png.Encode(w, r.Image) })
}
