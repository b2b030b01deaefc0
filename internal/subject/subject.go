// Package subject pairs a scenario with the host of its world. It lets the command hand any host
// to package verify, whose users see neither.
package subject

import (
	"context"
	"fmt"

	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/scenario"
)

// Subject is a world and the scenario to run it under.
type Subject struct{ parts Parts }

// Parts is what a Subject holds. Whoever made the host closes it.
type Parts struct {
	Scenario *scenario.Scenario
	Host     run.Host
	// Against, if set, is another build or port of the world, to compare with tick by tick.
	Against *Parts
	// Watcher, if set, is shown the runs behind a report.
	Watcher Watcher
	// Choices, if not nil, makes Fuzz try the one case that these bytes decide, for go test -fuzz.
	Choices []byte
}

// Watcher gathers more about a scenario than a report holds.
type Watcher interface {
	// Ran gets each schedule's run, perhaps on several goroutines. It must not keep the run.
	Ran(schedule string, r *run.Run)
	// Found gets the two sides of the finding, while their worlds can still be run. Either is
	// nil if the finding has no such side.
	Found(ctx context.Context, want, got *Witness)
}

// Witness is one side of a finding, and can be run again.
type Witness struct {
	World  *Ready
	Script run.Script
	// Undrawn runs show their side only if no frame is drawn.
	Undrawn bool
	// Frame is where it shows.
	Frame int
	// DrawTick says that the picture meant is DrawTick's.
	DrawTick bool
}

// New returns the Subject of p.
func New(p Parts) *Subject { return &Subject{p} }

// Of returns the parts of s.
func Of(s *Subject) Parts { return s.parts }

// Ready is a subject whose world has started once, so that its scenario could be resolved.
type Ready struct {
	*scenario.Resolved
	Host run.Host
	Info run.Info
	// Start starts the world at origin 0.
	Start run.Start
}

// Open starts the world to learn its rate, and resolves the scenario.
func (p Parts) Open(ctx context.Context) (*Ready, error) {
	setup, err := p.Scenario.Setup()
	if err != nil {
		return nil, err
	}
	start := run.Start{
		Seed: p.Scenario.Seed, Params: p.Scenario.Params, Mask: p.Scenario.Mask,
		Ignore: setup.Ignore, Timeout: setup.Timeout,
	}
	info, err := run.Hello(ctx, p.Host, start)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: the world would not start: %w", p.place(), err)
	}
	resolved, err := p.Scenario.Resolve(info.Rate)
	if err != nil {
		return nil, err
	}
	start.Warmup = resolved.Warmup
	return &Ready{resolved, p.Host, info, start}, nil
}

func (p Parts) place() string {
	if p.Scenario.Path != "" {
		return p.Scenario.Path
	}
	return p.Scenario.Name
}

// Play runs a script in a new world.
func (r *Ready) Play(ctx context.Context, s run.Script, plan run.Plan) (*run.Run, error) {
	start := r.Start
	start.Origin = s.Origin
	return run.Execute(ctx, r.Host, start, plan)
}

// ReferenceSpec is the schedule that the others are compared with.
func (r *Ready) ReferenceSpec() string {
	if r.Info.Ticked() {
		return "ticks"
	}
	return "60fps"
}
