package timestep

import (
	"math"
	"math/big"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func anyRate(t *rapid.T) Rate {
	return must(NewRate(rapid.Int64Range(1, 100_000).Draw(t, "ticks"), rapid.Int64Range(1, 1001).Draw(t, "seconds")))
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}

func TestMulAddDivAgreesWithBigIntegers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := rapid.Int64().Draw(t, "a"), rapid.Int64Min(0).Draw(t, "b")
		c, d := rapid.Int64().Draw(t, "c"), rapid.Int64Min(1).Draw(t, "d")
		x := new(big.Int).Mul(big.NewInt(a), big.NewInt(b))
		q, r := x.DivMod(x.Add(x, big.NewInt(c)), big.NewInt(d), new(big.Int))
		wantQ, wantR := q.Int64(), r.Int64()
		if !q.IsInt64() {
			wantQ, wantR = math.MaxInt64, 0
			if q.Sign() < 0 {
				wantQ = math.MinInt64
			}
		}
		if q, r := mulAddDiv(a, b, c, d); q != wantQ || r != wantR {
			t.Fatalf("got %d rem %d, want %d rem %d", q, r, wantQ, wantR)
		}
	})
}

func TestParseRate(t *testing.T) {
	for text, want := range map[string]string{
		"10": "10", "010": "10", " 60 Hz ": "60", "120/2": "60", "59.94": "2997/50", "60000 / 1001": "60000/1001",
		"16ms": "125/2", "10MS": "100", "2s": "1/2", "1ns": "1000000000", "0.5": "1/2",
	} {
		if r, err := ParseRate(text); err != nil || r.String() != want || r != MustRate(want) {
			t.Errorf("ParseRate(%q) = %v, %v; want %s", text, r, err, want)
		}
	}
	for text, want := range map[string]string{
		"0": "more than zero", "0ms": "more than zero", "1/0": "more than zero", "-60": "negative", "-1ms": "negative",
		"": "not a rate", "fast": "not a rate", "1e3": "not a rate", "3t": "not a rate", "59,94": "not a rate",
		"2000000000": "nanosecond", "59.940059940059940059941": "too many digits",
	} {
		_, err := ParseRate(text)
		wantError(t, err, want)
	}
}

func TestBoundaries(t *testing.T) {
	const year = 365 * day
	sixty, ntsc := MustRate("60"), MustRate("60000/1001")
	for _, c := range []struct{ got, want time.Duration }{
		{sixty.Boundary(1), 16_666_666},
		{sixty.Boundary(2), 33_333_333},
		{sixty.Boundary(-1), -16_666_667},
		{sixty.Boundary(60 * 86400 * 365), year},
		{ntsc.Boundary(60000 * 100_000), 1001 * 100_000 * time.Second},
		{sixty.Boundary(math.MaxInt64), math.MaxInt64},
		{Rate{}.Boundary(5), 0},
	} {
		if c.got != c.want {
			t.Errorf("got %d, want %d", c.got, c.want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		r, at := anyRate(t), time.Duration(rapid.Int64Range(-int64(year), 100*int64(year)).Draw(t, "at"))
		if n := r.Ticks(at); r.Boundary(n) > at || r.Boundary(n+1) <= at || r.Ticks(r.Boundary(n)) != n || r.Ticks(r.Boundary(n)-1) != n-1 {
			t.Fatalf("Ticks(%d) = %d at %v", at, n, r)
		}
	})
}

func FuzzParseRate(f *testing.F) {
	for _, seed := range []string{"60", "59.94", "60000/1001", "16ms", "1/0", ".", "106751d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := ParseRate(text)
		if err != nil {
			return
		}
		if back, err := ParseRate(r.String()); err != nil || back != r || r.Boundary(1) < 1 {
			t.Fatalf("%q is %v, which reads back as %v, %v", text, r, back, err)
		}
	})
}
