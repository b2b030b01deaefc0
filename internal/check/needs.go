package check

import (
	"context"

	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/subject"
)

// need returns what a trial lacks for a check and how to add it, or "".
type need func(*trial) string

func unless(has bool, lack string) string {
	if has {
		return ""
	}
	return lack
}

func needTicks(t *trial) string {
	if t.can(run.Millisecond) {
		return "a component reports no ticks"
	}
	return unless(t.run.Info.Ticked(), "the world has no ticks: give it a Rate, and call Tick after each one")
}

func needDraw(t *trial) string {
	return unless(t.can(run.CanDraw), "the world does not draw: add Draw")
}

func needSeparateDraw(t *trial) string {
	switch {
	case t.can(run.DrawsInFrame):
		return "the world draws inside its frame, so it cannot be run undrawn"
	case t.can(run.Millisecond):
		return ""
	}
	return needDraw(t)
}

func needUsed(t *trial) string {
	return unless(t.can(run.ReportsUsed), "the world does not report its inputs: call Used for each, and set ReportsUsed")
}

func needInputs(t *trial) string {
	return unless(len(t.run.Deliveries) > 0, "the scenario has no inputs: add some under inputs")
}

func needSave(t *trial) string {
	if t.can(run.Millisecond) {
		return "a component cannot be saved"
	}
	return unless(t.can(run.CanSave), "the world cannot be saved: add Save and Load")
}

func needWake(t *trial) string {
	return unless(t.run.Wakes() || t.can(run.Millisecond) && t.baseline().run.Wakes(), "the world asks for no wake: call Wake in Frame")
}

func needAlpha(t *trial) string {
	return unless(t.run.HasAlpha(), "the world reports no alpha: call Alpha in Frame if it blends")
}

func needSprites(t *trial) string {
	return unless(t.sawSprite, "the world reports no sprites: call Sprite while drawing")
}

func needExpectations(t *trial) string {
	return unless(len(t.lab.world.Expect) > 0, "the scenario expects nothing: add lines under expect")
}

func (c Check) missing(t *trial) string {
	for _, n := range c.needs {
		if lack := n(t); lack != "" {
			return lack
		}
	}
	return ""
}

// Offer says whether a check can run on a world.
type Offer struct {
	Check string
	// Missing is what to add, or "" if the check can run.
	Missing string
}

// Offers runs the reference once, and says which checks its world allows.
func Offers(ctx context.Context, world *subject.Ready) (offers []Offer, err error) {
	lab := NewLab(ctx, world, Names(), world.Length, world.Inputs)
	crash, err := attempt(func() {
		t := lab.referenceTrial(true)
		for _, c := range Table {
			offer := Offer{c.Name, c.missing(t)}
			if c.Name == "events" && offer.Missing == "" {
				offer.Missing = unless(len(t.run.Events) > 0, noEvents)
			}
			offers = append(offers, offer)
		}
	})
	if crash != nil {
		err = &run.Failure{Cause: crash.Summary(world.ReferenceSpec()) + ": " + crash.Cause, Detail: crash.Detail}
	}
	return offers, err
}
