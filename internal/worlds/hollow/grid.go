package hollow

import (
	"image"
	"math/bits"
)

// The valley is Columns by Rows cells, each CellSize pixels square.
const (
	Columns  = 12
	Rows     = 8
	CellSize = 16
)

// Cell is a column and a row.
type Cell struct{ X, Y int }

// Next returns the cell that lies in direction d.
func (c Cell) Next(d Direction) Cell { return Cell{c.X + offsets[d].X, c.Y + offsets[d].Y} }

// Pixel returns the cell's top left corner.
func (c Cell) Pixel() image.Point { return image.Pt(c.X*CellSize, c.Y*CellSize) }

func (c Cell) inside() bool { return c.X >= 0 && c.X < Columns && c.Y >= 0 && c.Y < Rows }

// distance counts the steps to o, as if nothing stood between.
func (c Cell) distance(o Cell) int { return abs(c.X-o.X) + abs(c.Y-o.Y) }

// Direction is a way to face or to step.
type Direction uint8

// The directions. Stay is no step at all.
const (
	Down Direction = iota
	Up
	Left
	Right
	Stay
)

var offsets = [...]Cell{Down: {0, 1}, Up: {0, -1}, Left: {-1, 0}, Right: {1, 0}, Stay: {}}

func (d Direction) opposite() Direction { return d ^ 1 }

// Directions is a set of directions.
type Directions uint8

// Set returns the set that holds only d.
func (d Direction) Set() Directions { return 1 << d }

// Has reports whether d is in the set.
func (s Directions) Has(d Direction) bool { return s&d.Set() != 0 }

func (s Directions) count() int { return bits.OnesCount8(uint8(s)) }

// pick returns the member that roll selects, or Stay if there is none.
func (s Directions) pick(roll uint32) Direction {
	if s == 0 {
		return Stay
	}
	for range roll % uint32(s.count()) {
		s &= s - 1
	}
	return Direction(bits.TrailingZeros8(uint8(s)))
}

func abs(n int) int { return max(n, -n) }
