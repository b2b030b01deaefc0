package javascript_test

import (
	"testing"

	"github.com/replay/replay/internal/host/process/processtest"
)

func TestShip(t *testing.T) {
	processtest.Need(t, "node")
	report := processtest.Run(t, processtest.Open(t, "ship.replay.toml"))
	processtest.WantPassed(t, report,
		"repeat", "purity", "pacing", "input", "state", "events", "resume", "boundary", "between", "motion", "golden")
}
