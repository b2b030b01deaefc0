package world

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/replay/replay/timestep"
)

// catchUp is what a loop does about a late frame.
type catchUp struct {
	most  int64         // ticks in one frame
	repay bool          // ticks past most stay owed
	pause time.Duration // a longer gap is dropped whole
}

func parseCatchUp(text string, r timestep.Rate) (catchUp, error) {
	c := catchUp{most: math.MaxInt64, pause: math.MaxInt64}
	s := strings.ToLower(strings.TrimSpace(text))
	if s == "" || s == "exact" {
		return c, nil
	}
	var limited, pauses bool
	for part := range strings.SplitSeq(s, ",") {
		var err error
		name, value, _ := strings.Cut(part, ":")
		switch name, value = strings.TrimSpace(name), strings.TrimSpace(value); {
		case (name == "cap" || name == "repay") && !limited:
			limited, c.repay = true, name == "repay"
			if c.most, err = strconv.ParseInt(value, 10, 64); err != nil || c.most < 1 {
				return c, fmt.Errorf("catch_up %.100q needs a count of 1 tick or more, as in %s:8", text, name)
			}
		case name == "pause" && !pauses:
			pauses = true
			if c.pause, err = timestep.ParseDuration(value, r); err != nil {
				return c, fmt.Errorf("catch_up %.100q: %w", text, err)
			}
			if c.pause == 0 {
				return c, fmt.Errorf("catch_up %.100q would drop every frame; write a longer gap, as in pause:1s", text)
			}
		default:
			return c, fmt.Errorf("unknown catch_up %.100q; write exact, cap:8, repay:8, pause:1s or cap:8,pause:1s", text)
		}
	}
	return c, nil
}

// parseInputTiming reports whether inputs go to whichever tick runs next.
func parseInputTiming(text string) (nextTick bool, err error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "", "timestamp":
		return false, nil
	case "next-tick":
		return true, nil
	}
	return false, fmt.Errorf("unknown input_timing %.100q; write timestamp or next-tick", text)
}
