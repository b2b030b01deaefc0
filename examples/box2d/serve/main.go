// Serve offers the box2d scene to the replay command, as a process of its own.
package main

import (
	"log"

	"github.com/replay/replay/examples/box2d"
	"github.com/replay/replay/recorder"
)

func main() {
	if err := recorder.Serve(box2d.New); err != nil {
		log.Fatal(err)
	}
}
