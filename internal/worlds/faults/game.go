package faults

import (
	"fmt"
	"image"
	"strconv"
	"strings"
	"time"

	"github.com/replay/replay/internal/worlds/hollow"
	"github.com/replay/replay/timestep"
	"github.com/replay/replay/world"
)

// game is a Hollow made of parts that a fault can replace. With none replaced it is correct.
type game struct {
	world.Config
	options  hollow.Options
	sim      *hollow.Sim
	renderer *hollow.Renderer
	sprites  []hollow.Sprite

	loop
	// kept points to each variable that a save holds, by name.
	kept map[string]any

	// The parts of a frame.
	elapsed     func(now, gap time.Duration) time.Duration
	maxTicks    int // 0 for no cap
	keepDebt    bool
	nextTick    bool
	beforeTicks []func(*frame)
	afterTicks  []func(*frame)

	// The parts of a tick.
	take      func() []world.Input
	remember  func()
	walk      func()
	spawn     func()
	afterTick []func()

	// The parts of a picture.
	startOf  func(i int, f hollow.Figure) hollow.Figure
	stepping func(alpha timestep.Alpha) bool
	blend    func(i int, from, to hollow.Figure, alpha timestep.Alpha) hollow.Sprite
	paint    func([]hollow.Sprite) *image.RGBA

	// onStart runs once the simulation exists, which is after the faults are planted.
	onStart []func()
}

func newGame(cfg world.Config, o hollow.Options) (*game, error) {
	g := &game{Config: cfg, options: o, nextTick: o.InputTiming == "next-tick"}
	if o.CatchUp != "exact" {
		count, isCap := strings.CutPrefix(o.CatchUp, "cap:")
		n, err := strconv.Atoi(strings.TrimSpace(count))
		if !isCap || err != nil || n < 1 {
			return nil, fmt.Errorf("param catch_up: a world with a fault does not take %.100q; write exact or a cap such as cap:8", o.CatchUp)
		}
		g.maxTicks = n
	}
	g.renderer = hollow.NewRenderer(cfg.Seed, o, cfg.Probe)
	g.Last = cfg.Origin
	g.kept = map[string]any{"loop": &g.loop}

	g.elapsed = func(now, _ time.Duration) time.Duration { return now - g.Origin }
	g.take = g.takeDue
	g.remember = func() { hollow.Copy(&g.Previous, g.sim) }
	g.walk = func() { g.sim.WalkAll() }
	g.spawn = func() { g.sim.Spawn(g.sim.Walkers()+1, g.Probe.Event) }
	g.startOf = g.Previous.Start
	g.stepping = func(alpha timestep.Alpha) bool { return hollow.Stepping(g.shown(alpha)) }
	g.blend = func(_ int, from, to hollow.Figure, alpha timestep.Alpha) hollow.Sprite {
		return hollow.Between(from, to, alpha, g.stepping(alpha))
	}
	g.paint = g.renderer.Paint
	return g, nil
}

func (g *game) start() world.World {
	g.sim = hollow.NewSim(g.Seed, g.options.Rules)
	g.kept["sim"] = g.sim
	for _, f := range g.onStart {
		f()
	}
	hollow.Copy(&g.Previous, g.sim)
	hollow.Copy(&g.Current, g.sim)
	w := world.World{
		Rate:        g.options.Rate,
		Convention:  world.Ahead,
		Frame:       g.frame,
		State:       func() any { return g.sim },
		Draw:        g.draw,
		DrawTick:    g.drawTick,
		Save:        g.save,
		Load:        g.load,
		ReportsUsed: true,
	}
	if !g.options.Blend {
		w.Draw = g.drawTick
	}
	return w
}

func (g *game) draw() image.Image {
	alpha := g.alpha()
	g.sprites = g.sprites[:0]
	for i := range g.Current.Walkers() {
		f := g.Current.Figure(i)
		g.sprites = append(g.sprites, g.blend(i, g.startOf(i, f), f, alpha))
	}
	return g.paint(g.sprites)
}

func (g *game) drawTick() image.Image {
	g.sprites = g.sprites[:0]
	for i := range g.Current.Walkers() {
		g.sprites = append(g.sprites, g.Current.Figure(i).Sprite(g.stepping(timestep.Alpha{Num: 1, Den: 1})))
	}
	return g.paint(g.sprites)
}

// wander moves walker i as the Hollow does.
func (g *game) wander(i int) { g.sim.Walk(i, g.sim.Choose(i, g.sim.Exits(i), g.sim.Roll())) }
