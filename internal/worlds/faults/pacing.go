package faults

import (
	"cmp"
	"time"
)

// usualCap is the most ticks that a capped loop runs in a frame, unless the param catch_up says.
const usualCap = 8

// tickEveryFrame is a do-while loop: any frame in which time has passed runs a tick, due or not.
func tickEveryFrame(g *game) {
	g.beforeTicks = append(g.beforeTicks, func(f *frame) {
		if f.gap > 0 {
			f.ticks = max(f.ticks, 1)
		}
	})
	// The accumulator stops at zero, so the extra ticks are never made up for.
	g.afterTicks = append(g.afterTicks, func(*frame) { g.Paid = min(g.Paid, g.due()) })
}

// wholeMilliseconds adds up gaps that have each lost their fraction of a millisecond.
func wholeMilliseconds(g *game) {
	g.elapsed = func(_, gap time.Duration) time.Duration {
		return g.Elapsed + time.Duration(gap.Milliseconds())*time.Millisecond
	}
}

// droppedTime caps the ticks in a frame and drops the rest, which is sound once it is declared.
func droppedTime(g *game) { g.maxTicks = cmp.Or(g.maxTicks, usualCap) }

// keptDebt caps the ticks in a frame but leaves the rest in the accumulator, so the game races
// after a stall.
func keptDebt(g *game) { g.maxTicks, g.keepDebt = cmp.Or(g.maxTicks, usualCap), true }

// float32Clock holds the host clock as float32 seconds, which after 49 days move in steps of half
// a second.
func float32Clock(g *game) {
	start := float32(g.Origin.Seconds())
	g.elapsed = func(now, _ time.Duration) time.Duration {
		return time.Duration(float64(float32(now.Seconds())-start) * float64(time.Second))
	}
}
