package page_test

import (
	"net/url"
	"testing"
	"time"

	"github.com/replay/replay/internal/host/browser"
	"github.com/replay/replay/internal/host/page"
	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/timestep"
)

func canvasGame(b *testing.B) run.Host {
	need(b, browser.Find)
	host, err := browser.New(browser.Options{
		Options: page.Options{Rate: timestep.MustRate("50")}, Root: "../../../examples/web", URL: &url.URL{Path: "game.html"},
	})
	return opened(b, host, err)
}

// repeat times whole runs, from the load on, after one that starts the browser.
func repeat(b *testing.B, host run.Host, start run.Start, plan run.Plan) {
	start.Timeout = timeout
	once := func() {
		if r, err := run.Execute(b.Context(), host, start, plan); err != nil || r.Crash != nil {
			b.Fatal(err, r.Crash)
		}
	}
	once()
	for b.Loop() {
		once()
	}
}

// BenchmarkCanvasGame runs 30 s at 60 fps, hashing every tick's state and every frame's picture.
func BenchmarkCanvasGame(b *testing.B) {
	const seconds = 30
	var script run.Script
	for frame := range seconds*60 + 1 {
		script.Instants = append(script.Instants, time.Duration(frame)*time.Second/60)
	}
	repeat(b, canvasGame(b), run.Start{}, script.Plan(run.Drawn))
	b.ReportMetric(float64(b.N)*seconds/b.Elapsed().Seconds(), "sim-s/s")
}

// BenchmarkNewWorld gives the cost of a run that has no frames.
func BenchmarkNewWorld(b *testing.B) {
	b.Run("browser", func(b *testing.B) { repeat(b, canvasGame(b), run.Start{}, nil) })
	b.Run("node", func(b *testing.B) {
		repeat(b, inNode(b, page.Options{}), run.Start{Params: map[string]string{"game": "fresh"}}, nil)
	})
}
