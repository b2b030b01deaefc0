package python_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/replay/replay/internal/host/process/processtest"
)

func TestBall(t *testing.T) {
	processtest.Need(t, "python3")
	report := processtest.Run(t, processtest.Open(t, "ball.replay.toml"))
	processtest.WantPassed(t, report, "repeat", "pacing", "state", "golden")
}

func TestTheWorldIsUnder25Lines(t *testing.T) {
	source, err := os.ReadFile("world.py")
	if lines := bytes.Count(source, []byte("\n")); err != nil || lines >= 25 {
		t.Errorf("%d lines, error %v", lines, err)
	}
}
