package timestep

import (
	"fmt"
	"math/big"
)

// SubClock is a slow clock of major ticks, driven by the minor ticks of a fast one. It never sees
// host time, so the two cannot drift apart. The zero SubClock never ticks.
type SubClock struct{ bank Bank }

// NewSubClock returns a clock that ticks at the major rate when advanced at the minor rate. One
// need not divide the other, but the major rate must not be the faster.
func NewSubClock(major, minor Rate) (SubClock, error) {
	if major.IsZero() || minor.IsZero() {
		return SubClock{}, errNoRate
	}
	share := big.NewRat(minor.nanos, minor.per)
	if share.Mul(share, big.NewRat(major.per, major.nanos)).Cmp(big.NewRat(1, 1)) > 0 {
		return SubClock{}, fmt.Errorf("the major rate %v is faster than the minor rate %v; swap them", major, minor)
	}
	var s SubClock
	err := s.bank.setShare(share)
	return s, err
}

// Advance counts minor ticks, and returns how many major ticks fall on them.
func (s *SubClock) Advance(minor int64) int64 { return s.bank.Advance(minor) }

// Alpha returns how far the newest minor tick is from one major tick to the next.
func (s SubClock) Alpha() Alpha { return s.bank.Banked() }

// MarshalText saves the sub-clock.
func (s SubClock) MarshalText() ([]byte, error) {
	return save("sub-clock", s.bank.num, s.bank.den, s.bank.carry), nil
}

// UnmarshalText restores a saved sub-clock. After an error s is unchanged.
func (s *SubClock) UnmarshalText(text []byte) error { return s.bank.restore(text, "sub-clock") }
