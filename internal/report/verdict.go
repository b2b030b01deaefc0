package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/replay/replay/verify"
)

func verdictWord(r Result) span {
	switch {
	case r.Err != nil:
		return yellow.of("ERROR")
	case r.failed():
		return alarm.of("FAILED")
	case r.interrupted():
		return yellow.of("STOPPED")
	case r.empty():
		return yellow.of("EMPTY")
	}
	return cheer.of("PASSED")
}

func (r Result) interrupted() bool { return r.Report.Fuzz != nil && r.Report.Fuzz.Interrupted }

// empty results are those of a shard whose share was nothing. They are no failure, and no pass.
func (r Result) empty() bool { return len(r.checks(verify.Passed)) == 0 }

// verdict says in one line how a scenario came out, and how much was left out.
func verdict(r Result) string {
	if r.Err != nil {
		return "could not be run"
	}
	if r.failed() {
		return failure(r)
	}
	passed := len(r.checks(verify.Passed))
	text := Count(passed, "check") + " hold"
	if passed == 1 {
		text += "s"
	}
	switch fuzz := r.Report.Fuzz; {
	case r.empty() && !r.interrupted():
		return "nothing was compared"
	case r.Recorded:
		return sameness(r)
	case r.interrupted():
		text = "interrupted; " + text + " in the " + Count(fuzz.Cases, "case") + " tried"
	case fuzz != nil:
		text += " in " + Count(fuzz.Cases, "case")
	case len(r.Report.Runs) > 0:
		text += " under " + Count(len(r.Report.Runs), "schedule")
	}
	if n := len(r.checks(verify.Unavailable)); n > 0 {
		text += fmt.Sprintf("; %d could not run", n)
	}
	return text + uncompared(r.state())
}

// sameness is the verdict on a playback or a pair of files.
func sameness(r Result) string {
	c := r.state()
	if passed := r.checks(verify.Passed); c.Compared == 0 && len(passed) > 0 {
		c = passed[len(passed)-1]
	}
	return fmt.Sprintf("the same over %d %s", c.Compared, unit(c.Compared, c.Unit)) + uncompared(r.state())
}

func uncompared(state verify.Check) string {
	if state.Uncompared == 0 {
		return ""
	}
	return fmt.Sprintf("; %d of %d %s left uncompared", state.Uncompared, state.Compared+state.Uncompared, cmp.Or(state.Unit, "ticks"))
}

func failure(r Result) string {
	var found []string
	for _, f := range r.Report.Findings {
		text := f.Check
		if f.Tick > 0 {
			text += fmt.Sprintf(" at tick %d", f.Tick)
		}
		if f.Schedule != "" && !r.Recorded {
			text += " under " + f.Schedule
		}
		found = append(found, text)
	}
	if r.interrupted() {
		found = append(found, "interrupted, so it may shrink further")
	}
	return strings.Join(found, "; ")
}

// total is the verdict on several scenarios.
func total(results []Result) (word span, text string) {
	var passed, failed, broken, empty int
	var state verify.Check
	for _, r := range results {
		switch {
		case r.Err != nil:
			broken++
		case r.failed():
			failed++
		case r.empty():
			empty++
		default:
			passed++
			state.Compared += r.state().Compared
			state.Uncompared += r.state().Uncompared
		}
	}
	word, text = cheer.of("PASSED"), fmt.Sprintf("%s: %d passed", Count(len(results), "scenario"), passed)
	if passed == 0 {
		word = yellow.of("EMPTY")
	}
	if empty > 0 {
		text += fmt.Sprintf(", %d compared nothing", empty)
	}
	if failed > 0 {
		word, text = alarm.of("FAILED"), text+fmt.Sprintf(", %d failed", failed)
	}
	if broken > 0 {
		word, text = yellow.of("ERROR"), text+fmt.Sprintf(", %d could not be run", broken)
	}
	return word, text + uncompared(state)
}
