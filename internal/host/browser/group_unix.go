//go:build unix

package browser

import (
	"os/exec"
	"syscall"
)

// killAsGroup makes the end of the browser that of its helpers too, even of one in an endless loop.
func killAsGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
