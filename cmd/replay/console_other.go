//go:build !windows

package main

import (
	"os"
	"syscall"
)

const errNoReader = syscall.ECONNRESET

func allowEscapes(*os.File) bool { return true }
