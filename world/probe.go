package world

import "time"

// Probe is how a world tells the harness what it does. Only Tick is required. The zero Probe does
// nothing, so the calls can stay in a shipped game.
type Probe struct{ to *Observer }

// Observer receives the calls made on a Probe. The harness supplies its own; make one to unit-test
// a loop. A nil func ignores its call.
type Observer struct {
	Tick    func()
	Alpha   func(alpha float64)
	Event   func(text string)
	Used    func(Input)
	Handled func(Input)
	Sprite  func(id string, x, y float64)
	Wake    func(at time.Duration)
	Speed   func(speed float64)
}

// NewProbe returns a Probe that calls o.
func NewProbe(o Observer) Probe { return Probe{&o} }

// Enabled reports whether anything listens, so that a game can skip building an event's text.
func (p Probe) Enabled() bool { return p.to != nil }

// Tick reports that a tick has just run. World.State is read before it returns.
func (p Probe) Tick() {
	if p.to != nil && p.to.Tick != nil {
		p.to.Tick()
	}
}

// Alpha reports, in each Frame, how far the picture is from the previous tick (0) to the newest
// (1). Without it, a picture counts as the newest tick's.
func (p Probe) Alpha(alpha float64) {
	if p.to != nil && p.to.Alpha != nil {
		p.to.Alpha(alpha)
	}
}

// Event reports something that happened. It counts with the next call of Tick.
func (p Probe) Event(text string) {
	if p.to != nil && p.to.Event != nil {
		p.to.Event(text)
	}
}

// Used reports that the tick now running took in off its queue, even if only to ignore it.
func (p Probe) Used(in Input) {
	if p.to != nil && p.to.Used != nil {
		p.to.Used(in)
	}
}

// Handled reports that code outside any tick, such as a pause menu, took in.
func (p Probe) Handled(in Input) {
	if p.to != nil && p.to.Handled != nil {
		p.to.Handled(in)
	}
}

// Sprite reports, from Draw or DrawTick, where something is drawn: in world coordinates, and
// before culling. The id must stay with the thing for as long as it lives.
func (p Probe) Sprite(id string, x, y float64) {
	if p.to != nil && p.to.Sprite != nil {
		p.to.Sprite(id, x, y)
	}
}

// Wake reports, from Frame, the host clock's reading at which the world next needs a frame. A frame
// that does not call it asks for none.
func (p Probe) Wake(at time.Duration) {
	if p.to != nil && p.to.Wake != nil {
		p.to.Wake(at)
	}
}

// Speed reports a change in how fast game time runs against host time. It is 1 at the start, and 0
// is paused.
func (p Probe) Speed(speed float64) {
	if p.to != nil && p.to.Speed != nil {
		p.to.Speed(speed)
	}
}
