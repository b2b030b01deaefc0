package check

import (
	"cmp"
	"sort"

	"github.com/replay/replay/internal/run"
)

// checkEvents holds that each tick has the baseline's events, in order. It cannot see an effect,
// such as a sound, that the world does not report.
func checkEvents(t *trial) Result {
	switch {
	case t.Reference && t.lab.Against != nil:
		return t.against(run.InEvents)
	case t.Reference:
		return Result{moot: true}
	}
	b := t.baseline()
	m := run.CompareEvents(b.run, t.run)
	if parted := run.CompareStates(b.run, t.run); parted != nil && parted.Tick > b.sure && (m == nil || m.Tick > parted.Tick) {
		m = parted // events that agree after the states have parted prove nothing
	}
	ticks, failed := b.judge(t.run, m)
	result := Result{Compared: eventsThrough(t.run, ticks.Compared)}
	if left := eventsThrough(t.run, t.run.Ticks()) - result.Compared; ticks.Unavailable {
		result.Uncompared, result.Unavailable, result.Reason = left, true, ticks.Reason
	}
	switch {
	case failed:
		result.Fault = t.lab.tickFault("events differ", b.side, t.side(), m.Tick, m)
	case result.Compared+result.Uncompared == 0:
		return unavailable(cmp.Or(needEvents(t), ticks.Reason, "no event fell in the ticks that both runs reached"))
	}
	return result
}

func eventsThrough(r *run.Run, tick int) int {
	return sort.Search(len(r.Events), func(i int) bool { return r.Events[i].Tick > tick })
}
