// Package replaytest verifies a Go world from go test.
//
//	func TestGame(t *testing.T) {
//		replaytest.Verify(t, game.New, replaytest.Scenario{Length: "10s"})
//	}
//
// Each schedule is a subtest, and a finding ends with the go test line that shows it again. Golden
// files are written again when REPLAY_UPDATE=1 is set, or when the test has a boolean -update flag
// of its own and that is set. The package defines no flag.
//
// The worlds of one call run one at a time, so they may keep globals.
package replaytest

import (
	"flag"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/replay/replay/internal/subject"
	"github.com/replay/replay/verify"
	"github.com/replay/replay/world"
)

// Scenario is a scenario written in Go. Its zero value runs 2 s under the default schedules.
type Scenario = verify.Scenario

// Verify runs every check on a world, with a subtest for each schedule and saved failure.
func Verify(t *testing.T, factory world.Factory, s Scenario) *verify.Report {
	t.Helper()
	if s.Name == "" {
		s.Name = t.Name()
	}
	subject, err := verify.New(factory, s)
	stopOn(t, err)
	return run(t, subject)
}

// VerifyFile is Verify for the scenario file at path, with the golden file and saved failures that
// lie beside it. The file needs no world key.
func VerifyFile(t *testing.T, factory world.Factory, path string) *verify.Report {
	t.Helper()
	subject, err := verify.Open(path, factory)
	stopOn(t, err)
	return run(t, subject)
}

// Play plays the run log at path, and fails the test unless the world does again what it did.
func Play(t *testing.T, factory world.Factory, path string) *verify.Report {
	t.Helper()
	subject, err := verify.New(factory, Scenario{Name: t.Name()})
	stopOn(t, err)
	report, err := verify.Play(t.Context(), subject, path)
	stopOn(t, err)
	logNotes(t, report)
	for i := range report.Findings {
		fail(t, &report.Findings[i])
	}
	return report
}

// Fuzz makes f a fuzz test of host schedules, with every check but golden and expect. Plain go test
// tries a few cases; go test -fuzz goes on, guided by the world's coverage. A failure is shrunk,
// and saved in s.Failures too if that is set.
func Fuzz(f *testing.F, factory world.Factory, s Scenario) {
	f.Helper()
	if s.Name == "" {
		s.Name = f.Name()
	}
	whole, err := verify.New(factory, s)
	stopOn(f, err)
	for k := range byte(16) {
		// The first two bytes choose a shape, and each further pair makes one choice.
		seed := []byte{0, k}
		for i := range byte(64) {
			seed = append(seed, (k+1)*(i*i+7)*37)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, choices []byte) {
		parts := subject.Of(whole)
		parts.Choices = append([]byte{}, choices...)
		report, err := verify.Fuzz(t.Context(), subject.New(parts), verify.Options{})
		stopOn(t, err)
		for i := range report.Findings {
			fail(t, &report.Findings[i])
		}
	})
}

func run(t *testing.T, s *verify.Subject) *verify.Report {
	t.Helper()
	update := updating() && subject.Of(s).Scenario.Golden != ""
	report, err := verify.Run(t.Context(), s, verify.Options{Update: update})
	stopOn(t, err)
	logNotes(t, report)
	for _, row := range report.Runs {
		t.Run(row.Schedule, func(t *testing.T) {
			t.Helper()
			for i := range report.Findings {
				judge(t, row, &report.Findings[i])
			}
		})
	}
	return report
}

// judge fails a schedule's subtest. One fault is told once, however many schedules it upsets.
func judge(t *testing.T, row verify.RunSummary, f *verify.Finding) {
	t.Helper()
	if row.Schedule == f.Schedule {
		fail(t, f)
		return
	}
	for _, failure := range f.Also {
		if slices.Contains(failure.Schedules, row.Schedule) {
			t.Errorf("%s fails here too; the finding is under %s", failure.Check, f.Schedule)
			return
		}
	}
}

func updating() bool {
	text := os.Getenv("REPLAY_UPDATE")
	if own := flag.Lookup("update"); own != nil && own.Value.String() == "true" {
		return true
	}
	set, _ := strconv.ParseBool(text)
	return set
}
