package hollow

import (
	"fmt"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/replay/replay/world"
)

func TestWalkersKeepTheRules(t *testing.T) {
	for seed := int64(-150); seed < 150; seed++ {
		rules := Rules{Walkers: []int{1, 3, maxWalkers}[abs(int(seed))%3], Newcomer: true, Gate: seed%2 == 0}
		s := NewSim(seed, rules)
		if !s.valley.connected() || !s.valley.open(rings[0]) || !s.valley.open(rings[1]) {
			t.Fatalf("seed %d: a cell is cut off, or a ring is blocked", seed)
		}
		for range 50 {
			var before Sim
			Copy(&before, s)
			s.Step(world.Tick{})
			if err := brokenRule(&before, s); err != nil {
				t.Fatalf("seed %d, tick %d: %v", seed, s.tick, err)
			}
		}
	}
}

func brokenRule(before, after *Sim) error {
	taken := map[Cell]bool{}
	for i, w := range after.walkers {
		if !after.valley.open(w.cell()) || taken[w.cell()] || w.cell().Pixel() != after.Position(i) {
			return fmt.Errorf("%+v is on a blocked or taken cell, or off the grid", w)
		}
		taken[w.cell()] = true
		if i == before.Walkers() {
			if after.tick != 8 || w.cell() != (Cell{10, 1}) {
				return fmt.Errorf("%+v joined", w)
			}
			continue
		}
		// Those before it have moved by its turn, and those after it have not.
		turn := *after
		turn.walkers = slices.Concat(after.walkers[:i], before.walkers[i:])
		gateRan := after.rules.Gate && after.tick%gatePeriod == firstGateTick
		switch steps := w.cell().distance(before.Cell(i)); {
		case w.jumped && steps <= 3:
			return fmt.Errorf("%+v jumped only %d cells", w, steps)
		case !w.jumped && (steps > 1 || w.moving != (steps == 1)):
			return fmt.Errorf("%+v took %d steps", w, steps)
		case steps == 0 && !gateRan && turn.Exits(i) != 0:
			return fmt.Errorf("%+v stood beside a free cell", w)
		}
	}
	return nil
}

func TestKeysSteerWalkerOne(t *testing.T) {
	for name, c := range map[string]struct {
		inputs []world.Input
		ticks  int
		want   image.Point
	}{
		"held":          {[]world.Input{key(0, "left", "down")}, 3, image.Pt(48, 48)},
		"tapped":        {[]world.Input{key(0, "left", "down"), key(0, "left", "up")}, 1, image.Pt(80, 48)},
		"another tap":   {[]world.Input{key(0, "Up", "DOWN"), key(0, "up", "up")}, 1, image.Pt(96, 32)},
		"the last wins": {[]world.Input{key(0, "left", "down"), key(0, "up", "down")}, 2, image.Pt(96, 16)},
		"then the held": {[]world.Input{key(0, "left", "down"), key(0, "up", "down"), key(0, "up", "up")}, 2, image.Pt(80, 32)},
		"into a tree":   {[]world.Input{key(0, "down", "down")}, 3, image.Pt(96, 48)},
	} {
		w := watch(t, twelve)
		if w.at(instant(c.ticks, 10), c.inputs...); w.sprites["1"] != c.want {
			t.Errorf("%s: at %v; want %v", name, w.sprites["1"], c.want)
		}
	}
}

func TestOtherInputsChangeNothing(t *testing.T) {
	plain, w := watch(t, twelve), watch(t, twelve)
	plain.at(time.Second)
	w.at(time.Second, key(0, "space", "down"), key(0, "left", "sideways"), world.Input{Name: "key"}, world.Input{Name: "pointer"})
	if !reflect.DeepEqual(w.sim(), plain.sim()) {
		t.Errorf("got %+v; want %+v", w.sim(), plain.sim())
	}
}

func TestGateDoesNotSlide(t *testing.T) {
	w := watch(t, twelve, "gate=on")
	w.at(300 * ms)
	from := w.sprites["2"]
	w.at(301 * ms)
	if to := w.sprites["2"]; to != rings[1].Pixel() || to.X-from.X <= 32 || !slices.Equal(w.events, []string{"4t gate 2"}) {
		t.Errorf("from %v to %v, with events %q", from, to, w.events)
	}
}

func TestEventsCountFromTheStartOfPlay(t *testing.T) {
	w := watch(t, world.Config{Seed: 12, Warmup: 180 * time.Second}, "rate=60", "alarm=2m")
	w.at(301 * time.Second)
	want := []string{fmt.Sprint(10800+8, "t spawn 4"), fmt.Sprint(10800+7200, "t alarm")}
	if !slices.Equal(w.events, want) || w.sim().Tick() != 7260 {
		t.Errorf("tick %d, events %q; want 7260 and %q", w.sim().Tick(), w.events, want)
	}
}

func TestLoopParams(t *testing.T) {
	capped := watch(t, twelve, "catch_up=cap:8")
	if capped.at(time.Second); capped.ticks != 8 {
		t.Errorf("cap:8 ran %d ticks", capped.ticks)
	}
	eager := watch(t, twelve, "input_timing=next-tick")
	if eager.at(100*ms, key(50*ms, "left", "down")); eager.sprites["1"] != image.Pt(80, 48) {
		t.Errorf("under next-tick, tick 1 left walker 1 at %v", eager.sprites["1"])
	}
}

func TestResumeFromEveryFrame(t *testing.T) {
	w := watch(t, twelve, "gate=on")
	inputs := map[int][]world.Input{14: {key(455*ms, "left", "down")}, 29: {key(955*ms, "left", "up")}}
	var loaded []*watched
	for frame := range 36 {
		picture := w.at(instant(frame, 30), inputs[frame]...)
		save, err := w.Save()
		if err != nil {
			t.Fatal(err)
		}
		for from, other := range loaded {
			if other.at(instant(frame, 30), inputs[frame]...) != picture || !reflect.DeepEqual(other.sim(), w.sim()) {
				t.Fatalf("loaded at frame %d, it differs at frame %d", from, frame)
			}
		}
		loaded = append(loaded, watch(t, twelve, "gate=on"))
		if err := loaded[frame].Load(save); err != nil {
			t.Fatal(err)
		}
	}
}

func TestBadParams(t *testing.T) {
	for param, want := range map[string]string{
		"wakers=3":              `unknown param "wakers"; did you mean "walkers"?`,
		"walkers=0":             `param walkers: "0" is not a count from 1 to 32`,
		"walkers=many":          `param walkers: "many" is not a count from 1 to 32`,
		"blend=of":              `param blend: "of" is neither on nor off`,
		"rate=0":                "param rate: ",
		"alarm=250ms":           "param alarm: ",
		"alarm=0s":              "param alarm: no tick runs at 0s",
		"alarm=99d":             "later than any run can last",
		"catch_up=cap:0":        "catch_up",
		"input_timing=nexttick": `did you mean "next-tick"?`,
	} {
		if _, err := New(world.Config{Params: paramsOf(param)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v; want %s", param, err, want)
		}
	}
}

func TestSeedGivesItsOwnValley(t *testing.T) {
	first := watch(t, twelve).at(0)
	if other := watch(t, world.Config{Seed: 12 + 1<<32}).at(0); other == first {
		t.Error("two seeds gave one picture")
	}
	if again := watch(t, twelve).at(0); again != first {
		t.Error("one seed gave two pictures")
	}
}

func FuzzLoad(f *testing.F) {
	rules := Rules{Walkers: 3, Newcomer: true, Gate: true}
	save, _ := NewSim(12, rules).MarshalJSON()
	f.Add(save)
	f.Add([]byte(`{"Walkers":[{"ID":-4,"X":-20},{"Facing":3},{"Y":127}],"Held":15,"Tick":3}`))
	f.Add([]byte(`{"Walkers":[{},{},{"Facing":9}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s := NewSim(12, rules)
		if err := s.UnmarshalJSON(data); err != nil {
			if !reflect.DeepEqual(s, NewSim(12, rules)) {
				t.Errorf("a refused save changed the state: %v", err)
			}
			return
		}
		s.Step(world.Tick{})
		NewRenderer(12, Options{}, world.Probe{}).Draw(world.View[Sim]{Prev: s, Cur: s})
	})
}

func BenchmarkNew(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := New(twelve); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkFrameAndDraw(b *testing.B) {
	w, err := New(twelve)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for frame := 0; b.Loop(); frame++ {
		if err := w.Frame(instant(frame, 60), nil); err != nil {
			b.Fatal(err)
		}
		w.Draw()
	}
}
