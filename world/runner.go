package world

import (
	"image"
	"time"

	"github.com/replay/replay/timestep"
)

// Runner is a Loop that has been started. A game calls Frame and then draws View, once for each
// frame of its host. It is not safe for concurrent use.
type Runner[S any] struct {
	loop      Loop[S]
	pacer     *pacer
	prev, cur *S
}

// Frame brings the simulation up to now, a reading of the host clock, and allocates nothing. Game
// time starts at the first frame, and a reading that goes back passes no time. inputs are those
// that arrived since the last frame, oldest first; their Args are kept until a tick takes them.
// An input stamped outside the frame's gap counts as at the nearer end.
func (r *Runner[S]) Frame(now time.Duration, inputs []Input) error {
	return r.pacer.frame(now, inputs)
}

// View returns what the last frame shows. If S needs a Copy and the Loop has none, there are no
// snapshots: Prev and Cur are both the live state.
func (r *Runner[S]) View() View[S] {
	v := r.viewAt(r.pacer.alpha())
	v.Paused = r.pacer.paused()
	return v
}

// Wake returns the host clock's first reading at which a frame will run a tick, or false while
// paused. While ticks are owed, that is the last frame's own reading.
func (r *Runner[S]) Wake() (time.Duration, bool) { return r.pacer.wake() }

// Dropped returns how many ticks a cap has dropped so far.
func (r *Runner[S]) Dropped() int64 { return r.pacer.Dropped }

// World returns r as the harness sees it.
func (r *Runner[S]) World() World {
	l := &r.loop
	w := World{
		Rate:        l.Rate,
		Convention:  l.Convention,
		Frame:       r.Frame,
		State:       func() any { return l.State },
		ReportsUsed: true,
	}
	drawTick := l.DrawTick
	if drawTick == nil {
		drawTick = l.Draw
	}
	if l.Draw != nil {
		w.Draw = func() image.Image { return l.Draw(r.View()) }
	}
	if drawTick != nil {
		w.DrawTick = func() image.Image { return drawTick(r.viewAt(timestep.Alpha{Num: 1, Den: 1})) }
	}
	if l.Save != nil {
		w.Save, w.Load = r.Save, r.Load
	}
	return w
}

func (r *Runner[S]) viewAt(a timestep.Alpha) View[S] {
	p := r.pacer
	return View[S]{Prev: r.prev, Cur: r.cur, Alpha: a, Tick: p.Ran - p.warmup, Time: p.shown(a), probe: p.probe}
}

func (r *Runner[S]) step(t Tick) {
	r.loop.Step(r.loop.State, t)
	r.prev, r.cur = r.cur, r.prev
	r.snapshot()
}

func (r *Runner[S]) handle(in Input) bool {
	if r.loop.Handle == nil || !r.loop.Handle(r.loop.State, in, Control{r.pacer}) {
		return false
	}
	r.snapshot() // a menu must show its change though no tick runs
	return true
}

func (r *Runner[S]) snapshot() {
	if r.loop.Copy != nil {
		r.loop.Copy(r.cur, r.loop.State)
	}
}
