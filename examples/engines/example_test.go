package engines_test

import (
	"os"
	"testing"

	"github.com/replay/replay/internal/host/process/processtest"
	"github.com/replay/replay/internal/scenario"
)

func TestEngines(t *testing.T) {
	processtest.Need(t, "node")
	if _, err := os.Stat("node_modules"); err != nil {
		processtest.Missing(t, "node_modules; run npm ci in examples/engines")
	}
	for _, engine := range []string{"matter", "rapier"} {
		t.Run(engine, func(t *testing.T) {
			parts := processtest.Open(t, engine+scenario.Suffix)
			processtest.WantPassed(t, processtest.Run(t, parts), "repeat", "pacing", "input", "state", "golden")

			parts.Scenario.CatchUp = scenario.Text{}
			if found := processtest.Run(t, parts).Findings; len(found) != 1 || found[0].Check != "pacing" {
				t.Errorf("with no catch_up declared, got %+v; want a pacing finding", found)
			}
		})
	}
}
