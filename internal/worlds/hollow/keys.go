package hollow

import (
	"strings"

	"github.com/replay/replay/world"
)

var arrows = map[string]Direction{"down": Down, "up": Up, "left": Left, "right": Right}

// keys is what the ticks know of the arrow keys.
type keys struct {
	held Directions
	// last is the key that went down most recently.
	last Direction
	// pressed says that it did so on this tick, so that a tap counts even if it is already over.
	pressed bool
}

// take reads an input such as "key right down", and ignores any other kind.
func (k *keys) take(in world.Input) {
	if !strings.EqualFold(in.Name, "key") || len(in.Args) != 2 {
		return
	}
	d, ok := arrows[strings.ToLower(in.Args[0])]
	switch {
	case ok && strings.EqualFold(in.Args[1], "down"):
		k.held, k.last, k.pressed = k.held|d.Set(), d, true
	case ok && strings.EqualFold(in.Args[1], "up"):
		k.held &^= d.Set()
	}
}

func (k *keys) forgetPress() { k.pressed = false }

// direction returns where the keys steer, or Stay if they do not.
func (k *keys) direction() Direction {
	if k.pressed || k.held.Has(k.last) {
		return k.last
	}
	return k.held.pick(0)
}
