package check

import (
	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/state"
)

// checkRepeat runs the reference again, and again in a fresh process if the host has one. It cannot
// see a difference that needs another machine or another day; the golden file does that.
func checkRepeat(t *trial) Result { return remember(t.lab, Repeat, t.repeat) }

func (t *trial) repeat() Result {
	result := Result{Compared: t.run.States.Len(), Fault: t.differsFromItself(false)}
	if result.Fault == nil && t.lab.world.Host.Traits().Fresh {
		result.Compared *= 2
		result.Fault = t.differsFromItself(true)
	}
	return result
}

// rerun makes the trial's run again. If near is above 0, it keeps the states round that tick.
func (t *trial) rerun(fresh bool, near int) *run.Run {
	const reach = 16
	return t.lab.execute(t.lab.world, t.run.Origin, fresh, func(d *run.Driver) {
		d.HashesOnly = !t.Reference && near == 0
		d.Keep = func(tick int) bool { return near > 0 && near-reach <= tick && tick <= near+reach }
		t.run.Plan(t.side().look())(d)
	})
}

func (t *trial) differsFromItself(fresh bool) *Fault {
	if m := run.Compare(t.run, t.rerun(fresh, 0)); m != nil {
		return t.repeatFault(m)
	}
	return nil
}

func (t *trial) repeatFault(m *run.Mismatch) *Fault {
	f := faultAtTick("the run differs from itself", t.run, min(m.Tick, t.run.States.Len()))
	f.Check = Repeat
	f.Cause = "two runs of the same seed, frames and inputs differ; look for map order, a global, the real clock, unseeded randomness or goroutines"
	f.Path, f.Want, f.Got = string(m.Aspect), m.Want, m.Got
	if len(m.Fields) > 0 {
		f.Path = m.Fields[0]
	}
	return f
}

// explainRepeat looks for two runs that differ, and keeps their states as they run: a run that does
// not repeat cannot be made again to read its values. seen is what failed the first time.
func (t *trial) explainRepeat(seen *Fault) *Fault {
	f := t.repeatFault(&run.Mismatch{Tick: max(seen.Tick, 1), Want: seen.Want, Got: seen.Got})
	f.Path = seen.Path
	if seen.Check != Repeat {
		f.Detail = "The " + seen.Check + " check failed, and came out otherwise when the same schedule ran again."
	}
	hasFresh := t.lab.world.Host.Traits().Fresh
	near := max(seen.Tick, 1)
	first := t.rerun(false, near)
	for try := range 2 + t.affordable(38) {
		second := t.rerun(hasFresh && try%2 == 1, near)
		m := run.Compare(first, second)
		if m == nil {
			continue
		}
		f = t.repeatFault(m)
		if want, got := first.Values[m.Tick], second.Values[m.Tick]; m.Aspect == run.InState && want != nil && got != nil {
			f.setDifferences(want, got, state.Tolerance{})
		} else if m.Aspect == run.InState && t.can(run.CanState) {
			near = m.Tick
			first = t.rerun(false, near)
			continue
		}
		break
	}
	if hasFresh {
		t.blameProcess(f)
	}
	return f
}

// blameProcess tells what lasts within a process from what changes between two. It takes several
// runs of each kind, so that luck does not name the cause.
func (t *trial) blameProcess(f *Fault) {
	agree := func(fresh bool) bool {
		first := t.rerun(fresh, 0)
		for range 1 + t.affordable(7) {
			if run.Compare(first, t.rerun(fresh, 0)) != nil {
				return false
			}
		}
		return true
	}
	switch {
	case agree(true):
		if run.Compare(t.rerun(true, 0), t.rerun(false, 0)) != nil {
			f.Cause = "a run inherits something from the one before, such as a global: runs in fresh processes agree"
		}
	case agree(false):
		f.Cause = "something differs between processes, such as a hash seed or an address: runs in one process agree"
	}
}
