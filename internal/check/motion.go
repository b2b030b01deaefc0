package check

import (
	"fmt"
	"slices"

	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/state"
)

// inset is how far inside each end of a tick its sprites are read, for a world without DrawTick.
const inset = 0.001

// checkMotion holds that a sprite stays within the box of its two tick positions, and that a
// newcomer or a teleport does not slide. It cannot see a wrong path within the box, or anything
// drawn without a call of Sprite.
func checkMotion(t *trial) Result {
	if t.takings() == nil && len(t.run.Speeds) > 0 {
		return unavailable("the speed changes, and " + needUsed(t))
	}
	if t.sprites.total == 0 {
		return Result{Reason: noInnerFrame}
	}
	course := t.newCourse()
	var result Result
	var suspects []int
	for tick := 1; tick <= t.run.Ticks(); tick++ {
		seen := t.sprites.at(tick)
		if len(seen) == 0 {
			continue
		}
		known, suspect := course.load(tick), false
		for i, s := range seen {
			l, ok := course.lane(s.id, i)
			if !known || !ok {
				result.Uncompared++
				continue
			}
			result.Compared++
			suspect = suspect || !l.holds(s.lo) || !l.holds(s.hi) || l.jumps && s.lo != s.hi
		}
		if suspect {
			suspects = append(suspects, tick)
		}
	}
	if len(suspects) > 0 {
		result.Fault = t.findStray(course, suspects)
	}
	if result.Uncompared > 0 || result.Compared == 0 {
		result.Unavailable = result.Compared == 0
		result.Reason = "some sprites had no known tick positions, as next to a handled input or in a sprite's last tick"
	}
	if t.sprites.total >= mostSightings {
		result.Unavailable, result.Reason = true, fmt.Sprintf("only the first %d ticks were compared, to bound memory", len(t.sprites.byTick)-1)
	}
	return result
}

// judgesMotion says whether a frame lies between the tick positions that the check will know.
func (t *trial) judgesMotion(r *run.Run, frame int) bool {
	f := r.Frames[frame]
	return f.HasAlpha && !paused(r, frame) && (t.can(run.CanDrawTick) || f.Alpha >= 2*inset && f.Alpha <= 1-2*inset)
}

// findStray reruns to see the suspect ticks frame by frame.
func (t *trial) findStray(c *course, suspects []int) (fault *Fault) {
	r := t.run
	t.lab.again(t.lab.undrawnSide(r), lastFrame(r), nil, func(d *run.Driver, frame int) {
		tick := int(r.Frames[frame].Ticks)
		if _, suspect := slices.BinarySearch(suspects, tick); !suspect || fault != nil && fault.Tick < tick || !t.judgesMotion(r, frame) {
			return
		}
		d.Draw(false, func(p *run.Picture) {
			if known := c.load(tick); !known {
				return
			}
			for i, s := range p.Sprites {
				if l, ok := c.lane(spriteID(s), i); ok && !l.holds(pointOf(s)) {
					fault = t.addStray(fault, frame, s, l)
				}
			}
		})
	})
	return fault
}

// addStray starts a fault, or adds where the same sprite went next in the same tick.
func (t *trial) addStray(f *Fault, frame int, s run.Sprite, l lane) *Fault {
	path, got := "sprite "+s.ID, pointOf(s).String()
	if f != nil {
		if f.Path == path && f.Tick == int(t.run.Frames[frame].Ticks) {
			if f.MoreCount++; len(f.More) < shownDifferences {
				f.More = append(f.More, state.Difference{Path: fmt.Sprintf("%s, frame %d", path, frame), Want: f.Want, Got: got})
			}
		}
		return f
	}
	f = faultAtFrame("a sprite leaves its path", t.run, frame)
	f.Path, f.Want, f.Got = path, l.from.String()+" to "+l.to.String(), got
	f.GotSide = t.side().witness(frame)
	f.hint = "the sprite is not blended between its last two tick positions, which a rerun of one tick a frame gave"
	switch {
	case l.newcomer:
		f.What, f.Want = "a newcomer slides", l.to.String()
		f.Cause = "a sprite that was not there on the last tick is blended from somewhere; give it a previous position equal to its first"
	case l.jumps:
		f.What, f.Want = "a teleport slides", l.to.String()
		f.Cause = "a sprite that jumped from " + l.from.String() + " is blended across the jump; reset its previous position when it teleports"
	}
	return f
}
