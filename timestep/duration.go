package timestep

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	// longestText bounds the big-number work that a text can ask for.
	longestText = 200
	day         = 24 * time.Hour
	unitList    = "units: d h m s ms us ns, t for ticks"
)

var (
	units = map[string]time.Duration{
		"d": day, "h": time.Hour, "m": time.Minute, "s": time.Second, "ms": time.Millisecond,
		"us": time.Microsecond, "µs": time.Microsecond, "μs": time.Microsecond, "ns": time.Nanosecond,
	}
	decimalPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)$`)
	termPattern    = regexp.MustCompile(`^([\d.,]+)\s*(\pL*)\s*`)
)

// ParseDuration reads one or more terms, each a decimal number and a unit: d h m s ms us ns, or t
// for one tick of r (1h15m5s30t, 1.5s, 455ms). The sum is exact and is rounded down once, so "7t"
// is r.Boundary(7). A number with no unit is an error, and so is a negative one.
func ParseDuration(text string, r Rate) (time.Duration, error) {
	nanos, err := parseNanos(text, r)
	if err != nil {
		return 0, err
	}
	return time.Duration(floor(nanos)), nil
}

// ParseTicks reads a duration as a count of ticks. One that does not end on a boundary is refused,
// with the two nearest that do.
func ParseTicks(text string, r Rate) (int64, error) {
	if r.IsZero() {
		return 0, fmt.Errorf("%q cannot be counted in ticks, since there is no tick rate", text)
	}
	d, err := ParseDuration(text, r)
	if err != nil {
		return 0, err
	}
	n := r.Ticks(d)
	if r.Boundary(n) != d {
		return 0, fmt.Errorf("%q is not a whole number of ticks at %s a second; the nearest are %dt (%s) and %dt (%s)",
			text, r, n, FormatDuration(r.Boundary(n)), n+1, FormatDuration(r.Boundary(n+1)))
	}
	return n, nil
}

// FormatDuration writes d exactly, in ASCII: 0s, 400ms, 1.5s, 16.666666ms, 1h15m5.5s, 49d.
// ParseDuration reads it back, unless it is negative.
func FormatDuration(d time.Duration) string {
	if d > -time.Minute && d < time.Minute {
		return strings.Replace(d.String(), "µ", "u", 1)
	}
	text, sign := "", time.Duration(1)
	if d < 0 {
		text, sign = "-", -1
	}
	for _, unit := range []string{"d", "h", "m"} {
		if n := d / units[unit] * sign; n > 0 {
			text += strconv.FormatInt(int64(n), 10) + unit
		}
		d %= units[unit]
	}
	if d != 0 {
		text += FormatDuration(d * sign)
	}
	return text
}

// parseNanos returns the exact sum of text's terms, whose floor fits in a Duration.
func parseNanos(text string, r Rate) (*big.Rat, error) {
	s := strings.ToLower(strings.Join(strings.Fields(text), " "))
	switch {
	case len(s) > longestText:
		return nil, fmt.Errorf("%.20q... is too long for a duration; write one such as 1.5s", text)
	case strings.HasPrefix(s, "-"):
		return nil, fmt.Errorf("%q is negative; write a duration of 0s or more", text)
	}
	sum := new(big.Rat)
	for at := 0; at == 0 || at < len(s); {
		m := termPattern.FindStringSubmatch(s[at:])
		if m == nil {
			return nil, notDuration(text)
		}
		t := term{text: text, before: s[:at], number: m[1], unit: m[2], after: s[at+len(m[0]):]}
		nanos, err := t.nanos(r)
		if err != nil {
			return nil, err
		}
		sum.Add(sum, nanos)
		at += len(m[0])
	}
	if !new(big.Int).Quo(sum.Num(), sum.Denom()).IsInt64() {
		return nil, fmt.Errorf("%q is too long; a duration holds at most 292 years", text)
	}
	return sum, nil
}

func notDuration(text string) error {
	return fmt.Errorf("%q is not a duration; write one such as 1.5s, 455ms or 1m30s (%s)", text, unitList)
}

// term is one number and its unit, with what surrounds it so that an error can respell the whole.
type term struct{ text, before, number, unit, after string }

func (t term) nanos(r Rate) (*big.Rat, error) {
	n := decimal(t.number)
	size, known := units[t.unit]
	switch {
	case strings.Contains(t.number, ","):
		return nil, fmt.Errorf("%q has a comma; write decimals with a point and thousands with nothing, as in 1.5s or 1500ms", t.text)
	case n == nil, t.unit == "" && t.after != "":
		return nil, notDuration(t.text)
	case t.unit == "":
		return nil, fmt.Errorf("%q has no unit; write %s, %s or %s (%s)", t.text, t.with("s"), t.with("ms"), t.with("t"), unitList)
	case t.unit == "t" && r.IsZero():
		return nil, fmt.Errorf("%q counts ticks, but there is no tick rate; write it in s or ms", t.text)
	case t.unit == "t":
		return n.Mul(n, big.NewRat(r.nanos, r.per)), nil
	case !known:
		if near := nearestUnit(t.unit); near != "" {
			return nil, fmt.Errorf("%q has the unknown unit %q; did you mean %s? (%s)", t.text, t.unit, t.with(near), unitList)
		}
		return nil, fmt.Errorf("%q has the unknown unit %q (%s)", t.text, t.unit, unitList)
	}
	if !n.Mul(n, big.NewRat(int64(size), 1)).IsInt() {
		return nil, fmt.Errorf("%q is finer than a nanosecond; write fewer decimals", t.text)
	}
	return n, nil
}

func (t term) with(unit string) string { return t.before + t.number + unit + t.after }

// nearestUnit goes by how a word starts, since units are too short for an edit distance to tell.
func nearestUnit(word string) string {
	for _, p := range [][2]string{
		{"mil", "ms"}, {"ms", "ms"}, {"sm", "ms"}, {"mic", "us"}, {"u", "us"}, {"n", "ns"}, {"mo", ""}, {"m", "m"},
		{"st", "t"}, {"s", "s"}, {"h", "h"}, {"d", "d"}, {"t", "t"},
	} {
		if strings.HasPrefix(word, p[0]) && word != "hz" {
			return p[1]
		}
	}
	return ""
}

// decimal returns the value of plain digits with an optional point, or nil.
func decimal(s string) *big.Rat {
	if !decimalPattern.MatchString(s) {
		return nil
	}
	n, _ := new(big.Rat).SetString(s)
	return n
}

func floor(n *big.Rat) int64 { return new(big.Int).Quo(n.Num(), n.Denom()).Int64() }
