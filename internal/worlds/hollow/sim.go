package hollow

import (
	"image"
	"strconv"

	"github.com/replay/replay/world"
)

const (
	// SpawnTick is the tick on which the newcomer joins.
	SpawnTick = 8

	firstGateTick = 4
	gatePeriod    = 20
)

// Rules are the choices that a simulation is made with.
type Rules struct {
	Walkers  int
	Newcomer bool
	Gate     bool
	// Alarm is the tick that reports the event "alarm", or 0 for none.
	Alarm int
	// Warmup is how many ticks run before tick 1.
	Warmup int
}

type walker struct {
	id     int
	x, y   int // in pixels
	facing Direction
	// moving says that the newest tick walked it, and jumped that the gate carried it.
	moving, jumped bool
}

func (w walker) cell() Cell {
	return Cell{(w.x + CellSize/2) / CellSize, (w.y + CellSize/2) / CellSize}
}

// Sim is the Hollow's simulation. It knows nothing of clocks, frames or pictures. Step runs a whole
// tick; its parts are exported so that other loops can be built from them.
type Sim struct {
	// tick is the newest tick. It is negative during a warm-up, so that play starts at 0.
	tick    int
	rng     generator
	walkers []walker
	keys    keys

	// The seed and the params fix these, so there is no need to hash them on every tick.
	rules  Rules   `replay:"-"`
	valley *valley `replay:"-"`
}

// NewSim returns a valley with its first walkers, numbered from 1.
func NewSim(seed int64, rules Rules) *Sim {
	s := &Sim{rules: rules, valley: valleyFor(seed)}
	s.tick, s.rng = -rules.Warmup, newGenerator(seed, 3)
	s.walkers = make([]walker, 0, rules.Walkers+1)
	for len(s.walkers) < rules.Walkers {
		if c := (Cell{s.rng.below(Columns), s.rng.below(Rows)}); s.Free(c) {
			s.add(len(s.walkers)+1, c)
		}
	}
	return s
}

// Copy makes dst a snapshot of src, reusing its memory.
func Copy(dst, src *Sim) {
	walkers := append(dst.walkers[:0], src.walkers...)
	*dst = *src
	dst.walkers = walkers
}

// Step runs one tick.
func (s *Sim) Step(t world.Tick) {
	s.Begin(t.Inputs)
	s.WalkAll()
	if s.NewcomerDue() {
		s.Spawn(len(s.walkers)+1, t.Event)
	}
	s.End(t.Event)
}

// Begin starts a tick, with the inputs that reach it.
func (s *Sim) Begin(inputs []world.Input) {
	s.tick++
	for _, in := range inputs {
		s.keys.take(in)
	}
	for i := range s.walkers {
		s.walkers[i].moving, s.walkers[i].jumped = false, false
	}
}

// WalkAll moves the walkers in the order that they joined, which settles who wins a cell.
func (s *Sim) WalkAll() {
	for i := range s.walkers {
		s.Walk(i, s.Choose(i, s.Exits(i), s.Roll()))
	}
}

// NewcomerDue reports whether the newcomer joins on this tick.
func (s *Sim) NewcomerDue() bool { return s.rules.Newcomer && s.tick == SpawnTick }

// Spawn puts a new walker on the doorstep.
func (s *Sim) Spawn(id int, event func(string)) {
	s.add(id, doorstep)
	event("spawn " + strconv.Itoa(id))
}

// End finishes a tick.
func (s *Sim) End(event func(string)) {
	s.keys.forgetPress()
	if s.rules.Gate && s.tick%gatePeriod == firstGateTick {
		s.openGate(event)
	}
	if s.rules.Alarm > 0 && s.tick == s.rules.Alarm {
		event("alarm")
	}
}

func (s *Sim) add(id int, c Cell) {
	s.walkers = append(s.walkers, walker{id: id, x: c.Pixel().X, y: c.Pixel().Y})
}

// openGate carries one walker to the farther ring. Nobody walks onto a ring, so it is free.
func (s *Sim) openGate(event func(string)) {
	i := min(1, s.rules.Walkers-1)
	w, ring := &s.walkers[i], rings[0]
	if w.cell().distance(rings[1]) > w.cell().distance(ring) {
		ring = rings[1]
	}
	s.Place(i, ring.Pixel())
	w.moving, w.jumped = false, true
	event("gate " + strconv.Itoa(w.id))
}

// Tick returns the number of the newest tick.
func (s *Sim) Tick() int { return s.tick }

// Walkers returns how many walkers there are. Methods name one by its index.
func (s *Sim) Walkers() int { return len(s.walkers) }

// Cell returns the cell nearest to walker i.
func (s *Sim) Cell(i int) Cell { return s.walkers[i].cell() }

// Position returns where walker i is, in pixels.
func (s *Sim) Position(i int) image.Point { return image.Pt(s.walkers[i].x, s.walkers[i].y) }

// Place puts walker i at a position, in pixels.
func (s *Sim) Place(i int, at image.Point) { s.walkers[i].x, s.walkers[i].y = at.X, at.Y }

// Number gives walker i another number.
func (s *Sim) Number(i, id int) { s.walkers[i].id = id }

// Roll takes a number from the simulation's generator.
func (s *Sim) Roll() uint32 { return s.rng.next() }
