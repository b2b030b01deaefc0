package timestep

import "math"

// Alpha is how far a picture is from the previous tick to the newest: Num/Den, from 0 to 1. It is
// a fraction so that whole pixels round alike on every machine. With Den 0 it counts as 1.
type Alpha struct{ Num, Den int64 }

// Float returns a as a float, exactly 0 or 1 at the ends.
func (a Alpha) Float() float64 {
	a = a.clamped()
	return float64(a.Num) / float64(a.Den)
}

// Int returns from + round((to − from)·a), halves away from zero. Rounding the displacement, not
// the sum, makes a move look the same in both directions and at every place.
func (a Alpha) Int(from, to int) int {
	a = a.clamped()
	distance := int64(to) - int64(from)
	moved, rem := mulAddDiv(max(distance, -distance), a.Num, 0, a.Den)
	if rem >= a.Den-rem {
		moved++
	}
	if distance < 0 {
		moved = -moved
	}
	return int(int64(from) + moved)
}

// Lerp blends two floats. Both ends are exact, and the result never leaves the segment.
func (a Alpha) Lerp(from, to float64) float64 {
	switch f := a.Float(); {
	case f == 0:
		return from
	case f == 1 || from == to:
		return to
	default:
		return min(max(from+float64((to-from)*f), min(from, to)), max(from, to))
	}
}

// Angle blends two angles in radians the short way round. Both ends are exact.
func (a Alpha) Angle(from, to float64) float64 {
	if a.Float() == 1 {
		return to
	}
	return a.Lerp(from, from+shortTurn(from, to))
}

// Snap returns 1 if jumped, and otherwise a. Blend with it so that a teleport does not slide.
func (a Alpha) Snap(jumped bool) Alpha {
	if jumped {
		return Alpha{1, 1}
	}
	return a
}

func (a Alpha) clamped() Alpha {
	if a.Den <= 0 {
		return Alpha{1, 1}
	}
	return Alpha{min(max(a.Num, 0), a.Den), a.Den}
}

func shortTurn(from, to float64) float64 { return math.Remainder(to-from, 2*math.Pi) }
