package timestep

import (
	"fmt"
	"time"
)

// Timer fires once, after a count of ticks, and is then stopped. The zero Timer is stopped. For
// something that repeats without drift, use a Bank.
type Timer struct{ left int64 }

// NewTimer returns a timer that fires on the first tick of r by which d has passed. A negative d
// is an error, and 0 fires on the next tick.
func NewTimer(d time.Duration, r Rate) (Timer, error) {
	switch {
	case r.IsZero():
		return Timer{}, errNoRate
	case d < 0:
		return Timer{}, fmt.Errorf("a timer cannot wait %v; use 0s or more", d)
	}
	return Timer{max(1, r.Ticks(d-1)+1)}, nil
}

// Start sets the timer to fire after so many ticks, at least one, whether or not it was running.
func (t *Timer) Start(ticks int64) { t.left = max(1, ticks) }

// Stop stops the timer without firing it.
func (t *Timer) Stop() { t.left = 0 }

// Advance counts ticks and reports whether the timer fired on one of them. Ticks past that one are
// not carried into the next Start.
func (t *Timer) Advance(ticks int64) bool {
	if ticks <= 0 || t.left == 0 {
		return false
	}
	t.left = max(0, t.left-ticks)
	return t.left == 0
}

// Left returns the ticks until the timer fires, or 0 if it is stopped.
func (t Timer) Left() int64 { return t.left }

// MarshalText saves the timer.
func (t Timer) MarshalText() ([]byte, error) { return save("timer", t.left), nil }

// UnmarshalText restores a saved timer. After an error t is unchanged.
func (t *Timer) UnmarshalText(text []byte) error {
	var left int64
	if !restore(text, "timer", &left) || left < 0 {
		return notSaved(text, "timer")
	}
	t.left = left
	return nil
}
