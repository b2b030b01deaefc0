package main

import (
	"fmt"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/replay/replay/internal/report"
)

const (
	// patience is how long work goes on before a bar appears.
	patience = 700 * time.Millisecond
	barSteps = 1000
)

// progress is a bar on the terminal, for work that lasts. In a pipe it does nothing.
type progress struct {
	mu    sync.Mutex
	share float64
	text  string
	// stop clears the bar.
	stop func()
}

// startProgress starts a bar. If the work has a set time, the bar follows the clock.
func (c *console) startProgress(allotted time.Duration) *progress {
	p := &progress{stop: func() {}}
	if !c.bar {
		return p
	}
	done, cleared := make(chan struct{}), make(chan struct{})
	p.stop = sync.OnceFunc(func() {
		close(done)
		<-cleared
	})
	go func() {
		defer close(cleared)
		p.show(c, allotted, done)
	}()
	return p
}

// set says what is being done, and what share of all the work is behind.
func (p *progress) set(share float64, format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.share, p.text = share, fmt.Sprintf(format, args...)
}

func (p *progress) show(c *console, allotted time.Duration, done <-chan struct{}) {
	began := time.Now()
	select {
	case <-done:
		return
	case <-time.After(patience):
	}
	bar := progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(c.err), progressbar.OptionSetWidth(16),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
		progressbar.OptionShowDescriptionAtLineEnd())
	defer func() { _ = bar.Clear() }()
	ticker := time.NewTicker(200 * time.Millisecond)
	defer ticker.Stop()
	for {
		p.mu.Lock()
		share, text := p.share, p.text
		p.mu.Unlock()
		if allotted > 0 {
			share = max(share, float64(time.Since(began))/float64(allotted))
		}
		// A bar that is full stops drawing, and a line that wraps cannot be cleared.
		_ = bar.Set(min(int(share*barSteps), barSteps-1))
		bar.Describe(fmt.Sprintf("%.36s%s", report.Line(text), timeLeft(time.Since(began), share)))
		select {
		case <-done:
			return
		case <-ticker.C:
		}
	}
}

// timeLeft goes by the pace since the work began. The bar's own estimate knows only of the time
// since it appeared.
func timeLeft(spent time.Duration, share float64) string {
	if share <= 0 || share >= 1 {
		return ""
	}
	left := time.Duration(float64(spent) * (1 - share) / share)
	return fmt.Sprintf(", %s left", max(left.Round(time.Second), time.Second))
}
