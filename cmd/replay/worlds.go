package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/replay/replay/internal/worlds"
)

func worldsCommand() *command {
	return &command{
		name: "worlds", summary: "list the built-in worlds and their params", examples: []string{"replay worlds"},
		define: func(*pflag.FlagSet) action { return listWorlds },
	}
}

func listWorlds(_ context.Context, c *call) error {
	for _, b := range worlds.All() {
		c.printf("%s: %s\n", b.Name, b.Summary)
		width := 0
		for _, param := range b.Params {
			width = max(width, len(param[0]))
		}
		for _, param := range b.Params {
			c.printf("  %-*s  %s\n", width, param[0], param[1])
		}
		c.printf("\n")
	}
	c.printf("Run one with: replay verify --world NAME --param KEY=VALUE\n")
	return nil
}

func builtInNames() []string {
	var names []string
	for _, b := range worlds.All() {
		names = append(names, b.Name)
	}
	return names
}
