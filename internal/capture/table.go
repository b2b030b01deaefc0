package capture

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/replay/replay/internal/textfile"
)

// otherUnit matches a list's heading that says that it is not of gaps in milliseconds.
var otherUnit = regexp.MustCompile(`(?i)^\W*(fps|hz|frame ?rate)\W*$|([(\[_]|\bin |^)(s|sec|secs|seconds|us|µs|μs|microseconds|ns|nanoseconds|fps|hz)[)\]]?$|timestamp|elapsed|InSeconds`)

// table reads a capture that has a frame on each line. A plain list is a table with no header.
type table struct {
	lines *textfile.Lines
	all   *streams

	header  header
	started bool   // a header or the first number of a list has been met
	title   string // the last line before that
	// notTitle is the error of a bad number at the top. It stands unless a table's header follows.
	notTitle error
	cells    []string
	width    int // of the last row
	marks    marks
	mango    mangoHud

	rows, rising int
	previous     exact
}

func readTable(name string, r io.Reader, all *streams) error {
	t := &table{lines: textfile.NewLines(name, r), all: all}
	for t.lines.Next() {
		if err := t.read(t.lines.Text()); err != nil {
			return t.lines.Errorf("%w", err)
		}
	}
	if err := t.lines.Err(); err != nil {
		return err
	}
	if t.notTitle != nil {
		return t.notTitle
	}
	if !t.started {
		return fmt.Errorf("%s: no frame times; a capture has a column MsBetweenPresents or FrameTime, "+
			`or one gap in ms on each line, and a schedule file starts with "replay-schedule 1"`, name)
	}
	if err := t.marks.check(); err != nil {
		return err
	}
	if err := t.mango.check(all); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if t.header.separator == "" {
		t.noteDoubts()
	}
	return nil
}

func (t *table) read(line string) error {
	// A long list is nearly all bare numbers, which need none of the care below.
	if t.header.separator == "" && t.rows > 0 && !t.marks.comma {
		if gap, err := parseMillis(line); err == nil {
			t.marks.point = t.marks.point || strings.IndexByte(line, '.') >= 0
			t.marks.neither = true
			return t.add(t.all.last, gap)
		}
	}
	bare := strings.TrimFunc(line, isPadding)
	if bare == "" || strings.HasPrefix(bare, "//") || strings.HasPrefix(bare, "```") {
		return nil
	}
	isComment := bare[0] == '#' && !cellError.MatchString(bare)
	var err error
	if t.started && !isComment {
		if err = t.addRow(line); err == nil {
			return nil
		}
	}
	if isComment && t.rows > 0 {
		return nil
	}
	// A header may follow a title that looked like one, or the rows of another capture.
	if h, ok := parseHeader(line); ok {
		t.setHeader(h)
		return nil
	}
	switch {
	case isComment:
	case t.started && (t.rows > 0 || t.header.separator != ""):
		return err
	case t.started:
		t.notTitle = cmp.Or(t.notTitle, t.lines.Errorf("%w", err))
	case !startsNumber.MatchString(bare):
		t.title = bare
	case t.notTitle == nil:
		if err := t.startList(line, bare); err != nil {
			t.notTitle, t.started = t.lines.Errorf("%w", err), false
		}
	}
	return nil
}

// setHeader also forgets the numbers above a table's first header, which were titles after all.
func (t *table) setHeader(h header) {
	if t.header.separator == "" && h.separator != "" {
		*t.all = streams{}
		*t = table{lines: t.lines, all: t.all}
	}
	t.header, t.started = h, true
}

var (
	// startsNumber matches what was meant as a number, and not a title such as 2024-03-01 or 60 fps test.
	startsNumber = regexp.MustCompile(`^[-+]?[.,]?[0-9][0-9.,;\s]*(\S{0,3}|[eE][-+]?[0-9]+|\s[#(].*)$`)
	// cellError matches a spreadsheet's failed formula, which is no comment.
	cellError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])`)
)

func (t *table) startList(line, first string) error {
	if otherUnit.MatchString(t.title) {
		return fmt.Errorf("the numbers are headed %.60q, but a list holds gaps in milliseconds; convert them", t.title)
	}
	if n := strings.Count(first, ","); n > 0 && n == strings.Count(t.title, ",") || strings.ContainsAny(first, ";\t") {
		return fmt.Errorf("%.60q looks like several columns; head the one that holds gaps in ms FrameTime, or keep only that one", first)
	}
	if t.title != "" {
		t.all.notes = append(t.all.notes, fmt.Sprintf("the list starts on line %d, below %.40q", t.lines.Number(), t.title))
	}
	t.header, t.started = listHeader, true
	return t.addRow(line)
}

func (t *table) addRow(line string) error {
	h := &t.header
	t.cells = splitCells(t.cells, line, h.separator)
	last := slices.Max(h.gap)
	switch n := len(t.cells); {
	case !t.lines.Ended() && n < t.width && n <= max(last, h.elapsed)+1:
		t.all.notes = append(t.all.notes, "the last row is cut off, and left out")
		return nil
	case n <= last:
		return fmt.Errorf("the row ends at column %d, before its frame time in column %d; mend or remove it", n, last+1)
	case n > h.width && !h.freeText && strings.Join(t.cells[h.width:], "") != "":
		return fmt.Errorf("the row has %d cells and the header %d; write decimals with a point, and quote a cell that holds %q", n, h.width, h.separator)
	}
	gap, err := t.gap()
	if err != nil && !errors.Is(err, errMissing) {
		return err
	}
	t.width = len(t.cells)
	s := t.all.get(Pick{App: t.cell(h.app), PID: t.cell(h.pid), Chain: t.cell(h.chain)})
	if err != nil {
		s.skipped++
		return nil
	}
	if h.elapsed >= 0 {
		if err := t.mango.add(gap, t.cell(h.fps), t.cell(h.elapsed)); err != nil {
			return err
		}
	}
	return t.add(s, gap)
}

func (t *table) add(s *stream, gap exact) error {
	if t.rows++; gap.nanos > t.previous.nanos {
		t.rising++
	}
	t.previous = gap
	return s.add(gap)
}

func (t *table) cell(column int) string {
	if column < 0 || column >= len(t.cells) {
		return ""
	}
	return t.cells[column]
}

var errMissing = errors.New("no frame time")

func (t *table) gap() (sum exact, err error) {
	for _, column := range t.header.gap {
		cell := t.cells[column]
		if cell == "" || strings.EqualFold(cell, "NA") || strings.EqualFold(cell, "N/A") {
			return exact{}, errMissing
		}
		marks := t.marks // only a number that reads is evidence
		text, err := marks.plain(strings.TrimSpace(strings.TrimSuffix(cell, "ms")), t.lines.Place)
		var part exact
		if err == nil {
			part, err = parseMillis(text)
		}
		if err != nil {
			return exact{}, fmt.Errorf("gap %.40q %w", cell, err)
		}
		t.marks, sum = marks, sum.plus(part)
		t.marks.sure = t.marks.sure || t.header.separator == ";"
	}
	return sum, nil
}

// noteDoubts tells of a list that is valid, but may not be what the user thinks.
func (t *table) noteDoubts() {
	const enough = 8
	if t.marks.comma {
		t.all.notes = append(t.all.notes, "commas read as decimal marks")
	}
	if t.rows >= enough && t.rising >= t.rows-1 {
		t.all.notes = append(t.all.notes, "the numbers only rise, but are read as gaps, not as instants")
	}
	if t.rows > 0 && t.all.last.total.nanos/int64(t.rows) < 100_000 {
		t.all.notes = append(t.all.notes, "the gaps are tiny, but are read as milliseconds, not as seconds")
	}
}
