package check

import (
	"context"

	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/subject"
)

// need returns what a trial lacks for a check and how to add it, or "".
type need func(*trial) string

// unless returns "" if the trial has something, and otherwise the lack and how to mend it.
func unless(has bool, lack, mend string) string {
	switch {
	case has:
		return ""
	case mend == "":
		return lack
	}
	return lack + ": " + mend
}

func (t *trial) dialect() run.Dialect { return t.lab.world.Host.Traits().Dialect }

func needTicks(t *trial) string {
	return unless(t.run.Info.Ticked(), "the world reports no ticks", t.dialect().Ticks)
}

func needDraw(t *trial) string {
	return unless(t.can(run.CanDraw), "the world does not draw", t.dialect().Draw)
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
	return unless(t.can(run.ReportsUsed), "the world does not report its inputs", t.dialect().Used)
}

func needInputs(t *trial) string {
	return unless(len(t.run.Deliveries) > 0, "the scenario has no inputs", "add some under inputs")
}

func needSave(t *trial) string {
	return unless(t.can(run.CanSave), "the world cannot be saved", t.dialect().Save)
}

func needWake(t *trial) string {
	return unless(t.run.Wakes() || t.can(run.Millisecond) && t.baseline().run.Wakes(), "the world asks for no wake", t.dialect().Wake)
}

func needAlpha(t *trial) string {
	return unless(t.run.HasAlpha(), "the world reports no alpha", t.dialect().Alpha)
}

func needSprites(t *trial) string {
	return unless(t.sawSprite, "the world reports no sprites", t.dialect().Sprite)
}

// needEvents is not in the table, since a run with no event may differ from a baseline with some.
func needEvents(t *trial) string {
	return unless(len(t.run.Events) > 0, "the world reported no event", t.dialect().Event)
}

func needExpectations(t *trial) string {
	return unless(len(t.lab.world.Expect) > 0, "the scenario expects nothing", "add lines under expect")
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
				offer.Missing = needEvents(t)
			}
			offers = append(offers, offer)
		}
	})
	if crash != nil {
		err = &run.Failure{Cause: crash.Summary(world.ReferenceSpec()) + ": " + crash.Cause, Detail: crash.Detail}
	}
	return offers, err
}
