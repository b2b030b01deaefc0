package spring

import (
	"encoding/binary"
	"fmt"

	"github.com/replay/replay/world"
)

const stiffness = 10

type state struct {
	x, v           float64
	mover, heading float64
}

func start() *state { return &state{x: 1, heading: 1} }

// swing is one step of semi-implicit Euler. The conversions forbid fused multiply-adds, which
// would round differently on arm64.
func (s *state) swing(dt float64) {
	s.v += float64(float64(-stiffness*s.x) * dt)
	s.x += float64(s.v * dt)
}

// turns reports whether in is "turn" or the press of any key.
func turns(in world.Input) bool {
	return in.Name == "turn" || in.Name == "key" && len(in.Args) > 0 && in.Args[len(in.Args)-1] != "up"
}

// save is binary because a long step makes the spring blow up, and JSON has no infinity.
func (s *state) save() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, [4]float64{s.x, s.v, s.mover, s.heading})
}

func (s *state) load(data []byte) error {
	var f [4]float64
	if n, err := binary.Decode(data, binary.LittleEndian, &f); err != nil || n != len(data) {
		return fmt.Errorf("a saved spring has %d bytes, not %d", binary.Size(f), len(data))
	}
	*s = state{x: f[0], v: f[1], mover: f[2], heading: f[3]}
	return nil
}
