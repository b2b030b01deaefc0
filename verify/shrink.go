package verify

import (
	"errors"

	"github.com/replay/replay/internal/check"
	"github.com/replay/replay/internal/fuzz"
	"github.com/replay/replay/internal/scenario"
	"github.com/replay/replay/internal/shrink"
	"github.com/replay/replay/timestep"
)

// errHung ends the shrinking when a case hangs: each further try might take the whole timeout.
var errHung = errors.New("a case hung")

// faultOf runs one check on a case, and returns its fault or a crash that came first.
func (j *fuzzJob) faultOf(c fuzz.Case, name string, undrawn bool) (*check.Fault, error) {
	checks := []string{name}
	if name == check.Crash {
		checks = j.checks() // a crash may come in any check's rerun
	}
	lab := check.NewLab(j.ctx, j.world, checks, c.Length(), c.Inputs)
	lab.Undrawn = undrawn
	outcome, err := lab.FirstFault(checkCase(c, ""))
	if err != nil {
		return nil, err
	}
	return outcome.Fault(), nil
}

// shrink returns the smallest case that fails the same check, or one that hangs.
func (j *fuzzJob) shrink(found failure) (failure, error) {
	name, best := found.fault.Check, found
	undrawn := false
	if !check.Find(name).Draws && name != check.Crash {
		// Drawing is most of a run's cost, and few faults of these checks need it.
		fault, err := j.faultOf(found.Case, name, true)
		if err != nil {
			return best, err
		}
		undrawn = fault != nil && fault.Check == name
		j.summary.ShrinkRuns++
	}
	_, runs, err := shrink.Case(found.Case, j.world.Rate, found.fault.At, shrink.Budget-j.summary.ShrinkRuns, func(c fuzz.Case) (bool, error) {
		fault, err := j.faultOf(c, name, undrawn)
		switch {
		case fault == nil:
			return false, err
		case fault.Fatal || fault.Costly:
			best = failure{c, fault}
			return false, errHung
		case fault.Check == name:
			best = failure{c, fault}
		}
		return fault.Check == name, nil
	})
	j.summary.ShrinkRuns += runs
	if errors.Is(err, errHung) {
		err = nil
	}
	return best, err
}

// conclude shrinks, explains and saves a failure. It is saved whatever interrupts the rest.
func (j *fuzzJob) conclude(found failure) (err error) {
	hung := func() bool { return found.fault.Fatal || found.fault.Costly }
	if !hung() {
		found, err = j.shrink(found)
	}
	spec := found.Spec(j.world.Rate)
	if err == nil && !hung() {
		var fault *check.Fault
		if fault, err = j.explain(found, spec); err == nil {
			found.fault = fault
		}
	}
	if found.fault.Cause == "" {
		found.fault.Cause = "not looked for, since the run was interrupted"
	}
	if n := j.tally.of(found.fault.Check); len(n.failed) == 0 {
		n.failed = []string{spec}
	}
	f := j.finding(found.fault, spec)
	f.Length, f.Inputs = timestep.FormatDuration(found.Length()), []string{}
	for _, in := range found.Inputs {
		f.Inputs = append(f.Inputs, scenario.FormatInput(in))
	}
	if dir := j.world.Failures; dir != "" {
		path, saveErr := scenario.SaveFailure(dir, scenario.Failure{Spec: spec, Length: found.Length(), Inputs: found.Inputs, Check: f.Check})
		if saveErr != nil {
			j.note(true, "the failure was not saved: "+saveErr.Error())
		} else {
			f.Saved, f.Rerun = path, j.rerun(path)
		}
	}
	j.report.addFinding(f)
	return err
}

// explain puts the shrunk case through every check, as verify will, and explains the first to fail.
func (j *fuzzJob) explain(found failure, spec string) (*check.Fault, error) {
	lab, c := j.labFor(found.Case), checkCase(found.Case, spec)
	if j.parts.Watcher != nil {
		lab.OnRun = j.parts.Watcher.Ran
	}
	outcome, err := lab.FirstFault(c)
	if err != nil {
		return nil, err
	}
	if first := outcome.Fault(); first != nil {
		found.fault = first
	}
	return lab.Explain(c, found.fault)
}
