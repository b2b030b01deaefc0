// Package textfile reads text as people's editors save it, and replaces files whole.
package textfile

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"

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
	reader  *bufio.Reader
	unread  []byte // in the reader's buffer
	text    string
	number  int
	ended   bool
	afterCR bool // so an LF that comes next ends no line of its own
	err     error
}

const bufferSize = 64 << 10

// NewLines reads r, whose name is used in errors.
func NewLines(name string, r io.Reader) *Lines {
	return &Lines{name: name, reader: bufio.NewReaderSize(Decode(bufio.NewReaderSize(r, bufferSize)), bufferSize)}
}

// Next moves to the next line, and returns false at the end or on an error.
func (l *Lines) Next() bool {
	if !l.fill() {
		return false
	}
	if l.afterCR && l.unread[0] == '\n' {
		if l.unread = l.unread[1:]; !l.fill() {
			return false
		}
	}
	if l.text = l.piece(); !l.ended && !l.finishLine() {
		return false
	}
	l.number++
	return true
}

// finishLine keeps a line in pieces, so that one past the limit takes no more room than itself.
func (l *Lines) finishLine() bool {
	pieces, size := []string{l.text}, len(l.text)
	for !l.ended && l.fill() {
		piece := l.piece()
		if pieces, size = append(pieces, piece), size+len(piece); size >= limit.Line {
			l.unread, l.err = nil, limit.ErrLine
		}
	}
	if l.Err() != nil {
		return false
	}
	l.text = strings.Join(pieces, "")
	return true
}

// piece takes what is buffered of the current line, and its end if that is there too.
func (l *Lines) piece() string {
	data := l.unread
	i := indexEnd(data)
	l.ended, l.afterCR = i < len(data), i < len(data) && data[i] == '\r'
	l.unread = data[min(i+1, len(data)):]
	return string(data[:i])
}

// fill reports whether there is more to read.
func (l *Lines) fill() bool {
	if len(l.unread) == 0 && l.err == nil {
		_, _ = l.reader.Discard(l.reader.Buffered())
		if _, l.err = l.reader.Peek(1); l.err == nil {
			l.unread, l.err = l.reader.Peek(l.reader.Buffered())
		}
	}
	return len(l.unread) > 0
}

// indexEnd returns the place of the first CR or LF, or else the length. It looks through a short
// window at a time, since a file may have none of one kind.
func indexEnd(data []byte) int {
	const window = 512
	for from := 0; from < len(data); from += window {
		part := data[from:min(from+window, len(data))]
		lf := bytes.IndexByte(part, '\n')
		if lf >= 0 {
			part = part[:lf]
		}
		if cr := bytes.IndexByte(part, '\r'); cr >= 0 {
			return from + cr
		} else if lf >= 0 {
			return from + lf
		}
	}
	return len(data)
}

// Text returns the line without its end.
func (l *Lines) Text() string { return l.text }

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
	if l.err == nil || l.err == io.EOF {
		return nil
	}
	return fmt.Errorf("%s:%d: %w", l.name, l.number+1, l.err)
}
