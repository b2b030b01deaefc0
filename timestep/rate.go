package timestep

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// Rate is an exact number of ticks a second. Equal rates compare equal with ==. The zero Rate
// means no ticks.
type Rate struct {
	// One step lasts nanos/per nanoseconds, in lowest terms.
	nanos, per int64
}

// NewRate returns the rate of so many ticks in so many seconds: NewRate(60, 1), or
// NewRate(60000, 1001). Both must be positive, and a step at least a nanosecond.
func NewRate(ticks, seconds int64) (Rate, error) {
	text := fmt.Sprintf("%d/%d", ticks, seconds)
	if ticks <= 0 || seconds <= 0 {
		return Rate{}, fmt.Errorf("rate %s needs a positive count of ticks and of seconds", text)
	}
	return rateOf(text, big.NewRat(ticks, seconds))
}

// ParseRate reads ticks a second (10, 59.94, 60000/1001, 60Hz) or the length of a step (16ms).
// A decimal means what it says: 59.94 is 2997/50, not 60000/1001.
func ParseRate(text string) (Rate, error) {
	const forms = "write ticks a second (60, 59.94, 60000/1001) or a step (16ms)"
	s := strings.ToLower(strings.TrimSpace(text))
	if len(s) > longestText {
		return Rate{}, fmt.Errorf("%.20q... is too long; %s", text, forms)
	}
	if strings.HasPrefix(s, "-") {
		return Rate{}, fmt.Errorf("%q is negative; %s", text, forms)
	}
	top, bottom, fraction := strings.Cut(strings.TrimSuffix(s, "hz"), "/")
	if !fraction {
		bottom = "1"
	}
	ticks, seconds := decimal(strings.TrimSpace(top)), decimal(strings.TrimSpace(bottom))
	if ticks == nil || seconds == nil {
		step, err := parseNanos(text, Rate{})
		if err != nil {
			return Rate{}, fmt.Errorf("%q is not a rate; %s", text, forms)
		}
		ticks, seconds = big.NewRat(int64(time.Second), 1), step
	}
	if ticks.Sign() == 0 || seconds.Sign() == 0 {
		return Rate{}, fmt.Errorf("%q must be more than zero; %s", text, forms)
	}
	return rateOf(strconv.Quote(text), ticks.Quo(ticks, seconds))
}

// MustRate is ParseRate for a constant text. It panics on an error.
func MustRate(text string) Rate {
	r, err := ParseRate(text)
	if err != nil {
		panic("timestep: " + err.Error())
	}
	return r
}

func rateOf(text string, hz *big.Rat) (Rate, error) {
	step := new(big.Rat).Quo(big.NewRat(int64(time.Second), 1), hz)
	if step.Num().Cmp(step.Denom()) < 0 {
		return Rate{}, fmt.Errorf("%s is more than one tick a nanosecond; use a lower rate", text)
	}
	if !step.Num().IsInt64() {
		return Rate{}, fmt.Errorf("%s has too many digits to be kept exactly; write a shorter fraction, such as 60000/1001", text)
	}
	return Rate{step.Num().Int64(), step.Denom().Int64()}, nil
}

// IsZero reports whether r is the Rate of a world with no ticks.
func (r Rate) IsZero() bool { return r.per == 0 }

// String returns ticks a second in lowest terms, such as "10" or "60000/1001", which ParseRate
// reads back. The zero Rate is "0".
func (r Rate) String() string {
	if r.IsZero() {
		return "0"
	}
	hz := big.NewRat(r.per, r.nanos)
	return hz.Mul(hz, big.NewRat(int64(time.Second), 1)).RatString()
}

// MarshalText returns r.String().
func (r Rate) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads what ParseRate does, and "0" as the zero Rate.
func (r *Rate) UnmarshalText(text []byte) error {
	if string(text) == "0" {
		*r = Rate{}
		return nil
	}
	parsed, err := ParseRate(string(text))
	if err == nil {
		*r = parsed
	}
	return err
}

// Hz returns ticks a second, rounded to a float.
func (r Rate) Hz() float64 {
	if r.IsZero() {
		return 0
	}
	return float64(r.per) * float64(time.Second) / float64(r.nanos)
}

// Boundary returns floor(n·10⁹/r) nanoseconds, the time at which n steps have passed. It
// saturates at the ends of a Duration, and is 0 for the zero Rate.
func (r Rate) Boundary(n int64) time.Duration {
	if r.IsZero() {
		return 0
	}
	t, _ := mulAddDiv(n, r.nanos, 0, r.per)
	return time.Duration(t)
}

// Ticks returns the greatest n with Boundary(n) ≤ t, or 0 for the zero Rate.
func (r Rate) Ticks(t time.Duration) int64 {
	if r.IsZero() {
		return 0
	}
	n, _ := mulAddDiv(int64(t), r.per, r.per-1, r.nanos)
	return n
}
