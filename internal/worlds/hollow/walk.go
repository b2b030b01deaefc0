package hollow

import "slices"

// Free reports whether a walker may step onto c. The doorstep is kept for the newcomer, and the
// rings for the gate.
func (s *Sim) Free(c Cell) bool {
	switch {
	case !s.valley.open(c),
		c == doorstep && s.rules.Newcomer && s.tick <= SpawnTick,
		s.rules.Gate && slices.Contains(rings[:], c):
		return false
	}
	return !slices.ContainsFunc(s.walkers, func(w walker) bool { return w.cell() == c })
}

// Exits returns the directions in which walker i has a free cell.
func (s *Sim) Exits(i int) Directions {
	var exits Directions
	for d := range Stay {
		if s.Free(s.Cell(i).Next(d)) {
			exits |= d.Set()
		}
	}
	return exits
}

// Choose returns the way that walker i takes. The first walker follows the arrow keys. Any other,
// and the first when no key is down, goes straight on half the time and turns back only if it must.
func (s *Sim) Choose(i int, exits Directions, roll uint32) Direction {
	if d := s.keys.direction(); i == 0 && d != Stay {
		return d
	}
	facing := s.walkers[i].facing
	if exits.Has(facing) && roll%2 == 0 {
		return facing
	}
	if onward := exits &^ facing.opposite().Set(); onward != 0 {
		exits = onward
	}
	return exits.pick(roll / 2)
}

// Walk turns walker i to d, and moves it one cell that way if the cell is free.
func (s *Sim) Walk(i int, d Direction) {
	if d == Stay {
		return
	}
	w := &s.walkers[i]
	w.facing = d
	if s.Free(w.cell().Next(d)) {
		s.Place(i, s.Position(i).Add(offsets[d].Pixel()))
		w.moving = true
	}
}
