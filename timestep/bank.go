package timestep

import (
	"errors"
	"fmt"
	"math/big"
	"time"
)

// Bank pays out whole units, such as cells or coins, at a pace that need not be whole for each
// tick. It keeps the fraction, so no ground is lost or gained. The zero Bank pays nothing.
type Bank struct {
	// Each tick earns num/den of a unit, and carry/den is not yet paid.
	num, den, carry int64
}

// NewBank returns an empty bank that earns so many units in so much game time, at r ticks a
// second. 1.5 cells a second is NewBank(3, 2*time.Second, r).
func NewBank(units int64, per time.Duration, r Rate) (Bank, error) {
	var b Bank
	err := b.SetPace(units, per, r)
	return b, err
}

// SetPace changes what the bank earns, with the arguments of NewBank. The banked fraction stays,
// rounded down if the new pace cannot express it. After an error b is unchanged.
func (b *Bank) SetPace(units int64, per time.Duration, r Rate) error {
	switch {
	case r.IsZero():
		return errNoRate
	case units < 0 || per <= 0:
		return fmt.Errorf("a bank cannot earn %d units in %v; use 0 units or more, in more than 0s", units, per)
	}
	pace := big.NewRat(units, int64(per))
	return b.setShare(pace.Mul(pace, big.NewRat(r.nanos, r.per)))
}

func (b *Bank) setShare(share *big.Rat) error {
	if !share.Num().IsInt64() || !share.Denom().IsInt64() {
		return errors.New("the pace has too many digits to be kept exactly; use rounder numbers")
	}
	if share.Sign() == 0 {
		b.num = 0 // den stays, so that the fraction outlives a halt
		return nil
	}
	b.carry, _ = mulAddDiv(b.carry, share.Denom().Int64(), 0, max(b.den, 1))
	b.num, b.den = share.Num().Int64(), share.Denom().Int64()
	return nil
}

// Advance earns for so many ticks, and returns the whole units now paid out.
func (b *Bank) Advance(ticks int64) int64 {
	if ticks <= 0 || b.num == 0 {
		return 0
	}
	var units int64
	units, b.carry = mulAddDiv(ticks, b.num, b.carry, b.den)
	return units
}

// Banked returns the fraction of a unit that is earned and not yet paid.
func (b Bank) Banked() Alpha { return Alpha{b.carry, max(b.den, 1)} }

// MarshalText saves the bank.
func (b Bank) MarshalText() ([]byte, error) { return save("bank", b.num, b.den, b.carry), nil }

// UnmarshalText restores a saved bank. After an error b is unchanged.
func (b *Bank) UnmarshalText(text []byte) error { return b.restore(text, "bank") }

func (b *Bank) restore(text []byte, kind string) error {
	var n Bank
	ok := restore(text, kind, &n.num, &n.den, &n.carry)
	if !ok || n != (Bank{}) && (n.num < 0 || n.carry < 0 || n.carry >= n.den) {
		return notSaved(text, kind)
	}
	*b = n
	return nil
}
