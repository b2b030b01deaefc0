package spring

import (
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/replay/replay/world"
)

// cellTime is how long the mover takes over a cell when there are no ticks.
const cellTime = 10 * time.Millisecond

// variable takes one step a frame, as long as the frame's gap. The spring therefore depends on the
// frames. The mover is summed in integers and does not.
type variable struct {
	*state
	last      time.Duration
	travelled time.Duration
}

func newVariable(cfg world.Config) (world.World, error) {
	for _, p := range [][2]string{{"catch_up", "exact"}, {"input_timing", "timestamp"}} {
		if value := strings.TrimSpace(cfg.Params[p[0]]); value != "" && !strings.EqualFold(value, p[1]) {
			return world.World{}, fmt.Errorf("%s %.100q needs ticks, and step=variable has none; remove one of the two", p[0], value)
		}
	}
	w := &variable{state: start(), last: cfg.Origin}
	canvas := newCanvas()
	return world.World{
		Frame: w.frame,
		State: func() any { return w.state },
		Draw:  func() image.Image { return canvas.paint(cfg.Probe, massAt(w.x), w.mover) },
	}, nil
}

func (w *variable) frame(now time.Duration, inputs []world.Input) error {
	if now > w.last {
		w.swing(float64(now-w.last) / float64(time.Second))
	}
	for _, in := range inputs {
		if turns(in) {
			w.travel(max(w.last, min(in.At, now)))
			w.heading = -w.heading
		}
	}
	w.travel(now)
	return nil
}

func (w *variable) travel(to time.Duration) {
	w.travelled += max(0, to-w.last) * time.Duration(w.heading)
	w.last = to
	w.mover = float64(w.travelled) / float64(cellTime)
}
