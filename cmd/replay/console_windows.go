package main

import (
	"os"

	"golang.org/x/sys/windows"
)

const errNoReader = windows.ERROR_NO_DATA

// allowEscapes turns on escape sequences, which a Windows console otherwise prints.
func allowEscapes(f *os.File) bool {
	var mode uint32
	handle := windows.Handle(f.Fd())
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
