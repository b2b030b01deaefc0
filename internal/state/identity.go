package state

import "math/bits"

// An identity tells one object from another within a walk. The plan is part of it since a struct
// and its first field have one address. The zero identity is none.
type identity struct {
	address uintptr
	plan    uint32
	length  uint32 // of a slice
}

// An identityTable maps identities to numbers. It is emptied at every tick, which a Go map
// does too slowly.
type identityTable struct {
	slots []identitySlot
	shift int
	used  int
	epoch uint32 // slots of any other epoch are free
}

type identitySlot struct {
	identity
	epoch  uint32
	number int32
}

// unnumbered is the number of an identity that has just been added.
const unnumbered = -1

func (t *identityTable) reset() {
	t.used = 0
	if t.epoch++; t.epoch == 0 {
		clear(t.slots)
		t.epoch++
	}
}

func (t *identityTable) probe(id identity) *identitySlot {
	i := int((uint64(id.address) + uint64(id.length)<<40) * 0x9E3779B97F4A7C15 >> (t.shift & 63))
	for ; ; i = (i + 1) & (len(t.slots) - 1) {
		if s := &t.slots[i]; s.epoch != t.epoch || s.identity == id {
			return s
		}
	}
}

// get returns the number of id, or unnumbered.
func (t *identityTable) get(id identity) int32 {
	if t.used > 0 {
		if s := t.probe(id); s.epoch == t.epoch {
			return s.number
		}
	}
	return unnumbered
}

// at returns where the number of id is kept, until the next call.
func (t *identityTable) at(id identity) *int32 {
	if 2*t.used >= len(t.slots) {
		t.grow()
	}
	s := t.probe(id)
	if s.epoch != t.epoch {
		*s = identitySlot{id, t.epoch, unnumbered}
		t.used++
	}
	return &s.number
}

func (t *identityTable) grow() {
	old := t.slots
	t.slots = make([]identitySlot, max(8, 2*len(old)))
	t.shift = bits.LeadingZeros64(uint64(len(t.slots) - 1))
	for _, s := range old {
		if s.epoch == t.epoch {
			*t.probe(s.identity) = s
		}
	}
}
