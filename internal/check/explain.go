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
		t, again := l.confirm(c, seen)
		if f = again; f == nil {
			f = t.explainRepeat(seen)
			return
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
	case crash != nil && f.Cause == "":
		f.Cause = "not isolated, since the world failed in a rerun: " + crash.Cause
	}
	return f, nil
}

// confirm runs a failing check again, with all its runs made anew, and returns its fault if that is
// the same each time. A world that is only a little random agrees with itself now and then by luck,
// and must not be blamed on whichever check it upset first.
func (l *Lab) confirm(c Case, seen *Fault) (t *trial, f *Fault) {
	for round := 0; round == 0 || round < t.affordable(4); round++ {
		t = l.variant(func(*Lab) {}).trialOf(c)
		if seen.Check == Repeat {
			return t, nil
		}
		f = Find(seen.Check).on(t).Fault
		if !l.wants(Repeat) && f != nil {
			return t, f
		}
		if f == nil || f.At != seen.At || f.Want != seen.Want || f.Got != seen.Got || round == 0 && t.differsFromItself(false) != nil {
			return t, nil
		}
	}
	return t, f
}

// affordable scales a count of reruns down for a long run, where luck is rarer and a rerun dearer.
func (t *trial) affordable(reruns int) int {
	const short = 5000
	return max(1, reruns*short/max(short, len(t.run.Frames), t.run.Ticks()))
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
