package timestep

import (
	"math"
	"math/bits"
)

// mulAddDiv returns the floor and the remainder of (a·b + c) / d, for b ≥ 0 and d > 0. The
// product has 128 bits; a quotient that does not fit in 64 saturates, with no remainder.
func mulAddDiv(a, b, c, d int64) (quo, rem int64) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	if a < 0 {
		hi -= uint64(b)
	}
	lo, carry := bits.Add64(lo, uint64(c), 0)
	hi += carry + uint64(c>>63)

	// floor(x/d) = ^(^x / d) for x < 0, which leaves one unsigned division.
	negative := int64(hi) < 0
	if negative {
		hi, lo = ^hi, ^lo
	}
	quo, rem = math.MaxInt64, -1
	if hi < uint64(d) {
		if q, r := bits.Div64(hi, lo, uint64(d)); q <= math.MaxInt64 {
			quo, rem = int64(q), int64(r)
		}
	}
	switch {
	case negative && rem >= 0:
		return ^quo, d - 1 - rem
	case negative:
		return math.MinInt64, 0
	}
	return quo, max(rem, 0)
}

// gcd is for a, b ≥ 0.
func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
