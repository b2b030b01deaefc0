package run

import (
	"slices"
	"sort"

	"github.com/replay/replay/internal/state"
)

// States is a list of digests, numbered from 1. It is packed, since a run may have millions.
type States struct {
	hashes []uint64
	fields []uint64
	shapes []shape
}

// shape is a stretch of states with the same top-level fields.
type shape struct {
	from, offset int // indexes into hashes and fields
	names        []string
}

// Append adds a state, and keeps d.Names.
func (s *States) Append(d state.Digest) {
	if n := len(s.shapes); n == 0 || !slices.Equal(s.shapes[n-1].names, d.Names) {
		s.shapes = append(s.shapes, shape{len(s.hashes), len(s.fields), d.Names})
	}
	s.hashes = append(s.hashes, d.Hash)
	s.fields = append(s.fields, d.Fields...)
}

// Len returns the number of the last state.
func (s *States) Len() int { return len(s.hashes) }

// Hash returns the hash of state n.
func (s *States) Hash(n int) uint64 { return s.hashes[n-1] }

// Digest returns state n.
func (s *States) Digest(n int) state.Digest {
	sh := s.shapes[sort.Search(len(s.shapes), func(i int) bool { return s.shapes[i].from >= n })-1]
	at := sh.offset + (n-1-sh.from)*len(sh.names)
	return state.Digest{Hash: s.hashes[n-1], Names: sh.names, Fields: s.fields[at : at+len(sh.names)]}
}
