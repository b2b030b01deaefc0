package check

import (
	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/state"
)

const unrepeatable = "two runs of the same seed, frames and inputs differ; " +
	"look for map order, a global, the real clock, unseeded randomness or goroutines"

// checkRepeat runs the reference again, and again in a fresh process if the host has one. It cannot
// see a difference that needs another machine or another day; the golden file does that.
func checkRepeat(t *trial) Result {
	result := Result{Compared: t.run.States.Len(), Fault: t.differsFromItself(false)}
	if result.Fault == nil && t.lab.world.Host.Traits().Fresh {
		result.Compared *= 2
		result.Fault = t.differsFromItself(true)
	}
	return result
}

// rerun makes the trial's run again, and keeps the states of the ticks from..to.
func (t *trial) rerun(fresh bool, from, to int) *run.Run {
	return t.lab.execute(t.lab.world, t.run.Origin, fresh, func(d *run.Driver) {
		d.HashesOnly = !t.Reference && to == 0
		d.Keep = func(tick int) bool { return from <= tick && tick <= to }
		t.run.Plan(t.side().look())(d)
	})
}

func (t *trial) differsFromItself(fresh bool) *Fault {
	m := run.Compare(t.run, t.rerun(fresh, 0, 0))
	if m == nil {
		return nil
	}
	f := t.repeatFault(m)
	f.explain = func(f *Fault) { t.explainRepeat(f, m, fresh) }
	return f
}

func (t *trial) repeatFault(m *run.Mismatch) *Fault {
	f := faultAtTick("the run differs from itself", t.run, m.Tick)
	f.Check, f.Cause = Repeat, unrepeatable
	f.Path, f.Want, f.Got = string(m.Aspect), m.Want, m.Got
	if len(m.Fields) > 0 {
		f.Path = m.Fields[0]
	}
	return f
}

// explainRepeat runs twice more and keeps the states near the mismatch, since a run that does not
// repeat cannot be made again to read its values.
func (t *trial) explainRepeat(f *Fault, m *run.Mismatch, fresh bool) {
	const reach = 16
	if m.Aspect == run.InState {
		a, b := t.rerun(false, m.Tick-reach, m.Tick+reach), t.rerun(fresh, m.Tick-reach, m.Tick+reach)
		if again := run.CompareStates(a, b); again != nil {
			*f = *t.repeatFault(again)
			if want, got := a.Values[again.Tick], b.Values[again.Tick]; want != nil && got != nil {
				f.setDifferences(want, got, state.Tolerance{})
			}
		}
	}
	if !t.lab.world.Host.Traits().Fresh {
		return
	}
	switch freshAgree := run.Compare(t.rerun(true, 0, 0), t.rerun(true, 0, 0)) == nil; {
	case freshAgree:
		f.Cause = "a run inherits something from the one before, such as a global: runs in fresh processes agree"
	case fresh:
		f.Cause = "something differs between processes, such as a hash seed or an address: runs in one process agree"
	}
}
