package faults

// These faults ring the alarm at the wrong time, and at the same wrong time under every schedule.

// takeAlarm turns off the simulation's own alarm, and returns the tick that it was set for.
func (g *game) takeAlarm() int {
	tick := g.options.Alarm
	g.options.Alarm = 0
	return tick
}

// floatTimer adds up seconds in a float. Fifteen sixtieths come to just under a quarter.
func floatTimer(g *game) {
	delay, dt := g.options.Rate.Boundary(int64(g.takeAlarm())).Seconds(), 1/g.options.Rate.Hz()
	var waited float64
	g.keep("waited", &waited)
	g.afterTick = append(g.afterTick, func() {
		if g.sim.Tick() <= 0 || waited >= delay {
			return
		}
		if waited += dt; waited >= delay {
			g.Probe.Event("alarm")
		}
	})
}

// warmupUnits starts its countdown with the warm-up. There only every third tick, a major one,
// counts it down; in play every tick does.
func warmupUnits(g *game) {
	const minorPerMajor = 3
	countdown := g.takeAlarm()
	g.keep("countdown", &countdown)
	g.afterTick = append(g.afterTick, func() {
		warming := g.sim.Tick() <= 0
		if countdown == 0 || warming && g.sim.Tick()%minorPerMajor != 0 {
			return
		}
		if countdown--; countdown == 0 {
			g.Probe.Event("alarm")
		}
	})
}
