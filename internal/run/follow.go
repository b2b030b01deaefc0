package run

import (
	"time"

	"github.com/replay/replay/schedule"
	"github.com/replay/replay/world"
)

// Follow is the plan of a schedule. Start.Origin must be the schedule's.
func Follow(s schedule.Schedule, inputs []world.Input, look Look) Plan {
	return func(d *Driver) {
		script := NewScript(d.Run.Info, s, inputs)
		if s.Wakes {
			followWakes(d, script, s.Stalls, inputs, look)
			return
		}
		script.Plan(look)(d)
	}
}

// followWakes sends the script's frames, and one more at each wake that the world asks for.
func followWakes(d *Driver, s Script, stalls []schedule.Stall, inputs []world.Input, look Look) {
	fixed, checkpoints := 0, s.Checkpoints
	for at := time.Duration(0); ; {
		due := 0
		for due < len(inputs) && inputs[due].At <= at {
			due++
		}
		frame := len(d.Run.Instants)
		d.Frame(at, inputs[:due])
		inputs = inputs[due:]
		checkpoint := d.Run.Info.Can.Has(Millisecond)
		if s.Instants[fixed] == at {
			if len(checkpoints) > 0 && checkpoints[0] == fixed {
				checkpoint, checkpoints = true, checkpoints[1:]
			}
			fixed++
		}
		if checkpoint {
			d.Checkpoint()
		}
		if look != nil {
			look(d, frame)
		}
		if !d.Sync() || fixed == len(s.Instants) {
			return
		}
		at = nextWake(d.Run, frame, s.Instants[fixed], stalls, inputs)
	}
}

func nextWake(r *Run, frame int, fixed time.Duration, stalls []schedule.Stall, inputs []world.Input) time.Duration {
	now := r.Instants[frame]
	next, asked := r.Wake(frame)
	switch {
	case asked && next <= now:
		next = now + time.Millisecond // a host takes time, or the run would never end
	case !asked && len(inputs) > 0:
		next = inputs[0].At // a world that sleeps is woken by its player
	case !asked:
		return fixed
	}
	if next > fixed || stalled(stalls, next) {
		return fixed
	}
	return next
}
