package verify

import (
	"cmp"
	"slices"

	"github.com/replay/replay/internal/check"
)

func (j *job) finding(f *check.Fault, schedule string) Finding {
	finding := Finding{
		Scenario: j.world.Name, Check: f.Check, Schedule: schedule, Tick: f.Tick, At: f.At, Summary: f.Summary(schedule),
		Path: f.Path, Want: f.Want, Got: f.Got, Cause: f.Cause, Rerun: j.rerun(schedule),
		Declare: f.Declare, MoreCount: f.MoreCount, Detail: f.Detail,
	}
	for _, d := range f.More {
		finding.More = append(finding.More, Difference(d))
	}
	if p := f.Pixels; p != nil {
		finding.Pixels = &Pixels{p.Count, [4]int{p.Box.Min.X, p.Box.Min.Y, p.Box.Dx(), p.Box.Dy()}, [2]int{p.First.X, p.First.Y}}
	}
	if w := j.parts.Watcher; w != nil && !f.Fatal && !f.Costly {
		w.Found(j.ctx, f.WantSide, f.GotSide)
	}
	return finding
}

func (j *job) rerun(schedule string) string {
	if j.options.Rerun == nil {
		return ""
	}
	return j.options.Rerun(schedule)
}

// fold makes one finding of all that failed: that of the first check, under its plainest schedule.
func (j *job) fold(tried []*entry) error {
	failures := j.tally.failures()
	if len(failures) == 0 {
		return nil
	}
	name := failures[0].Check
	failing := slices.DeleteFunc(slices.Clone(tried), func(e *entry) bool { return e.outcome.Results[name].Fault == nil })
	e := slices.MinFunc(failing, func(a, b *entry) int { return cmp.Compare(a.Plainness, b.Plainness) })
	c, err := e.makeCase()
	if err != nil {
		return err
	}
	fault, err := e.lab.Explain(c, e.outcome.Results[name].Fault)
	if err != nil {
		return err
	}
	if fault.Check != name {
		j.tally.of(fault.Check).failed = []string{e.Name}
	}
	f := j.finding(fault, e.Name)
	f.Also = j.tally.failures()
	if f.Check == check.State && j.parts.Against == nil && !j.world.Info.Ticked() {
		if f.Values, err = valuesUnder(tried, f); err != nil {
			return err
		}
	}
	j.report.addFinding(f)
	return nil
}

// valuesUnder reads the finding's field under each schedule. With no ticks to count, seeing it grow
// with the frame rate is the quickest way to the cause.
func valuesUnder(tried []*entry, f Finding) ([]ScheduleValue, error) {
	var values []ScheduleValue
	for _, e := range tried {
		if !e.outcome.Finished {
			continue
		}
		c, err := e.makeCase()
		if err != nil {
			return nil, err
		}
		text, found, err := e.lab.ValueAt(c, f.At, f.Path)
		if err != nil {
			return nil, err
		}
		if found {
			values = append(values, ScheduleValue{e.Name, text})
		}
	}
	return values, nil
}

// requireChecks fails a run in which a required check could not do all its work.
func (j *job) requireChecks() {
	for _, name := range j.required {
		n := j.tally.of(name)
		if reason, left := j.left[name]; !j.report.OK || left && reason == "" || n.short == "" && n.compared > 0 {
			continue
		}
		if n.short == "" && j.options.Shards > 1 || name == check.Golden && j.options.Update {
			continue // it runs in another shard, or is about to be written
		}
		schedule := cmp.Or(n.short, j.world.ReferenceSpec())
		j.report.addFinding(Finding{
			Scenario: j.world.Name, Check: name, Schedule: schedule, Rerun: j.rerun(schedule),
			Summary: name + " is required, but is unavailable under " + schedule,
			Cause:   cmp.Or(n.lack, j.left[name], onlyReference),
		})
	}
}
