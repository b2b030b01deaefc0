//go:build !linux

package process

import "os/exec"

// detach does nothing: only on Linux is a child followed out of its process group.
func detach(*exec.Cmd) {}
