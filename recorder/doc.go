// Package recorder records a Go world to a run log, which replay play and package replaytest play
// back. [Record] drives a world through a schedule. [Live] records a real session of a shipped
// game, on the game's own clock and inputs. [Serve] offers a world to the replay command over the
// protocol.
package recorder
