package check

import (
	"time"

	"github.com/replay/replay/internal/run"
)

// Explain makes a failing schedule again, and returns its fault with the field or pixel and the
// cause. The fault is repeat's if the schedule turns out to differ from itself.
func (l *Lab) Explain(c Case, seen *Fault) (*Fault, error) {
	if seen.Check == Crash {
		return seen, nil
	}
	var f *Fault
	crash, err := attempt(func() {
		t := l.trialOf(c)
		if seen.Check != Repeat && l.wants(Repeat) {
			f = t.differsFromItself(false)
		}
		if f == nil {
			f = Find(seen.Check).on(t).Fault
		}
		if f == nil {
			f = flaky(seen)
		}
		if f.explain != nil {
			f.explain(f)
		}
		t.diagnose(f)
	})
	switch {
	case err != nil:
		return nil, err
	case crash != nil && f == nil:
		return crash, nil
	}
	return f, nil
}

// flaky is the fault of a check that failed once and then passed.
func flaky(seen *Fault) *Fault {
	f := *seen
	if f.Check != Repeat {
		f.Detail = "The " + f.Check + " check failed once, and passed when the same schedule ran again."
		f.Check, f.Cause = Repeat, unrepeatable
	}
	return &f
}

// ValueAt runs a schedule of a world with no ticks, and returns a field at one of its checkpoints.
func (l *Lab) ValueAt(c Case, at time.Duration, path string) (text string, found bool, err error) {
	_, err = attempt(func() {
		var r *run.Run
		if c.Reference {
			r = l.reference().run
		} else {
			r = l.newTrial(c, false).run
		}
		for n := 1; n <= len(r.Checkpoints) && !found; n++ {
			if r.TimeOf(n) == at && r.Values[n] != nil {
				text, found = r.Values[n].Lookup(path)
			}
		}
	})
	return text, found, err
}
