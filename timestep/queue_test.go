package timestep

import (
	"cmp"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestAnEventKeepsItsOwnTime(t *testing.T) {
	for _, hz := range []string{"1", "30", "60"} {
		var q Queue[string]
		q.Push(5*time.Millisecond, "jump")
		var got []time.Duration
		for at := range q.Due(MustRate(hz).Boundary(1), 10) {
			got = append(got, at)
		}
		want(t, hz+" Hz", slices.Equal(got, []time.Duration{5 * time.Millisecond}), true)
	}
}

func TestABudgetDefersWithoutLossOrReordering(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		times := rapid.SliceOf(rapid.IntRange(0, 9)).Draw(t, "times")
		budget := rapid.IntRange(1, 4).Draw(t, "budget")
		var q Queue[int]
		var pushed, got []int
		for i, at := range times {
			q.Push(time.Duration(at), i)
			pushed = append(pushed, i)
		}
		kept := q.Clone()
		for now := time.Duration(0); q.Len() > 0; now++ {
			before := len(got)
			for at, i := range q.Due(now, budget) {
				if got = append(got, i); at > now || at != time.Duration(times[i]) {
					t.Fatalf("event %d came at %d, stamped %d", i, now, at)
				}
			}
			if next, ok := q.Next(); len(got)-before > budget || len(got)-before < budget && ok && next <= now {
				t.Fatalf("a budget of %d released %d", budget, len(got)-before)
			}
		}
		slices.SortStableFunc(pushed, func(a, b int) int { return cmp.Compare(times[a], times[b]) })
		var fromClone []int
		for _, i := range kept.Due(9, math.MaxInt) {
			fromClone = append(fromClone, i)
		}
		if !slices.Equal(got, pushed) || !slices.Equal(fromClone, pushed) {
			t.Fatalf("got %v and, from a clone, %v; want %v", got, fromClone, pushed)
		}
	})
}

func TestAnEventPushedWhileReleasingTakesItsTurn(t *testing.T) {
	var q Queue[string]
	q.Push(1, "a")
	q.Push(3, "c")
	got := ""
	for _, e := range q.Due(5, 10) {
		if got += e; e == "a" {
			q.Push(2, "b")
		}
	}
	want(t, "order", got, "abc")
}
