package faults

import (
	"encoding/json"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/replay/replay/world"
)

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// Whatever a test below sees is thus the fault's doing.
func TestWithNoFaultTheGameIsTheHollow(t *testing.T) {
	for _, params := range []string{"", "gate=on walkers=9", "blend=off", "rate=60 alarm=1s", "catch_up=cap:8", "input_timing=next-tick"} {
		for _, frames := range [][]time.Duration{reference, slow, late, every(72)} {
			s := script{params: params, frames: frames, inputs: presses, origin: time.Hour, resumeAt: 5}
			same(t, fmt.Sprintf("%q, %d frames", params, len(frames)), s.play(t, "none"), s.play(t, ""))
		}
	}
}

var unrepeatable = []string{"map-order", "global-counter", "wall-clock", "goroutine-order"}

// A fault must not trip a check that comes before its own.
func TestFaultsBreakOnlyWhatTheyShould(t *testing.T) {
	impure := []string{"draw-writes-back", "draw-uses-rng", "draw-reorders-index"}
	offPace := []string{"tick-every-frame", "whole-ms", "dropped-time", "kept-debt", "float32-clock"}
	offInput := slices.Concat(offPace, []string{"lost-input", "doubled-input", "next-tick-input"})
	offState := slices.Concat(offInput, impure, []string{"variable-dt", "force-per-frame", "stale-cache"})
	for _, fault := range Names() {
		if slices.Contains(unrepeatable, fault) {
			continue
		}
		base := script{params: "rate=10 alarm=1s", frames: reference, inputs: presses}
		want := base.play(t, fault)
		for _, frames := range [][]time.Duration{slow, late, every(24)} {
			s := base
			s.frames = frames
			got, name := s.play(t, fault), fmt.Sprintf("%s, %d frames: ", fault, len(frames))
			same(t, name+"repeat", s.play(t, fault), got)
			if s.resumeAt = 7; fault != "unsaved-cache" {
				same(t, name+"resume", s.play(t, fault), got)
			}
			if s.resumeAt, s.undrawn = 0, true; !slices.Contains(impure, fault) {
				same(t, name+"purity", s.play(t, fault).States, got.States)
			}
			if !slices.Contains(offPace, fault) {
				same(t, name+"pacing", firstOffPace(s, got), -1)
			}
			if !slices.Contains(offInput, fault) {
				same(t, name+"input", got.Used, want.Used)
			}
			if !slices.Contains(offState, fault) {
				same(t, name+"state", got.States, want.States)
			}
		}
	}
}

// firstOffPace returns the first frame whose game time is not the host's, or -1.
func firstOffPace(s script, p played) int {
	for k, frame := range p.Shown {
		if math.Abs(frame.gameTime()-s.frames[k].Seconds()*10) > 0.001 {
			return k
		}
	}
	return -1
}

func TestStateDependsOnFrames(t *testing.T) {
	for _, c := range []struct {
		fault  string
		frames []time.Duration
		tick   int
	}{
		{"variable-dt", every(30), 1},
		{"force-per-frame", every(30), 0},
		{"force-per-frame", slow, 2},
		{"stale-cache", every(30), 0},
		{"stale-cache", slow, 2},
	} {
		want, got := script{frames: reference}.play(t, c.fault), script{frames: c.frames}.play(t, c.fault)
		same(t, fmt.Sprintf("%s, %d frames: first tick", c.fault, len(c.frames)), firstDifference(want, got), c.tick)
	}
}

func TestEventPerFrame(t *testing.T) {
	same(t, "one frame a tick", script{frames: reference}.play(t, "event-per-frame").Events, []string{"8t spawn 4", "9t fanfare 4"})
	same(t, "two frames a tick", script{frames: every(20)}.play(t, "event-per-frame").Events, []string{"8t spawn 4", "9t fanfare 4", "9t fanfare 4"})
}

func TestInputs(t *testing.T) {
	for _, c := range []struct {
		fault  string
		frames []time.Duration
		want   []string
	}{
		{"none", reference, []string{"6t #1", "11t #2"}},
		{"next-tick-input", reference, []string{"5t #1", "10t #2"}},
		{"next-tick-input", every(60), []string{"6t #1", "11t #2"}},
		{"lost-input", reference, []string{"5t #1", "10t #2"}},
		{"lost-input", every(60), nil},
		{"doubled-input", every(60), []string{"6t #1", "11t #2"}},
		{"doubled-input", slow, []string{"4t #1", "5t #1", "9t #2", "10t #2"}},
	} {
		same(t, fmt.Sprintf("%s, %d frames", c.fault, len(c.frames)), script{frames: c.frames, inputs: presses}.play(t, c.fault).Used, c.want)
	}
}

func TestPacing(t *testing.T) {
	for _, c := range []struct {
		fault        string
		script       script
		frame, ticks int
	}{
		{"tick-every-frame", script{frames: reference}, -1, 20},
		{"tick-every-frame", script{frames: every(30)}, 2, 60},
		{"whole-ms", script{frames: reference}, -1, 20},
		{"whole-ms", script{frames: every(144)}, 1, 18},
		{"dropped-time", script{frames: slow}, -1, 20},
		{"dropped-time", script{frames: late}, 31, 18},
		{"kept-debt", script{frames: late}, 31, 20},
		{"float32-clock", script{frames: every(60)}, -1, 20},
		{"float32-clock", script{frames: every(60), origin: 49 * 24 * time.Hour}, 1, 20},
	} {
		p := c.script.play(t, c.fault)
		same(t, c.fault+": first frame off pace, and ticks", [2]int{firstOffPace(c.script, p), len(p.States)}, [2]int{c.frame, c.ticks})
	}
	racing := script{frames: late}.play(t, "kept-debt").Shown
	same(t, "kept-debt: ticks round the stall", []int{racing[30].Ticks, racing[31].Ticks, racing[32].Ticks}, []int{5, 13, 16})
}

func TestDeclarableFaultsAreHonestLoops(t *testing.T) {
	s := script{frames: late, inputs: presses}
	got := s.play(t, "next-tick-input,dropped-time")
	s.params = "input_timing=next-tick catch_up=cap:8"
	same(t, "against the Hollow", got, s.play(t, ""))
}

func TestDrawingChangesTheFuture(t *testing.T) {
	for fault, want := range map[string]struct {
		Tick         int
		ChangesState bool
	}{"draw-writes-back": {2, true}, "draw-uses-rng": {1, true}, "draw-reorders-index": {4, false}} {
		drawn, undrawn := script{frames: every(24)}.play(t, fault), script{frames: every(24), undrawn: true}.play(t, fault)
		same(t, fault+": first tick", firstDifference(drawn, undrawn), want.Tick)
		same(t, fault+": changes the state", slices.ContainsFunc(drawn.Shown, func(s shown) bool { return s.Moved }), want.ChangesState)
		same(t, fault+": undrawn", undrawn.States, script{frames: reference}.play(t, "").States)
	}
}

// firstBadBoundary returns the first tick whose boundary frame is not its tick frame, or -1.
func firstBadBoundary(t *testing.T, fault string, frames []time.Duration) int {
	tickFrames := script{frames: reference}.play(t, fault).Shown
	for _, frame := range (script{frames: frames}).play(t, fault).Shown {
		if frame.Alpha == 1 && frame.Picture != tickFrames[frame.Ticks].Tick {
			return frame.Ticks
		}
	}
	return -1
}

func TestBoundaryFrames(t *testing.T) {
	same(t, "inexact-blend", firstBadBoundary(t, "inexact-blend", reference), 1)
	same(t, "frame-count-animation, reference", firstBadBoundary(t, "frame-count-animation", reference), -1)
	same(t, "frame-count-animation", firstBadBoundary(t, "frame-count-animation", every(30)), 1)
	for _, fault := range []string{"previous-per-frame", "spawn-from-origin", "teleport-slides"} {
		for _, frames := range [][]time.Duration{every(60), slow, late, at(200, 400, 600, 800, 1200, 1600)} {
			same(t, fault, firstBadBoundary(t, fault, frames), -1)
		}
	}
}

func TestPreviousPerFrame(t *testing.T) {
	direct := script{frames: at(50)}.play(t, "previous-per-frame").Shown[1]
	second := script{frames: at(25, 50)}.play(t, "previous-per-frame").Shown[2]
	same(t, "walker 1 at 50ms", []image.Point{direct.Sprites["1"], second.Sprites["1"]}, []image.Point{{104, 48}, {112, 48}})
}

func TestSpawnFromOrigin(t *testing.T) {
	var got []image.Point
	for _, frame := range (script{frames: every(60)}).play(t, "spawn-from-origin").Shown[43:49] {
		got = append(got, frame.Sprites["4"])
	}
	same(t, "frames 43 to 48", got, []image.Point{{27, 3}, {53, 5}, {80, 8}, {107, 11}, {133, 13}, {160, 16}})
}

func TestTeleportSlides(t *testing.T) {
	s := script{params: "gate=on", frames: at(300, 350, 400)}
	slid, sound := s.play(t, "teleport-slides").Shown, s.play(t, "").Shown
	from, to := sound[1].Sprites["2"], sound[3].Sprites["2"]
	same(t, "without the fault", sound[2].Sprites["2"], to)
	same(t, "with it", slid[2].Sprites["2"], from.Add(to).Div(2))
}

func TestTwoRunsDifferInTheirWalkersAlone(t *testing.T) {
	for _, fault := range unrepeatable {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			s := script{frames: reference, undrawn: true}
			for range 50 {
				a, b := s.play(t, fault), s.play(t, fault)
				if firstDifference(a, b) == 0 {
					t.Fatal("two runs agree")
				}
				for i := range a.States {
					same(t, "all but the walkers", withoutWalkers(t, a.States[i]), withoutWalkers(t, b.States[i]))
				}
			}
		})
	}
}

func withoutWalkers(t *testing.T, state string) (fields map[string]any) {
	if err := json.Unmarshal([]byte(state), &fields); err != nil {
		t.Fatal(err)
	}
	delete(fields, "Walkers")
	return fields
}

func TestUnsavedCache(t *testing.T) {
	whole := script{frames: reference}.play(t, "unsaved-cache")
	for tick := 1; tick < 20; tick++ {
		resumed := script{frames: reference, resumeAt: tick, undrawn: true}.play(t, "unsaved-cache")
		if got := firstDifference(whole, resumed); got != 0 && got <= tick || tick == 1 && got != 2 {
			t.Errorf("saved after tick %d, it differs from tick %d", tick, got)
		}
	}
}

func TestAlarms(t *testing.T) {
	timer := script{params: "rate=60 alarm=250ms newcomer=off", frames: slow, undrawn: true}
	same(t, "exact timer", timer.play(t, "").Events, []string{"15t alarm"})
	same(t, "float timer", timer.play(t, "float-timer").Events, []string{"16t alarm"})

	const warmup = 180 * 60
	level := script{params: "rate=60 alarm=2m newcomer=off walkers=1", warmup: 180 * time.Second, frames: []time.Duration{0, 301 * time.Second}, undrawn: true}
	same(t, "one unit", level.play(t, "").Events, []string{fmt.Sprint(warmup+7200, "t alarm")})
	same(t, "two units", level.play(t, "warmup-units").Events, []string{fmt.Sprint(warmup+3600, "t alarm")})
}

// Each rare fault is tried on every way of splitting 20 ticks among three frames, with and without
// a frame of no tick after the first.
func TestRareFaultsShowOnlyOnTheirShapes(t *testing.T) {
	shapes := map[string]func(before, ticks, first int) bool{
		"rare-burst":      func(before, ticks, _ int) bool { return before == 0 && ticks == 7 },
		"rare-two-stalls": func(before, ticks, _ int) bool { return before > 5 && ticks > 5 },
		"rare-spawn":      func(_, ticks, first int) bool { return first == 8 && ticks >= 5 && ticks <= 9 },
	}
	want := script{frames: reference}.play(t, "")
	for fault, shape := range shapes {
		for a := time.Duration(0); a <= 2000; a += 100 {
			for b := a; b <= 2000; b += 100 {
				for _, frames := range [][]time.Duration{at(a, b), at(a, a, b), at(a, a, a, b)} {
					got, tick := script{frames: frames, undrawn: true}.play(t, fault), 0
					for k, before := 1, 0; k < len(frames) && tick == 0; k++ {
						first, ticks := got.Shown[k-1].Ticks+1, got.Shown[k].Ticks-got.Shown[k-1].Ticks
						if shape(before, ticks, first) {
							tick = first
						}
						before = ticks
					}
					if differs := firstDifference(want, got); differs != tick || (got.States[19] != want.States[19]) != (tick != 0) {
						t.Errorf("%s, frames %v: differs from tick %d; want from %d, and for good", fault, frames, differs, tick)
					}
				}
			}
		}
	}
}

func TestDeclarableFaultsGoBesideAnyOther(t *testing.T) {
	for _, name := range Names() {
		if _, err := New(world.Config{Params: map[string]string{"fault": "next-tick-input,dropped-time," + name}}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBadParams(t *testing.T) {
	for want, params := range map[string]map[string]string{
		`unknown fault "stale-cash"; did you mean "stale-cache"?`:  {"fault": "whole-ms,stale-cash"},
		"whole-ms and float32-clock both replace the game's clock": {"fault": "whole-ms,float32-clock"},
		`does not take "repay:8"`:                                  {"fault": "whole-ms", "catch_up": "repay:8"},
		`did you mean "gate"?`:                                     {"fault": "whole-ms", "gat": "on"},
	} {
		if _, err := New(world.Config{Params: params}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v; want %s", params, err, want)
		}
	}
}
