package hollow

import (
	"image"
	"sync"
	"sync/atomic"
)

type terrain uint8

// Walkers can stand on grass, path and bridge.
const (
	grass terrain = iota
	path
	bridge
	water
	oak
	pine
	rock
	cottage
)

var (
	// doorstep is where the newcomer joins.
	doorstep = Cell{10, 1}
	// rings are the two ends of the gate.
	rings = [2]Cell{{1, 1}, {10, 6}}
)

// valley is the map that a seed gives. It never changes, so worlds may share one.
type valley struct {
	seed    int64
	cells   [Rows][Columns]terrain
	picture func() *image.RGBA
}

// lastValley spares the many runs of one scenario from laying out and painting the same valley.
var lastValley atomic.Pointer[valley]

func valleyFor(seed int64) *valley {
	v := lastValley.Load()
	if v == nil || v.seed != seed {
		v = newValley(seed)
		lastValley.Store(v)
	}
	return v
}

func newValley(seed int64) *valley {
	v := &valley{seed: seed}
	v.picture = sync.OnceValue(v.paint)
	g := newGenerator(seed, 1)
	for x := -1; x <= 1; x++ {
		v.set(Cell{doorstep.X + x, 0}, cottage)
	}
	crossing := 3 + g.below(2)
	v.digStream(&g, crossing)
	v.layPath(&g, crossing)
	for _, t := range []terrain{oak, pine, oak, pine, rock, pine, oak, pine, rock, oak, pine, oak, rock, pine} {
		v.plant(&g, t)
	}
	return v
}

func (v *valley) at(c Cell) terrain     { return v.cells[c.Y][c.X] }
func (v *valley) set(c Cell, t terrain) { v.cells[c.Y][c.X] = t }
func (v *valley) open(c Cell) bool      { return c.inside() && v.at(c) <= bridge }

// digStream runs a stream from the top of the valley to a pond at its foot. It is straight at the
// row of the crossing, so that one cell of bridge spans it.
func (v *valley) digStream(g *generator, crossing int) {
	x := 4 + g.below(2)
	bend := 2*g.below(2) - 1
	v.set(Cell{x + bend, 0}, water)
	v.set(Cell{x + bend, crossing - 3}, water)
	v.set(Cell{x + bend, crossing - 2}, water)
	for y := crossing - 2; y < Rows; y++ {
		v.set(Cell{x, y}, water)
	}
	shore := x - g.below(2)
	for y := Rows - 2; y < Rows; y++ {
		for dx := range 2 {
			v.set(Cell{shore + dx, y}, water)
		}
	}
	v.set(Cell{shore + 2, Rows - 1}, water)
}

// layPath leads from the doorstep, over the stream and out of the valley's west side.
func (v *valley) layPath(g *generator, crossing int) {
	c := doorstep
	v.set(c, path)
	lead := func(d Direction, steps int) {
		for range steps {
			c = c.Next(d)
			if v.at(c) == water {
				v.set(c, bridge)
			} else {
				v.set(c, path)
			}
		}
	}
	lead(Down, 1)
	lead(Left, 2)
	lead(Down, crossing-c.Y)
	lead(Left, c.X-2)
	lead(Down, g.below(2)+1)
	lead(Left, c.X)
}

// plant puts t on grass, most often near the valley's rim, where it cuts off no cell. It gives up
// if it finds no such place.
func (v *valley) plant(g *generator, t terrain) {
	for range 32 {
		c := Cell{g.below(Columns), g.below(Rows)}
		fromRim := min(c.X, Columns-1-c.X, c.Y, Rows-1-c.Y)
		if v.at(c) != grass || g.below(1+3*fromRim) != 0 || c.distance(rings[0]) < 2 || c.distance(rings[1]) < 2 {
			continue
		}
		v.set(c, t)
		if v.connected() {
			return
		}
		v.set(c, grass)
	}
}

// connected reports whether every open cell can be reached from the doorstep.
func (v *valley) connected() bool {
	rest := *v
	rest.flood(doorstep)
	for y := range Rows {
		for x := range Columns {
			if rest.open(Cell{x, y}) {
				return false
			}
		}
	}
	return true
}

func (v *valley) flood(c Cell) {
	if v.open(c) {
		v.set(c, water)
		for d := range Stay {
			v.flood(c.Next(d))
		}
	}
}
