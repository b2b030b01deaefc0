package box2d_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/replay/replay/internal/host/process/processtest"
)

func build(t *testing.T, level string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "serve-"+level+".exe")
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", program, "./serve")
	cmd.Env = append(os.Environ(), "GOAMD64="+level)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

func TestAFusedBuildLeavesTheDefaultOne(t *testing.T) {
	if runtime.GOARCH != "amd64" || !cpu.X86.HasAVX2 || !cpu.X86.HasBMI1 || !cpu.X86.HasBMI2 || !cpu.X86.HasFMA {
		t.Skip("this CPU cannot run a GOAMD64=v3 build")
	}
	processtest.Need(t, "go")
	program := build(t, "v1")
	plain := processtest.Open(t, scenarioPath, program)
	same := processtest.Open(t, scenarioPath, program)
	fused := processtest.Open(t, scenarioPath, build(t, "v3"))

	plain.Against = &same
	processtest.WantPassed(t, processtest.Run(t, plain))

	plain.Against = &fused
	found := processtest.Run(t, plain).Findings
	if len(found) != 1 {
		t.Fatalf("got %+v, want one finding", found)
	}
	if f := found[0]; f.Check != "state" || f.Tick != 1 || f.Path != "Boxes[0].M_angularVelocity" || f.Want == f.Got {
		t.Errorf("got %+v, want the builds to part at tick 1, in Boxes[0].M_angularVelocity", f)
	}
}
