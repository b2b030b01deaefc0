package timestep_test

import (
	"encoding/json"
	"fmt"
	"log"
	"time"

	"github.com/replay/replay/timestep"
)

// A whole frame loop: 10 ticks a second, drawn at 25 frames a second.
func Example() {
	clock, err := timestep.NewClock(timestep.MustRate("10"))
	if err != nil {
		log.Fatal(err)
	}
	prev, x := 0, 0
	for now := time.Duration(0); now <= 240*time.Millisecond; now += 40 * time.Millisecond {
		for range clock.AdvanceTo(now) {
			prev, x = x, x+10
		}
		fmt.Print(clock.Alpha().Int(prev, x), " ")
	}
	// Output: 0 0 0 2 6 10 14
}

func ExampleRate() {
	r := timestep.MustRate("60")
	fmt.Println(r.Boundary(1), r.Boundary(3), r.Ticks(time.Second), timestep.MustRate("16ms"))
	// Output: 16.666666ms 50ms 60 125/2
}

func ExampleClock() {
	clock, _ := timestep.NewClock(timestep.MustRate("10"))
	fmt.Println(clock.Advance(240*time.Millisecond), clock.Alpha().Float())

	_ = clock.SetSpeed(1, 2)
	fmt.Println(clock.Until(clock.Rate().Boundary(clock.Ticks() + 1)))
	// Output:
	// 2 0.4
	// 120ms true
}

func ExampleSubClock() {
	major, _ := timestep.NewSubClock(timestep.MustRate("20"), timestep.MustRate("60"))
	for minor := 1; minor <= 9; minor++ {
		if major.Advance(1) > 0 {
			fmt.Print(minor, " ")
		}
	}
	// Output: 3 6 9
}

func ExampleBank() {
	walk, _ := timestep.NewBank(3, 2*time.Second, timestep.MustRate("60"))
	fmt.Println(walk.Advance(60), walk.Banked().Float())
	fmt.Println(walk.Advance(60), walk.Banked().Float())
	// Output:
	// 1 0.5
	// 2 0
}

func ExampleTimer() {
	fuse, _ := timestep.NewTimer(250*time.Millisecond, timestep.MustRate("60"))
	saved, _ := json.Marshal(fuse)

	var loaded timestep.Timer
	_ = json.Unmarshal(saved, &loaded)
	for tick := 1; tick <= 60; tick++ {
		if loaded.Advance(1) {
			fmt.Println("bang on tick", tick)
		}
	}
	// Output: bang on tick 15
}

func ExampleQueue() {
	var q timestep.Queue[string]
	q.Push(9*time.Millisecond, "land")
	q.Push(5*time.Millisecond, "jump")
	q.Push(5*time.Millisecond, "shout")
	for at, event := range q.Due(time.Second, 2) {
		fmt.Println(at, event)
	}
	fmt.Println(q.Len(), "deferred")
	// Output:
	// 5ms jump
	// 5ms shout
	// 1 deferred
}

func ExampleAlpha() {
	a := timestep.Alpha{Num: 1, Den: 32}
	fmt.Println(a.Int(96, 80), a.Lerp(96, 80), a.Snap(true).Int(96, 80))
	// Output: 95 95.5 80
}

func ExampleEase() {
	fmt.Printf("%.4f\n", timestep.Ease(0, 10, 2, 500*time.Millisecond))
	// Output: 6.3212
}

func ExampleParseTicks() {
	r := timestep.MustRate("60")
	fmt.Println(timestep.ParseTicks("1h15m5s30t", r))
	_, err := timestep.ParseTicks("0.01s", r)
	fmt.Println(err)
	// Output:
	// 270330 <nil>
	// "0.01s" is not a whole number of ticks at 60 a second; the nearest are 0t (0s) and 1t (16.666666ms)
}
