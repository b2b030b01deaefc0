// Package timestep is exact fixed-step arithmetic for a game to ship with.
package timestep
