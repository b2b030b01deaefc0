package textfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Replace puts what write produces at path, by rename: whatever goes wrong, the file is either
// the old one or the whole new one. A symbolic link keeps pointing at the file.
func Replace(path string, write func(io.Writer) error) error {
	target, err := filepath.EvalSymlinks(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil {
		target = path
	}
	r, w := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		buffered := bufio.NewWriter(w)
		err := write(buffered)
		if err == nil {
			err = buffered.Flush()
		}
		w.CloseWithError(err)
	}()
	err = atomic.WriteFile(target, r)
	r.CloseWithError(err)
	<-done
	if err == nil && isNew {
		err = os.Chmod(target, 0o644) // the library leaves a new file private
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
