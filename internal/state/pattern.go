package state

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// wholeState is the path with no steps.
const wholeState = "(state)"

// A step is one key or index of a path.
type step struct {
	key   string // an index is in decimal, so list[3], list.3 and a map's key 3 are one step
	any   bool
	exact bool // quoted, so letter case counts
}

func (s step) matches(key string) bool {
	return s.any || s.key == key || !s.exact && strings.EqualFold(s.key, key)
}

type pattern struct {
	text  string
	steps []step
}

// Patterns is a list of paths in which * stands for any one step. The zero value matches nothing.
type Patterns struct{ list []pattern }

// ParsePatterns reads paths such as walkers[3].x, walkers[*].x, profile.* and names["a b"].
func ParsePatterns(texts []string) (Patterns, error) {
	var p Patterns
	for _, text := range texts {
		steps, err := parsePath(text)
		if err == nil && len(steps) == 0 {
			err = errors.New("names the whole state")
		}
		if err != nil {
			return Patterns{}, pathError(text, err)
		}
		p.list = append(p.list, pattern{text, steps})
	}
	return p, nil
}

// Strings returns the patterns as they were written.
func (p Patterns) Strings() []string {
	var texts []string
	for _, q := range p.list {
		texts = append(texts, q.text)
	}
	return texts
}

func pathError(text string, err error) error {
	return fmt.Errorf(`path %.100q %w; write it like walkers[3].x, walkers[*].x or names["a b"]`, text, err)
}

func parsePath(text string) ([]step, error) {
	rest := strings.TrimSpace(text)
	switch rest {
	case "":
		return nil, errors.New("is empty")
	case wholeState:
		return nil, nil
	}
	if rest[0] != '[' && rest[0] != '.' {
		rest = "." + rest
	}
	var steps []step
	for rest != "" {
		var s step
		var err error
		switch rest[0] {
		case '.':
			s, rest, err = cutStep(rest[1:], ".[]")
		case '[':
			s, rest, err = cutStep(rest[1:], "[]")
			var closed bool
			if rest, closed = strings.CutPrefix(rest, "]"); err == nil && !closed {
				err = errors.New("has a [ with no ]")
			}
		default:
			err = fmt.Errorf("needs a . or [ before %.20q", rest)
		}
		if err != nil {
			return nil, err
		}
		steps = append(steps, s)
		rest = strings.TrimSpace(rest)
	}
	return steps, nil
}

// cutStep reads a quoted key, or a bare one up to the first of ends.
func cutStep(text, ends string) (s step, rest string, err error) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, `"`) {
		quoted, err := strconv.QuotedPrefix(text)
		if err != nil {
			return step{}, "", errors.New("has a quoted key that is not closed or has a bad escape")
		}
		key, err := strconv.Unquote(quoted)
		return step{key: key, exact: true}, strings.TrimSpace(text[len(quoted):]), err
	}
	if inner, ok := strings.CutPrefix(text, "'"); ok {
		key, rest, ok := strings.Cut(inner, "'")
		if !ok {
			return step{}, "", errors.New("has a quoted key that is not closed")
		}
		return step{key: key, exact: true}, strings.TrimSpace(rest), nil
	}
	end := strings.IndexAny(text, ends)
	if end < 0 {
		end = len(text)
	}
	key := strings.TrimSpace(text[:end])
	switch {
	case key == "":
		return step{}, "", errors.New("has an empty step")
	case key != "*" && strings.Contains(key, "*"):
		return step{}, "", fmt.Errorf("has the step %.40q, but * stands for one whole step", key)
	}
	return step{key: key, any: key == "*"}, text[end:], nil
}

// appendStep writes a step so that parsePath reads it back.
func appendStep(path []byte, key string) []byte {
	switch {
	case key != "" && strings.Trim(strings.TrimPrefix(key, "-"), "0123456789") == "":
		return append(append(append(path, '['), key...), ']')
	case key == "" || strings.ContainsFunc(key, needsQuotes):
		return append(strconv.AppendQuote(append(path, '['), key), ']')
	case len(path) > 0:
		path = append(path, '.')
	}
	return append(path, key...)
}

func needsQuotes(r rune) bool {
	return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// A matcher is where a walk stands in a list of patterns: those that its path still fits.
// A nil matcher fits none. Successors are kept, so a walk allocates only on new ground.
type matcher struct {
	patterns []pattern
	live     []int // indexes of the patterns that go deeper
	ended    []int // indexes of the patterns that end here
	depth    int
	named    []step // the steps at this depth, other than *
	numbered bool   // one of named could be an index
	other    *matcher
	next     map[string]*matcher
}

func newMatcher(patterns []pattern) *matcher {
	all := make([]int, len(patterns))
	for i := range all {
		all[i] = i
	}
	return matcherAt(patterns, all, 0)
}

func matcherAt(patterns []pattern, fit []int, depth int) *matcher {
	if len(fit) == 0 {
		return nil
	}
	m := &matcher{patterns: patterns, depth: depth}
	for _, i := range fit {
		if len(patterns[i].steps) == depth {
			m.ended = append(m.ended, i)
			continue
		}
		m.live = append(m.live, i)
		if s := patterns[i].steps[depth]; !s.any {
			m.named = append(m.named, s)
			m.numbered = m.numbered || strings.Trim(s.key, "0123456789") == ""
		}
	}
	m.other = m.keep(func(s step) bool { return s.any })
	return m
}

func (m *matcher) keep(fits func(step) bool) *matcher {
	var fit []int
	for _, i := range m.live {
		if fits(m.patterns[i].steps[m.depth]) {
			fit = append(fit, i)
		}
	}
	return matcherAt(m.patterns, fit, m.depth+1)
}

// key steps into an object. It does not keep key, which may alias a buffer.
func (m *matcher) key(key string) *matcher {
	if m == nil {
		return nil
	}
	fits := func(s step) bool { return s.matches(key) }
	if !slices.ContainsFunc(m.named, fits) {
		return m.other
	}
	next, ok := m.next[key]
	if !ok {
		if m.next == nil {
			m.next = map[string]*matcher{}
		}
		next = m.keep(fits)
		m.next[strings.Clone(key)] = next
	}
	return next
}

// index steps into a list.
func (m *matcher) index(i int) *matcher {
	if m == nil {
		return nil
	}
	if !m.numbered {
		return m.other
	}
	var digits [20]byte
	return m.key(string(strconv.AppendInt(digits[:0], int64(i), 10)))
}

// hit reports whether a pattern ends here.
func (m *matcher) hit() bool { return m != nil && len(m.ended) > 0 }
