package main

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestManualHasEveryCommandAndFlag(t *testing.T) {
	data, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	manual := string(data)
	for _, cmd := range commands() {
		if !strings.Contains(manual, "replay "+cmd.name) {
			t.Errorf("docs/cli.md lacks the command %s", cmd.name)
		}
		fs, _ := cmd.flags()
		fs.VisitAll(func(f *pflag.Flag) {
			if !strings.Contains(manual, "--"+f.Name) {
				t.Errorf("docs/cli.md lacks --%s of %s", f.Name, cmd.name)
			}
		})
	}
}
