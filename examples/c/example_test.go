package c_test

import (
	"testing"

	"github.com/replay/replay/internal/host/process/processtest"
)

func TestParticles(t *testing.T) {
	processtest.Need(t, "sh", "make", "gcc")
	report := processtest.Run(t, processtest.Open(t, "particles.replay.toml"))
	processtest.WantPassed(t, report, "repeat", "pacing", "state", "golden")
}
