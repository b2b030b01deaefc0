package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/replay/replay/internal/report"
	"github.com/replay/replay/internal/scenario"
)

func scheduleCommand() *command {
	return &command{
		name: "schedule", synopsis: "SPEC [FLAGS]", least: 1, most: 1, words: scheduleWords,
		summary: "sum up a schedule or a frame-time capture, with no world",
		about: `A SPEC is a base and options, separated by commas.
  bases    ticks, 30fps, 10ms, irregular, late, edges, slow, wakes, at=7ms+41ms, or a file:
           a .schedule, a run log or a frame-time capture
  options  jitter=2ms, stall=5s@1s, extra=150ms, seed=3, origin=49d, app=NAME, pid=N`,
		examples: []string{
			"replay schedule 144fps --length 2s --rate 10",
			"replay schedule 60fps,jitter=2ms,stall=1s@500ms --format json",
		},
		define: func(fs *pflag.FlagSet) action {
			length, rate := scenario.Text{Place: "--length"}, scenario.Text{Place: "--rate"}
			textFlag(fs, &length.Value, "length", "", "last for this `DURATION` (default: 2s, or the whole of a capture)")
			textFlag(fs, &rate.Value, "rate", "", "count ticks at this `RATE`, such as 10 or 60000/1001 (default 60)")
			format := formatFlag(fs, "text", "json")
			return func(_ context.Context, c *call) error {
				s, tickRate, err := scenario.Alone(scenario.Text{Value: c.operands[0]}, length, rate)
				if err != nil {
					return err
				}
				generated, err := s.Generate()
				if err != nil {
					return err
				}
				write := report.ScheduleText
				if *format == "json" {
					write = report.ScheduleJSON
				}
				return write(c.out, report.Schedule{Name: s.Name, Note: s.Note, Rate: tickRate, Schedule: generated})
			}
		},
	}
}
