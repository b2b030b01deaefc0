package check

import (
	"fmt"

	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/scenario"
)

// checkInput holds that each input is taken once, on the reference's tick unless it has a right to
// move. It takes the world's word: it cannot see an input that is reported as used and has no effect.
func checkInput(t *trial) Result {
	r := t.run
	uses := map[int][]run.Use{}
	for _, u := range r.Uses {
		uses[u.ID] = append(uses[u.ID], u)
	}
	var wrong *run.Delivery
	if !t.Reference {
		wrong = t.movement().wrong
	}

	var result Result
	fail := func(what string, tick int, path, want, got string) {
		if result.Fault == nil {
			result.Fault = faultAtTick(what, r, tick)
			result.Fault.Path, result.Fault.Want, result.Fault.Got = path, want, got
			result.Fault.GotSide = t.side().witness(r.FrameOf(tick))
		}
	}
	t.pending = 0
	for _, d := range r.Deliveries {
		mine := uses[d.Input.ID]
		delete(uses, d.Input.ID)
		path := func() string { return "input " + scenario.FormatInput(d.Input) }
		switch {
		case len(mine) == 0 && int(r.Frames[lastFrame(r)].Ticks) < t.overdueTick(d):
			t.pending++
			continue
		case len(mine) == 0:
			tick, want := r.TicksBefore(d.Frame)+1, "used once"
			if theirs, taken := t.lab.reference().takings()[d.Input.ID]; taken && !t.lab.nextTick {
				tick, want = theirs.Tick, taking(theirs)
			}
			fail("an input is lost", tick, path(), want, "never used")
		case len(mine) > 1:
			fail("an input is used twice", mine[1].Tick, path(), "used once", taking(mine[0])+" and "+taking(mine[1]))
		case wrong != nil && wrong.Input.ID == d.Input.ID:
			theirs := t.lab.reference().takings()[d.Input.ID]
			fail("an input reaches another tick", min(mine[0].Tick, theirs.Tick), path(), taking(theirs), taking(mine[0]))
		}
		result.Compared++
	}
	for _, u := range r.Uses {
		if _, stray := uses[u.ID]; stray {
			fail("the world reports an input that it was not given", u.Tick, fmt.Sprintf("input with ID %d", u.ID), "not used", taking(u))
			result.Fault.hint = "the world must report each input by the ID that it came with"
			break
		}
	}
	if result.Uncompared = t.pending; t.pending > 0 {
		result.Reason = "an input was still waiting for its tick when the run ended"
		result.Unavailable = result.Compared == 0
	}
	return result
}

func taking(u run.Use) string {
	if u.Handled {
		return fmt.Sprintf("handled after tick %d", u.Tick)
	}
	return fmt.Sprintf("used on tick %d", u.Tick)
}
