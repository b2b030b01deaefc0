package timestep

import (
	"errors"
	"fmt"
	"math"
	"time"
)

var errNoRate = errors.New("the rate is zero; make one with NewRate, ParseRate or MustRate")

// Clock turns host time into whole ticks, and banks the rest. Any split of an interval buys the
// same ticks. The zero Clock buys none.
type Clock struct {
	rate Rate
	game time.Duration
	// Game time runs at num/den of host time, and carry/den of a nanosecond is not yet in game.
	num, den, carry int64
	reading         time.Duration
	primed          bool
}

// NewClock returns a clock at game time 0 and speed 1. The zero Rate is an error.
func NewClock(r Rate) (Clock, error) {
	if r.IsZero() {
		return Clock{}, errNoRate
	}
	return Clock{rate: r, num: 1, den: 1}, nil
}

// Advance adds elapsed host time and returns how many ticks it bought. No time, or negative time,
// buys nothing.
func (c *Clock) Advance(elapsed time.Duration) int64 {
	if elapsed <= 0 || c.num == 0 {
		return 0
	}
	before := c.Ticks()
	var gained int64
	gained, c.carry = mulAddDiv(int64(elapsed), c.num, c.carry, c.den)
	c.game += min(time.Duration(gained), math.MaxInt64-c.game)
	return c.Ticks() - before
}

// AdvanceTo is Advance by the time since the last reading of the host clock. The first reading
// only primes the clock, and so does one that goes back.
func (c *Clock) AdvanceTo(reading time.Duration) int64 {
	last, primed := c.reading, c.primed
	c.reading, c.primed = reading, true
	if !primed || reading < last {
		return 0
	}
	return c.Advance(reading - last)
}

// SetSpeed makes game time run at num/den of host time: (1, 3) is slow motion and (0, 1) pauses.
// What is banked stays banked. A negative speed is an error, and changes nothing.
func (c *Clock) SetSpeed(num, den int64) error {
	if num < 0 || den <= 0 {
		return fmt.Errorf("speed %d/%d is not valid; use a fraction of 0 or more, such as 1/2, or 0/1 to pause", num, den)
	}
	if c.rate.IsZero() {
		return errNoRate
	}
	if num == 0 {
		c.num = 0 // den stays, so that the carry outlives the pause
		return nil
	}
	g := gcd(num, den)
	c.carry, _ = mulAddDiv(c.carry, den/g, 0, c.den)
	c.num, c.den = num/g, den/g
	return nil
}

// Speed returns the speed in lowest terms.
func (c Clock) Speed() (num, den int64) {
	if c.num == 0 {
		return 0, 1
	}
	return c.num, c.den
}

// Rate returns the clock's tick rate.
func (c Clock) Rate() Rate { return c.rate }

// Time returns the game time that has passed.
func (c Clock) Time() time.Duration { return c.game }

// Ticks returns how many ticks have been bought in all.
func (c Clock) Ticks() int64 { return c.rate.Ticks(c.game) }

// Alpha returns the game time banked towards the next tick (Num), out of that tick's length (Den).
// It is exactly 0 on a boundary, and never 1.
func (c Clock) Alpha() Alpha {
	n := c.Ticks()
	start := c.rate.Boundary(n)
	return Alpha{int64(c.game - start), max(1, int64(c.rate.Boundary(n+1)-start))}
}

// Until returns the least host time that takes the clock to a game time, such as
// c.Rate().Boundary(c.Ticks()+1). It is 0 for one that has passed, and false for one that a paused
// clock will not reach.
func (c Clock) Until(game time.Duration) (time.Duration, bool) {
	if game <= c.game {
		return 0, true
	}
	if c.num == 0 {
		return 0, false
	}
	wait, _ := mulAddDiv(int64(game-c.game), c.den, c.num-1-c.carry, c.num)
	return time.Duration(wait), true
}

// MarshalText saves the clock, its speed and last reading included.
func (c Clock) MarshalText() ([]byte, error) {
	var primed int64
	if c.primed {
		primed = 1
	}
	return save("clock", c.rate.nanos, c.rate.per, int64(c.game), c.num, c.den, c.carry, int64(c.reading), primed), nil
}

// UnmarshalText restores a saved clock. After an error c is unchanged.
func (c *Clock) UnmarshalText(text []byte) error {
	var n Clock
	var primed int64
	ok := restore(text, "clock", &n.rate.nanos, &n.rate.per, (*int64)(&n.game), &n.num, &n.den, &n.carry, (*int64)(&n.reading), &primed)
	n.primed = primed != 0
	running := n.rate.per > 0 && n.rate.nanos >= n.rate.per && gcd(n.rate.nanos, n.rate.per) == 1 &&
		n.game >= 0 && n.num >= 0 && n.carry >= 0 && n.carry < n.den
	if !ok || !running && n != (Clock{reading: n.reading, primed: n.primed}) {
		return notSaved(text, "clock")
	}
	*c = n
	return nil
}
