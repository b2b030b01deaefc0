package check

import (
	"fmt"

	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/subject"
	"github.com/replay/replay/timestep"
)

// checkCrash only counts: a run that crashes halts whichever check made it, and becomes this
// check's fault. It cannot see a panic on another goroutine of a Go world, which ends the process.
func checkCrash(t *trial) Result { return Result{Compared: len(t.run.Frames)} }

func crashFault(w *subject.Ready, r *run.Run) *Fault {
	c := r.Crash
	f := &Fault{
		Check: Crash, What: "the world fails", At: c.At, Cause: c.Cause, Detail: c.Detail,
		Where: fmt.Sprintf("in %s at %s", c.Op, timestep.FormatDuration(c.At)), Costly: c.Slow, Fatal: c.Fatal,
	}
	if w.Info.Ticked() {
		f.Tick = c.Tick
		f.Where += fmt.Sprintf(", before the end of tick %d", c.Tick)
	}
	return f
}
