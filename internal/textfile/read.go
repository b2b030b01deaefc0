// Package textfile reads text as people's editors save it, and replaces files whole.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/replay/replay/internal/limit"
)

// Decode returns r as UTF-8, following a byte-order mark if there is one.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Lines reads a text file a line at a time. A line ends at LF, CRLF or CR.
type Lines struct {
	name    string
	scanner *bufio.Scanner
	number  int
	ended   bool
	seen    int // bytes of the current line already searched for its end
}

// NewLines reads r, whose name is used in errors.
func NewLines(name string, r io.Reader) *Lines {
	l := &Lines{name: name, scanner: bufio.NewScanner(Decode(r))}
	l.scanner.Buffer(nil, limit.Line)
	l.scanner.Split(l.split)
	return l
}

func (l *Lines) split(data []byte, atEOF bool) (int, []byte, error) {
	i := bytes.IndexAny(data[l.seen:], "\r\n")
	if i < 0 {
		if atEOF && len(data) > 0 {
			l.seen, l.ended = 0, false
			return len(data), data, nil
		}
		l.seen = len(data)
		return 0, nil, nil
	}
	i += l.seen
	next := i + 1
	if data[i] == '\r' {
		if next == len(data) && !atEOF {
			l.seen = i
			return 0, nil, nil
		}
		if next < len(data) && data[next] == '\n' {
			next++
		}
	}
	l.seen, l.ended = 0, true
	return next, data[:i], nil
}

// Next moves to the next line, and returns false at the end or on an error.
func (l *Lines) Next() bool {
	if !l.scanner.Scan() {
		return false
	}
	l.number++
	return true
}

// Text returns the line without its end.
func (l *Lines) Text() string { return l.scanner.Text() }

// Ended reports whether the line had an end. The last line of a file that was cut off has none.
func (l *Lines) Ended() bool { return l.ended }

// Number returns the line's number, from 1.
func (l *Lines) Number() int { return l.number }

// Place returns "name:number".
func (l *Lines) Place() string { return fmt.Sprintf("%s:%d", l.name, l.number) }

// Errorf returns an error that starts with the line's place.
func (l *Lines) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", l.Place(), fmt.Errorf(format, args...))
}

// Err returns what stopped Next, or nil at the end of the file.
func (l *Lines) Err() error {
	err := l.scanner.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		err = limit.ErrLine
	}
	if err != nil {
		return fmt.Errorf("%s:%d: %w", l.name, l.number+1, err)
	}
	return nil
}
