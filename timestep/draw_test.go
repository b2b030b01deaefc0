package timestep

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestIntRoundsTheDisplacement(t *testing.T) {
	want(t, "96 to 80 at 1/32", Alpha{1, 32}.Int(96, 80), 95)
	want(t, "80 to 96 at 1/32", Alpha{1, 32}.Int(80, 96), 81)
	for sixths, x := range []int{96, 93, 91, 88, 85, 83, 80} {
		want(t, "96 to 80", Alpha{int64(sixths), 6}.Int(96, 80), x)
	}
	want(t, "a teleport", Alpha{1, 32}.Snap(true).Int(0, 160), 160)
	want(t, "no teleport", Alpha{1, 32}.Snap(false).Int(0, 160), 5)
}

func TestBlendsStayOnTheSegment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		den := rapid.Int64Min(1).Draw(t, "den")
		a, start, end := Alpha{rapid.Int64Range(0, den).Draw(t, "num"), den}, Alpha{0, den}, Alpha{den, den}
		i, j := int(rapid.Int32().Draw(t, "i")), int(rapid.Int32().Draw(t, "j"))
		if got := a.Int(i, j); got < min(i, j) || got > max(i, j) || start.Int(i, j) != i || end.Int(i, j) != j {
			t.Fatalf("Int gave %d", got)
		}
		x, y := rapid.Float64().Draw(t, "x"), rapid.Float64().Draw(t, "y")
		if got := a.Lerp(x, y); !(got >= min(x, y) && got <= max(x, y)) || start.Lerp(x, y) != x || end.Lerp(x, y) != y {
			t.Fatalf("Lerp gave %v", got)
		}
	})
}

func TestEase(t *testing.T) {
	near := func(what string, got, want float64) {
		if !(math.Abs(got-want) <= 1e-12) {
			t.Errorf("%s: got %v, want %v", what, got, want)
		}
	}
	near("half a second", Ease(0, 10, 2, time.Second/2), 6.321205588285577)
	want(t, "no time", Ease(3, 10, 2, 0), 3)
	x := 0.0
	for frame := range int64(60) {
		x = Ease(x, 10, 2, sixty.Boundary(frame+1)-sixty.Boundary(frame))
	}
	near("sixty frames", x, Ease(0, 10, 2, time.Second))
	near("an eased angle", EaseAngle(0.1, 2*math.Pi-0.1, 2, time.Hour), -0.1)
	near("a blended angle", Alpha{1, 2}.Angle(0.1, 2*math.Pi-0.1), 0)
	want(t, "an angle's end", Alpha{2, 2}.Angle(0.1, 6), 6)
}
