package timestep

import (
	"testing"
	"time"
)

// advancers returns, for each part, one frame's use of it.
func advancers() map[string]func() {
	clock := must(NewClock(sixty))
	sub := must(NewSubClock(MustRate("20"), sixty))
	bank := must(NewBank(3, 2*time.Second, sixty))
	var timer Timer
	var queue Queue[int64]
	var now time.Duration
	return map[string]func(){
		"Clock":    func() { clock.Advance(7 * time.Millisecond); clock.Alpha().Int(96, 80) },
		"SubClock": func() { sub.Advance(1) },
		"Bank":     func() { bank.Advance(1) },
		"Timer": func() {
			if timer.Advance(1); timer.Left() == 0 {
				timer.Start(15)
			}
		},
		"Queue": func() {
			queue.Push(now+50, 1)
			for _, ticks := range queue.Due(now, 8) {
				timer.Start(ticks)
			}
			now++
		},
	}
}

func TestNothingAllocates(t *testing.T) {
	for name, advance := range advancers() {
		want(t, name, testing.AllocsPerRun(1000, advance), 0)
	}
}

func BenchmarkAdvance(b *testing.B) {
	for _, name := range []string{"Clock", "SubClock", "Bank", "Timer", "Queue"} {
		b.Run(name, func(b *testing.B) {
			advance := advancers()[name]
			b.ReportAllocs()
			for b.Loop() {
				advance()
			}
		})
	}
}
