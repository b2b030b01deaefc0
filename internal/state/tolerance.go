package state

import (
	"fmt"
	"maps"
	"slices"
)

// Tolerance says how far numbers may be apart. The zero value is exact to the bit.
type Tolerance struct {
	patterns  []pattern // least specific first
	amounts   []float64
	otherwise float64
}

// NewTolerance allows an absolute difference at and below each pattern, and otherwise elsewhere.
// Of the patterns that cover a number the longest wins, then the one whose first * comes last.
func NewTolerance(byPath map[string]float64, otherwise float64) (Tolerance, error) {
	if !(otherwise >= 0) {
		return Tolerance{}, fmt.Errorf("tolerance is %v; write a difference of 0 or more", otherwise)
	}
	t := Tolerance{otherwise: otherwise}
	for _, text := range slices.Sorted(maps.Keys(byPath)) {
		steps, err := parsePath(text)
		if err != nil {
			return Tolerance{}, pathError(text, err)
		}
		if amount := byPath[text]; !(amount >= 0) {
			return Tolerance{}, fmt.Errorf("tolerance of %.100q is %v; write a difference of 0 or more", text, amount)
		}
		t.patterns = append(t.patterns, pattern{text, steps})
	}
	slices.SortStableFunc(t.patterns, bySpecificity)
	for _, p := range t.patterns {
		t.amounts = append(t.amounts, byPath[p.text])
	}
	return t, nil
}

func bySpecificity(a, b pattern) int {
	if len(a.steps) != len(b.steps) {
		return len(a.steps) - len(b.steps)
	}
	rank := func(s step) int {
		switch {
		case s.any:
			return 0
		case s.exact:
			return 2
		}
		return 1
	}
	return slices.CompareFunc(a.steps, b.steps, func(x, y step) int { return rank(x) - rank(y) })
}

// at returns the amount that holds where m stands, given the amount one step above.
func (t Tolerance) at(m *matcher, above float64) float64 {
	if !m.hit() {
		return above
	}
	return t.amounts[m.ended[len(m.ended)-1]]
}
