package check

import (
	"fmt"
	"slices"

	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/scenario"
	"github.com/replay/replay/world"
)

// warnings are signs that a scenario tests less than its author thinks.
func (t *trial) warnings() []string {
	var warnings []string
	if t.Reference {
		for _, path := range t.run.IdleIgnores {
			warnings = append(warnings, fmt.Sprintf("ignore has %q, which names nothing in the state", path))
		}
		return slices.Concat(warnings, t.inputWarnings(), t.toleranceWarnings())
	}
	if t.Schedule.Wakes && !t.run.Wakes() {
		warnings = append(warnings, fmt.Sprintf("the world asked for no wake, so %s has only %d frames", t.Name, len(t.run.Frames)))
	}
	if t.run.Info.Ticked() && t.pace().owed >= 2 {
		warnings = append(warnings, fmt.Sprintf("under %s the run ends %d ticks behind, which it has not repaid", t.Name, int(t.pace().owed)))
	}
	if t.lab.wants(Expect) && t.run.Info.Ticked() {
		warnings = append(warnings, t.missingEvents()...)
	}
	return warnings
}

func (t *trial) inputWarnings() []string {
	l, r := t.lab, t.run
	if len(r.Deliveries) == 0 {
		return nil
	}
	without := t.side()
	bare := *r
	bare.Deliveries, without.run = nil, &bare
	if other := l.again(without, lastFrame(r), nil, nil); run.Compare(r, other) == nil {
		return []string{"the inputs change nothing: the reference is the same without them; check their names and arguments"}
	}
	return nil
}

// missingEvents warns of an expected event that the reference has and this run lacks. Its time binds
// only the reference, since inputs may rightly move.
func (t *trial) missingEvents() []string {
	ref := t.lab.reference().run
	count := func(r *run.Run, text string, through int) (n int) {
		for _, e := range r.Events {
			if e.Text == text && e.Tick <= through {
				n++
			}
		}
		return n
	}
	var warnings []string
	for _, e := range t.lab.world.Expect {
		if e.Tick+1 < t.run.Ticks() && count(t.run, e.Event, never) < count(ref, e.Event, e.Tick) {
			warnings = append(warnings, fmt.Sprintf("the expected event %q does not happen under %s%s", e.Event, t.Name, t.sharedTick()))
		}
	}
	return slices.Compact(warnings)
}

// sharedTick names a press and its release that reached one tick, which a game that polls misses.
func (t *trial) sharedTick() string {
	for i, press := range t.run.Deliveries {
		down, taken := t.takings()[press.Input.ID]
		for _, release := range t.run.Deliveries[i+1:] {
			up, released := t.takings()[release.Input.ID]
			if !taken || !released || up.Tick != down.Tick {
				break
			}
			if releases(release.Input, press.Input) {
				return fmt.Sprintf("; %q and %q both reached tick %d", scenario.FormatInput(press.Input), scenario.FormatInput(release.Input), up.Tick)
			}
		}
	}
	return ""
}

func releases(up, down world.Input) bool {
	n := len(down.Args) - 1
	return n >= 0 && len(up.Args) == n+1 && up.Name == down.Name && down.Args[n] == "down" && up.Args[n] == "up" &&
		(up.Name != "key" || slices.Equal(up.Args[:n], down.Args[:n]))
}

func (t *trial) toleranceWarnings() []string {
	if len(t.lab.world.Scenario.Tolerance) == 0 {
		return nil
	}
	if !variableStep(t.run.Info) {
		return []string{"tolerance has no effect: it is for a world with a variable step, and any other is compared exactly"}
	}
	var warnings []string
	if last := t.run.Values[t.run.States.Len()]; last != nil {
		for _, path := range t.lab.world.Tolerance.Unmatched(last) {
			warnings = append(warnings, fmt.Sprintf("tolerance has %q, which names nothing in the final state", path))
		}
	}
	return warnings
}
