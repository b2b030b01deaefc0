package timestep

import (
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var sixty = MustRate("60")

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"455ms": 455 * time.Millisecond, "2.05s": 2050 * time.Millisecond, ".5s": time.Second / 2, "0s": 0,
		" 1M 30 S ": 90 * time.Second, "49d": 49 * day, "3µs": 3000, "010s": 10 * time.Second,
		"1t": 16_666_666, "1t1t1t": 50 * time.Millisecond, "0.5t": 8_333_333,
	} {
		if got, err := ParseDuration(text, sixty); got != want || err != nil {
			t.Errorf("ParseDuration(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"2": `"2" has no unit; write 2s, 2ms or 2t (units: d h m s ms us ns, t for ticks)`, "0": "write 0s",
		"1m30": "write 1m30s", "2sec": "did you mean 2s?", "5 millis": "did you mean 5ms?", "1min30s": "did you mean 1m30s?",
		"3ticks": "did you mean 3t?", "2x": "unknown unit", "1,5s": "comma", "-1s": "negative", "0.1ns": "finer",
		"": "not a duration", "s": "not a duration", "1.2.3s": "not a duration", "1 2s": "not a duration",
		"200000d": "292 years", strings.Repeat("9", 1000) + "s": "too long",
	} {
		_, err := ParseDuration(text, sixty)
		wantError(t, err, want)
	}
	_, err := ParseDuration("3t", Rate{})
	wantError(t, err, "no tick rate")
}

func TestParseTicks(t *testing.T) {
	for text, want := range map[string]int64{"1h15m5s30t": 270_330, "1.5s": 90, "2.05s": 123, "16.666666ms": 1, "7t": 7} {
		if got, err := ParseTicks(text, sixty); got != want || err != nil {
			t.Errorf("ParseTicks(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
	_, err := ParseTicks("0.01s", sixty)
	wantError(t, err, "the nearest are 0t (0s) and 1t (16.666666ms)")
	_, err = ParseTicks("1s", Rate{})
	wantError(t, err, "no tick rate")
}

func TestFormatDuration(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "0s", 1500: "1.5us", 400 * time.Millisecond: "400ms", 1500 * time.Millisecond: "1.5s", 49 * day: "49d",
		90 * time.Second: "1m30s", -90 * time.Second: "-1m30s", time.Hour + 1: "1h1ns", math.MinInt64: "-106751d23h47m16.854775808s",
	} {
		if got := FormatDuration(d); got != want {
			t.Errorf("FormatDuration(%d) = %s, want %s", d, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		d := time.Duration(rapid.Int64Min(0).Draw(t, "d"))
		if back, err := ParseDuration(FormatDuration(d), Rate{}); back != d || err != nil {
			t.Fatalf("%s reads back as %d, %v", FormatDuration(d), back, err)
		}
	})
}

func TestFloat32SecondsGrowCoarse(t *testing.T) {
	for uptime, want := range map[time.Duration]time.Duration{time.Hour: 244_140, day: 7_812_500, 365 * day: 2 * time.Second} {
		s := float32(uptime.Seconds())
		if got := time.Duration(float64(math.Nextafter32(s, 2*s)-s) * 1e9); got != want {
			t.Errorf("at %v a float32 steps by %v, want %v", uptime, got, want)
		}
		c := must(NewClock(sixty))
		c.Advance(uptime)
		if c.Advance(1); c.Alpha().Num != 1 {
			t.Errorf("at %v the clock lost a nanosecond", uptime)
		}
	}
}

func FuzzParseDuration(f *testing.F) {
	for _, seed := range []string{"1h15m5s30t", "1.5s", "2", "2 sec", "1,5s", "1.s", "µs", "106751d23h47m16.854775807s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := ParseDuration(text, sixty)
		if err != nil {
			return
		}
		if back, err := ParseDuration(FormatDuration(d), Rate{}); back != d || err != nil {
			t.Fatalf("%q is %d, which reads back as %d, %v", text, d, back, err)
		}
		if n, err := ParseTicks(text, sixty); err == nil && sixty.Boundary(n) != d {
			t.Fatalf("%q is %d, which is not %d ticks", text, d, n)
		}
	})
}
