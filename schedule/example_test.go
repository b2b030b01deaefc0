package schedule_test

import (
	"fmt"
	"log"
	"time"

	"github.com/replay/replay/schedule"
	"github.com/replay/replay/timestep"
)

func Example() {
	spec, err := schedule.Parse("ticks,stall=3t@200ms,extra=50ms")
	if err != nil {
		log.Fatal(err)
	}
	s, err := spec.Generate(schedule.Params{Length: 600 * time.Millisecond, Rate: timestep.MustRate("10")})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Instants)
	// Output: [0s 50ms 100ms 200ms 500ms 600ms]
}
