package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

func helpCommand() *command {
	return &command{
		name: "help", synopsis: "[COMMAND]", most: 1,
		summary:  "show a command's flags and examples",
		examples: []string{"replay help verify"},
		define: func(*pflag.FlagSet) action {
			return func(_ context.Context, c *call) error {
				if len(c.operands) == 0 {
					c.printf("%s", overview())
					return nil
				}
				cmd, err := findCommand(c.operands[0])
				if err == nil {
					c.printf("%s", cmd.help())
				}
				return err
			}
		},
	}
}

func overview() string {
	var b strings.Builder
	b.WriteString("replay checks that a simulation does the same thing however its host paces its frames.\n\n")
	b.WriteString("Usage: replay COMMAND [FLAGS]\n\nCommands:\n")
	for _, cmd := range commands() {
		fmt.Fprintf(&b, "  %-11s %s\n", cmd.name, cmd.summary)
	}
	b.WriteString(`
Examples:
  replay verify --world hollow --seed 12 --length 2s
  replay init python

Exit status: 0 all holds, 1 a check failed, 2 the question could not be asked.
`)
	return b.String()
}

func (cmd *command) usage() string {
	return strings.TrimSpace("replay " + cmd.name + " " + cmd.synopsis)
}

func (cmd *command) help() string {
	fs, _ := cmd.flags()
	about := strings.ToUpper(cmd.summary[:1]) + cmd.summary[1:] + "."
	if cmd.about != "" {
		about += "\n\n" + cmd.about
	}
	const noise = "[=true|false]" // pflag's, after each switch
	flags := strings.ReplaceAll(fs.FlagUsagesWrapped(100), noise, strings.Repeat(" ", len(noise)))
	return fmt.Sprintf("Usage: %s\n\n%s\n\nExamples:\n  %s\n\nFlags:\n%s",
		cmd.usage(), about, strings.Join(cmd.examples, "\n  "), flags)
}
