package hollow

import (
	"encoding/json"
	"errors"
	"fmt"
)

// saved is the state as a save holds it. The valley and the rules come from the seed and params.
type saved struct {
	Tick    int
	RNG     generator
	Walkers []savedWalker
	Held    Directions
	Last    Direction
}

type savedWalker struct {
	ID, X, Y       int
	Facing         Direction
	Moving, Jumped bool
}

// MarshalJSON saves the simulation, between two ticks.
func (s *Sim) MarshalJSON() ([]byte, error) {
	out := saved{Tick: s.tick, RNG: s.rng, Held: s.keys.held, Last: s.keys.last}
	for _, w := range s.walkers {
		out.Walkers = append(out.Walkers, savedWalker{w.id, w.x, w.y, w.facing, w.moving, w.jumped})
	}
	return json.Marshal(out)
}

// UnmarshalJSON loads a save into a simulation of the same seed and rules. A bad save changes nothing.
func (s *Sim) UnmarshalJSON(data []byte) error {
	var in saved
	if err := json.Unmarshal(data, &in); err != nil {
		return fmt.Errorf("not a save of the Hollow: %w", err)
	}
	if n := len(in.Walkers); n < s.rules.Walkers || n > s.rules.Walkers+1 {
		return fmt.Errorf("the save has %d walkers, but this world starts with %d", n, s.rules.Walkers)
	}
	if in.Last >= Stay || in.Held >= Stay.Set() {
		return errors.New("the save holds down a key that is no arrow")
	}
	var walkers []walker
	for _, from := range in.Walkers {
		w := walker{from.ID, from.X, from.Y, from.Facing, from.Moving, from.Jumped}
		if !w.cell().inside() || w.facing >= Stay {
			return fmt.Errorf("walker %d of the save is outside the valley or faces no way", w.id)
		}
		walkers = append(walkers, w)
	}
	s.tick, s.rng, s.walkers, s.keys = in.Tick, in.RNG, walkers, keys{held: in.Held, last: in.Last}
	return nil
}
