package faults

import (
	"encoding/json"
	"fmt"
)

// keep adds a fault's own variable to the save, so that the fault breaks nothing but what it is
// meant to.
func (g *game) keep(name string, pointer any) { g.kept[name] = pointer }

func (g *game) save() ([]byte, error) { return json.Marshal(g.kept) }

func (g *game) load(data []byte) error {
	var parts map[string]json.RawMessage
	if err := json.Unmarshal(data, &parts); err != nil {
		return fmt.Errorf("not a save of this world: %w", err)
	}
	for name, pointer := range g.kept {
		if err := json.Unmarshal(parts[name], pointer); err != nil {
			return fmt.Errorf("not a save of this world: %s: %w", name, err)
		}
	}
	return nil
}
