//go:build !unix

package browser

import "os/exec"

// killAsGroup has nothing to do: on Windows, Chromium keeps its helpers in jobs that end with it.
func killAsGroup(*exec.Cmd) {}
