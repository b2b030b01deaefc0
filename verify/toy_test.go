package verify_test

import (
	"encoding/json"
	"image"
	"image/color"
	"testing"
	"time"

	"github.com/replay/replay/timestep"
	"github.com/replay/replay/verify"
	"github.com/replay/replay/world"
)

const toyStep = 100 * time.Millisecond

// toy is a correct behind loop at 10 Hz, with hooks through which a test gives it one fault.
type toy struct {
	Sim        struct{ Tick, X int }
	PrevX      int
	Last, Owed time.Duration
	Paused     bool
	Queue      []world.Input

	cfg    world.Config
	frames int
	// gap edits the time that a frame adds; ticked runs inside each tick; ended, after the last.
	gap    func(time.Duration) time.Duration
	ticked func(ranInFrame int)
	ended  func(now time.Duration)
	// place gives the drawn position.
	place func(alpha float64) float64
}

func (g *toy) alpha() float64 { return float64(g.Owed) / float64(toyStep) }

func (g *toy) frame(now time.Duration, inputs []world.Input) error {
	p := g.cfg.Probe
	g.frames++
	if !g.Paused {
		g.Owed += g.gap(now - g.Last)
	}
	g.Last = now
	for _, in := range inputs {
		if in.Name != "pause" {
			g.Queue = append(g.Queue, in)
		}
	}
	for ran := 0; g.Owed >= toyStep; ran++ {
		g.Owed -= toyStep
		for ; len(g.Queue) > 0 && g.Queue[0].At < now-g.Owed; g.Queue = g.Queue[1:] {
			g.Sim.X += g.Sim.Tick
			p.Used(g.Queue[0])
		}
		g.PrevX, g.Sim.X, g.Sim.Tick = g.Sim.X, g.Sim.X+10, g.Sim.Tick+1
		g.ticked(ran)
		p.Tick()
	}
	for _, in := range inputs {
		if in.Name == "pause" {
			p.Handled(in)
			if g.Paused = !g.Paused; g.Paused {
				p.Speed(0)
			} else {
				p.Speed(1)
			}
		}
	}
	p.Alpha(g.alpha())
	g.ended(now)
	return nil
}

func (g *toy) draw() image.Image {
	x := g.place(g.alpha())
	g.cfg.Probe.Sprite("cart", x, 0)
	img := image.NewRGBA(image.Rect(0, 0, 4, 2))
	img.Set(2, 1, color.RGBA{R: uint8(int(x)), A: 255})
	return img
}

// toyWith returns the factory of a toy that change has edited.
func toyWith(change func(*toy, *world.World)) world.Factory {
	return func(cfg world.Config) (world.World, error) {
		g := &toy{cfg: cfg, Last: cfg.Origin, gap: func(d time.Duration) time.Duration { return d }, ticked: func(int) {}, ended: func(time.Duration) {}}
		g.place = func(alpha float64) float64 { return float64(g.PrevX) + alpha*float64(g.Sim.X-g.PrevX) }
		w := world.World{
			Rate: timestep.MustRate("10"), Frame: g.frame, Draw: g.draw, ReportsUsed: true,
			State: func() any { return &g.Sim },
			Save:  func() ([]byte, error) { return json.Marshal(g) },
			Load:  func(data []byte) error { return json.Unmarshal(data, g) },
		}
		if change != nil {
			change(g, &w)
		}
		return w, nil
	}
}

func mustRun(t *testing.T, factory world.Factory, s verify.Scenario, o verify.Options) *verify.Report {
	t.Helper()
	report, err := verify.Run(t.Context(), mustSubject(t, factory, s), o)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func onlyFinding(t *testing.T, r *verify.Report) verify.Finding {
	t.Helper()
	if r.OK || len(r.Findings) != 1 {
		t.Fatalf("ok is %v with findings %+v, want one", r.OK, r.Findings)
	}
	return r.Findings[0]
}

func checkOf(r *verify.Report, name string) verify.Check {
	for _, c := range r.Checks {
		if c.Check == name {
			return c
		}
	}
	return verify.Check{}
}
