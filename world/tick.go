package world

// Tick is what a Loop tells Step about the tick to run. It holds no host time, since a tick that
// knew any would depend on the frames.
type Tick struct {
	// N is the tick's number, 1 for the first of play. Warm-up ticks count up to 0.
	N int64
	// Inputs are those that reach this tick, oldest first. The slice is reused after Step returns.
	Inputs []Input
	Control
}

// Warmup reports whether the tick runs before play starts.
func (t Tick) Warmup() bool { return t.N < 1 }

// Control is what Step and Handle may ask of their Loop. The zero Control does nothing, so a unit
// test can call Step with a Tick of its own.
type Control struct{ pacer *pacer }

// Event reports something that happened, as Probe.Event does.
func (c Control) Event(text string) {
	if c.pacer != nil {
		c.pacer.probe.Event(text)
	}
}

// SetSpeed makes game time run at num/den of host time; (0, 1) pauses. It holds from the instant
// at which the tick was due or the input happened, not from the end of the frame. Only Handle can
// end a pause, since no tick runs in one. A negative speed is an error from Frame.
func (c Control) SetSpeed(num, den int64) {
	if c.pacer != nil {
		c.pacer.setSpeed(num, den)
	}
}

// Paused reports whether the speed is 0.
func (c Control) Paused() bool { return c.pacer != nil && c.pacer.paused() }
