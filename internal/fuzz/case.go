// Package fuzz makes host schedules out of what real hosts do.
package fuzz

import (
	"strconv"
	"strings"
	"time"

	"github.com/replay/replay/timestep"
	"github.com/replay/replay/world"
)

// Case is a host's behaviour for one run.
type Case struct {
	// Instants start at 0, never go back, and end at the case's length.
	Instants []time.Duration
	Origin   time.Duration
	// Inputs are in time order.
	Inputs []world.Input
	// Base, if set, is a spec that gives Instants, less the origin.
	Base string
}

// Length is the time of the last frame.
func (c Case) Length() time.Duration { return c.Instants[len(c.Instants)-1] }

// Spec spells the case's frames as a schedule.
func (c Case) Spec(rate timestep.Rate) string {
	spec := c.Base
	if spec == "" {
		// 0 and the end go without saying, unless they repeat or there is nothing else to say.
		inner := c.Instants
		if n := len(inner); n > 2 && inner[n-2] != inner[n-1] {
			inner = inner[:n-1]
		}
		if inner[1] != 0 {
			inner = inner[1:]
		}
		texts := make([]string, len(inner))
		for i, at := range inner {
			texts[i] = Spell(at, rate)
		}
		spec = "at=" + strings.Join(texts, "+")
	}
	if c.Origin != 0 {
		spec += ",origin=" + timestep.FormatDuration(c.Origin)
	}
	return spec
}

// Spell writes a time as a duration, or in ticks where that is much shorter.
func Spell(at time.Duration, rate timestep.Rate) string {
	if n := rate.Ticks(at); at%time.Millisecond != 0 && rate.Boundary(n) == at {
		return strconv.FormatInt(n, 10) + "t"
	}
	return timestep.FormatDuration(at)
}
