package evidence

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/replay/replay/internal/check"
	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/scenario"
	"github.com/replay/replay/internal/subject"
	"github.com/replay/replay/verify"
)

// The checks, besides those that package check names, whose findings are shown in ways of their own.
const (
	purityCheck   = "purity"
	pacingCheck   = "pacing"
	inputCheck    = "input"
	resumeCheck   = "resume"
	boundaryCheck = "boundary"
	betweenCheck  = "between"
	motionCheck   = "motion"
)

// inquiry looks into one finding. It runs each side once for its frames and values, and again for
// the pictures that these call for.
type inquiry struct {
	verify.Finding
	// want is nil if the finding holds one run to a rule.
	want, got *side
}

// side is a witness, and what its first rerun showed.
type side struct {
	subject.Witness
	name string
	// resumes saves and loads the world just before the fault's frame.
	resumes bool
	reading
}

var errEnough = errors.New("the rerun has gone far enough")

// newInquiry returns nil if the finding has no run to show.
func (g *Gatherer) newInquiry(ctx context.Context, f verify.Finding, pinned bool) (*inquiry, error) {
	want, got := g.want, g.got
	switch {
	case f.Check == check.Repeat:
		world, err := g.parts.Open(ctx)
		if err != nil {
			return nil, err
		}
		if got, err = g.witnessOf(world, f); got == nil {
			return nil, err
		}
		want = got
	case got == nil || got.Frame < 0 || got.Frame >= len(got.Script.Instants), f.Check == resumeCheck && want == nil:
		return nil, nil
	case f.Check == check.Golden && f.At == 0:
		return nil, nil // the file is of another run altogether
	case f.Check == inputCheck && want == nil && got.World.Info.Ticked():
		want, pinned = referenceOf(got), false
	case f.Check == check.Expect:
		got = witnessAt(got.World, got.Script, f.At) // the event may never have come
	}
	q := &inquiry{Finding: f, got: &side{Witness: *got, name: f.Schedule, resumes: f.Check == resumeCheck}}
	if want != nil {
		q.want = &side{Witness: *want, name: "the reference"}
		q.nameSides(pinned)
	}
	return q, nil
}

func (q *inquiry) nameSides(pinned bool) {
	switch {
	case q.want.World != q.got.World:
		q.want.name, q.got.name = q.want.World.Name, q.got.World.Name
	case q.Check == check.Repeat:
		q.want.name, q.got.name = "one run", "another run"
	case q.Check == purityCheck:
		q.want.name, q.got.name = "drawing off", "drawing on"
	case q.Check == resumeCheck:
		q.want.name, q.got.name = "never saved", "saved and loaded"
	case q.Check == boundaryCheck:
		q.want.name = "the tick frame"
	case q.Check == betweenCheck:
		q.want.name = "after other frames"
	case q.got.World.Info.Can.Has(run.Millisecond):
		q.want.name = "the twin"
	case pinned:
		q.want.name = "the pinned reference"
	}
}

// witnessOf makes a side for a run that does not repeat, of which the check keeps none.
func (g *Gatherer) witnessOf(world *subject.Ready, f verify.Finding) (*subject.Witness, error) {
	i := slices.IndexFunc(world.Schedules, func(s scenario.Schedule) bool { return s.Name == f.Schedule })
	var spec scenario.Schedule
	var err error
	switch {
	case f.Length != "":
		return nil, nil // a fuzz case has inputs of its own
	case i >= 0:
		spec = world.Schedules[i]
	default:
		if spec, err = world.ParseSchedule(scenario.Text{Value: f.Schedule}); err != nil {
			return nil, err
		}
	}
	frames, err := spec.Generate()
	if err != nil || frames.Wakes {
		return nil, err
	}
	return witnessAt(world, run.NewScript(world.Info, frames, spec.Inputs), f.At), nil
}

func witnessAt(world *subject.Ready, script run.Script, at time.Duration) *subject.Witness {
	frame, _ := slices.BinarySearch(script.Instants, at)
	return &subject.Witness{World: world, Script: script, Frame: min(frame, len(script.Instants)-1)}
}

// referenceOf gives the inputs of got to a run with one frame on each boundary.
func referenceOf(got *subject.Witness) *subject.Witness {
	rate, instants := got.World.Info.Rate, got.Script.Instants
	w := &subject.Witness{World: got.World, Frame: int(rate.Ticks(instants[got.Frame]))}
	for n := range rate.Ticks(instants[len(instants)-1]) + 1 {
		w.Script.Instants = append(w.Script.Instants, rate.Boundary(n))
	}
	for _, d := range got.Script.Deliveries {
		d.Frame, _ = slices.BinarySearch(w.Script.Instants, d.Input.At)
		w.Script.Deliveries = append(w.Script.Deliveries, d)
	}
	return w
}

func (q *inquiry) sides() []*side {
	if q.want == nil {
		return []*side{q.got}
	}
	return []*side{q.want, q.got}
}

func (q *inquiry) gather(ctx context.Context, e *Evidence) error {
	for _, s := range q.sides() {
		if err := q.read(ctx, s); err != nil {
			return err
		}
	}
	if closeUp := q.closeUp(e.Whole); closeUp.To > 0 {
		e.CloseUp = closeUp
	}
	e.Plots = q.plots(e)
	return q.film(ctx, e)
}

// closeUp shows the sides round the fault, unless the whole run is short enough to show that.
func (q *inquiry) closeUp(whole Timeline) Timeline {
	info := q.got.World.Info
	span := closeSpan(info)
	i := slices.IndexFunc(whole.Lanes, func(l Lane) bool { return l.Name == q.Schedule })
	if whole.To <= 2*span || i < 0 || whole.Lanes[i].Fault == nil {
		return Timeline{}
	}
	fault := whole.Lanes[i].Fault
	t := Timeline{Title: "Round the fault", Rate: info.Rate, From: max(fault.At-span/2, 0)}
	t.To = min(t.From+span, whole.To)
	for _, s := range q.sides() {
		t.Lanes = append(t.Lanes, newLane(s.name, s.run, t.From, t.To))
	}
	t.Lanes[len(t.Lanes)-1].Fault = fault
	return t
}

// play runs a side's script until look returns false. look does the drawing.
func (s *side) play(ctx context.Context, prepare func(*run.Driver), look func(d *run.Driver, frame int) bool) (*run.Run, error) {
	r, err := s.World.Play(ctx, s.Script, func(d *run.Driver) {
		if prepare != nil {
			prepare(d)
		}
		s.Script.Plan(func(d *run.Driver, frame int) {
			if !look(d, frame) && d.Sync() {
				d.Stop(errEnough)
			}
			if s.resumes && frame == s.Frame-1 {
				d.Resume()
			}
		})(d)
	})
	switch {
	case err != nil && !errors.Is(err, errEnough):
		return nil, err
	case r.Crash != nil:
		return nil, &r.Crash.Failure
	}
	return r, nil
}

func (s *side) instant(frame int) time.Duration { return s.Script.Instants[frame] }
