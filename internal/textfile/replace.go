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
// the old one or the whole new one. A symbolic link keeps pointing at the file, and a pipe or a
// device is written to as it is.
func Replace(path string, write func(io.Writer) error) error {
	put := rename
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		put = stream
	}
	err := put(path, func(w io.Writer) error {
		buffered := bufio.NewWriter(w)
		if err := write(buffered); err != nil {
			return err
		}
		return buffered.Flush()
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func stream(path string, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}

func rename(path string, write func(io.Writer) error) error {
	target, err := filepath.EvalSymlinks(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil {
		target = path
	}
	r, w := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		w.CloseWithError(write(w))
	}()
	err = atomic.WriteFile(target, r)
	r.CloseWithError(err)
	<-done
	if err == nil && isNew {
		err = os.Chmod(target, 0o644) // the library leaves a new file private
	}
	return err
}
