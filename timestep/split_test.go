package timestep

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// parts is one of everything, driven by one clock, with totals of what came out.
type parts struct {
	Rate  Rate
	Clock Clock
	Sub   SubClock
	Bank  Bank
	Timer Timer
	Queue Queue[int]

	Ticks, Majors, Ground, Firings int64
	Events                         []int
}

func anyClock(t *rapid.T) Clock {
	c := must(NewClock(anyRate(t)))
	if err := c.SetSpeed(rapid.Int64Range(1, 9).Draw(t, "num"), rapid.Int64Range(1, 9).Draw(t, "den")); err != nil {
		t.Fatal(err)
	}
	return c
}

func anyParts(t *rapid.T) parts {
	p := parts{Clock: anyClock(t)}
	p.Rate = p.Clock.Rate()
	p.Sub = must(NewSubClock(must(NewRate(1, 1001)), p.Rate))
	p.Bank = must(NewBank(rapid.Int64Range(0, 99).Draw(t, "units"), 7*time.Second, p.Rate))
	p.Timer = must(NewTimer(anyGap.Draw(t, "wait"), p.Rate))
	for i, at := range rapid.SliceOf(anyGap).Draw(t, "events") {
		p.Queue.Push(at, i)
	}
	p.Clock.AdvanceTo(0)
	return p
}

var anyGap = rapid.Map(rapid.Int64Range(0, 1e12), func(n int64) time.Duration { return time.Duration(n) })

func (p *parts) advanceTo(now time.Duration) {
	ticks := p.Clock.AdvanceTo(now)
	p.Ticks += ticks
	p.Majors += p.Sub.Advance(ticks)
	p.Ground += p.Bank.Advance(ticks)
	if p.Timer.Advance(ticks) {
		p.Firings++
	}
	for _, e := range p.Queue.Due(p.Clock.Time(), 1<<30) {
		p.Events = append(p.Events, e)
	}
}

func (p *parts) reloaded(t rapid.TB) parts {
	var back parts
	if err := json.Unmarshal(must(json.Marshal(p)), &back); err != nil {
		t.Fatal(err)
	}
	return back
}

func TestNeitherSplittingNorSavingChangesAnything(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := anyParts(t)
		split := whole
		split.Queue = whole.Queue.Clone()
		var now time.Duration
		for _, gap := range rapid.SliceOfN(anyGap, 1, 30).Draw(t, "gaps") {
			now += gap
			split.advanceTo(now)
			if rapid.Bool().Draw(t, "save") {
				split = split.reloaded(t)
			}
		}
		if whole.advanceTo(now); !reflect.DeepEqual(whole, split) {
			t.Fatalf("in one piece: %+v\nin many:      %+v", whole, split)
		}
	})
}

func TestADamagedSaveIsRefused(t *testing.T) {
	for _, text := range []string{
		`{"Clock":"timer 3"}`, `{"Clock":"clock 0 3 0 1 1 0 0 0"}`, `{"Clock":"clock 50 1 0 1 0 0 0 0"}`, `{"Clock":"clock 50 1"}`,
		`{"Bank":"bank 1 0 0"}`, `{"Sub":"bank 1 3 0"}`, `{"Timer":"timer -1"}`, `{"Timer":"timer 1 2"}`, `{"Rate":"-1"}`,
		`{"Queue":{"Pushed":2,"Events":[{"At":5},{"At":1,"Order":1}]}}`, `{"Queue":3}`,
	} {
		var p parts
		if err := json.Unmarshal([]byte(text), &p); err == nil || !reflect.DeepEqual(p, parts{}) {
			t.Errorf("%s: got %+v, %v", text, p, err)
		}
	}
}

func FuzzRestore(f *testing.F) {
	f.Add(`{"Rate":"60","Clock":"clock 50000000 3 7 1 3 2 9 1","Sub":"sub-clock 1 3 2","Bank":"bank 1 40 39","Timer":"timer 15"}`)
	f.Add(`{"Queue":{"Pushed":2,"Events":[{"At":1},{"At":5,"Order":1,"Event":3}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		var p parts
		if json.Unmarshal([]byte(text), &p) != nil {
			return
		}
		p.advanceTo(time.Second)
		p.advanceTo(time.Hour)
		if back := p.reloaded(t); !reflect.DeepEqual(back, p) {
			t.Fatalf("%+v came back as %+v", p, back)
		}
	})
}
