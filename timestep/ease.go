package timestep

import (
	"math"
	"time"
)

// Ease moves from towards to, closing 1 − e^(−k·dt) of the gap, with k per second. One long frame
// and many short ones agree to within rounding, but not bit for bit, so it is for drawing only.
func Ease(from, to, k float64, dt time.Duration) float64 {
	if dt <= 0 || k <= 0 {
		return from
	}
	return from - float64((to-from)*math.Expm1(-k*dt.Seconds()))
}

// EaseAngle is Ease for angles in radians. It goes the short way round, and does not wrap the result.
func EaseAngle(from, to, k float64, dt time.Duration) float64 {
	return Ease(from, from+shortTurn(from, to), k, dt)
}
