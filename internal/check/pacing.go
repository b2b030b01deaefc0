package check

import (
	"fmt"
	"math"
	"strconv"

	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/internal/state"
)

// checkPacing holds game time to host time, under the declared catch_up and the reported speed. It
// cannot see an error within the tolerance, which is a whole tick for a world with no alpha.
func checkPacing(t *trial) Result {
	p := t.pace()
	result := Result{Compared: len(t.run.Frames)}
	if p.fault != nil {
		f := *p.fault
		f.GotSide = t.side().witness(p.faultFrame)
		if due := int(t.run.Info.Rate.Ticks(t.lab.length)); len(t.run.Speeds) == 0 && math.Abs(float64(t.run.Ticks()-due)) > 1 {
			f.More = []state.Difference{{Path: "ticks in the run", Want: strconv.Itoa(due), Got: strconv.Itoa(t.run.Ticks())}}
			f.MoreCount = 1
			if t.run.Ticks() == 0 {
				f.Cause = unless(false, "the world reported no tick", t.dialect().Ticks)
			} else if t.Reference {
				f.hint = "the loop does not run at its rate even with a frame on each boundary: the rate is not its own, or a speed is not reported"
			}
		}
		if speed := t.run.SpeedAfter(p.faultFrame); speed != 1 {
			f.hint = fmt.Sprintf("game time does not follow the last speed that the world reported, %v, which holds until it reports another", speed)
		}
		result.Fault = &f
	}
	return result
}

// breach returns the rule that a frame broke, if any. due is where game time should be.
func (r rules) breach(of *run.Run, s step, due span, mayLag bool) *Fault {
	f, now := of.Frames[s.frame], of.GameTime(s.frame)
	fail := func(what, path, want, got string) *Fault {
		fault := faultAtFrame(what, of, s.frame)
		fault.Path, fault.Want, fault.Got = path, want, got
		return fault
	}
	if !(f.Alpha >= -s.tolerance && f.Alpha <= 1+s.tolerance) {
		fault := fail("alpha is out of range", "alpha", "0 to 1", decimal(f.Alpha))
		fault.Cause = "alpha is the fraction of a tick that is left once every tick that is due has run; run them all or, under a declared catch_up, clamp it"
		return fault
	}
	slop := s.tolerance
	if !f.HasAlpha {
		slop++
	}
	if s.frame > 0 {
		before := of.Frames[s.frame-1]
		if f.HasAlpha && before.HasAlpha && f.Presentation() < before.Presentation()-s.tolerance {
			return fail("presentation time goes back", "presentation time", "at least "+decimal(before.Presentation()), decimal(f.Presentation()))
		}
		if most, over := r.overCap(s, now-of.GameTime(s.frame-1), slop); over {
			return fail("a frame runs more ticks than catch_up allows", "ticks in the frame", fmt.Sprintf("at most %d", most), strconv.Itoa(s.ran))
		}
	}
	switch {
	case now > due.hi+slop:
		return fail("game time runs ahead", "game time", due.String(), decimal(now)+" ticks")
	case now < due.lo-slop && !mayLag:
		return fail("game time falls behind", "game time", due.String(), decimal(now)+" ticks")
	}
	return nil
}

func (r rules) overCap(s step, advance, slop float64) (most int, over bool) {
	if most = r.catchUp.Repay; most > 0 {
		return most, float64(s.ran) > float64(most)+r.slack
	}
	most = r.catchUp.Cap
	return most, most > 0 && s.fastest <= 1 && s.ran > most && advance > float64(most)+slop
}

func (s span) String() string {
	if decimal(s.lo) == decimal(s.hi) {
		return decimal(s.lo) + " ticks"
	}
	return decimal(s.lo) + " to " + decimal(s.hi) + " ticks"
}

// decimal spells a count of ticks finely enough to show a breach of the tolerance.
func decimal(x float64) string {
	return strconv.FormatFloat(math.Round(x*1e4)/1e4+0, 'f', -1, 64)
}
