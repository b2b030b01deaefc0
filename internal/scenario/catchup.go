package scenario

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/replay/replay/internal/limit"
	"github.com/replay/replay/internal/suggest"
	"github.com/replay/replay/timestep"
)

// ParseCatchUp reads a declaration such as "exact", "cap:8", "repay:8" or "cap:8,pause:1s".
func ParseCatchUp(text string, r timestep.Rate) (CatchUp, error) {
	var c CatchUp
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "" || text == "exact" {
		return c, nil
	}
	for part := range strings.SplitSeq(text, ",") {
		name, amount, _ := strings.Cut(part, ":")
		var err error
		switch name, amount = strings.TrimSpace(name), strings.TrimSpace(amount); name {
		case "exact":
			err = errors.New(`catch_up "exact" stands alone`)
		case "pause":
			err = c.setPause(amount, r)
		case "cap":
			err = c.setBound(&c.Cap, name, amount)
		case "repay":
			err = c.setBound(&c.Repay, name, amount)
		default:
			err = suggest.Unknown("catch_up", part, []string{"exact", "cap:8", "repay:8", "pause:1s"})
			if near := suggest.Nearest(name, []string{"cap", "repay", "pause"}); near != "" && amount != "" {
				err = fmt.Errorf("unknown catch_up %.40q; did you mean %.40q?", part, near+":"+amount)
			}
		}
		if err != nil {
			return CatchUp{}, err
		}
	}
	return c, nil
}

func (c *CatchUp) setBound(bound *int, name, amount string) error {
	if c.Cap != 0 || c.Repay != 0 {
		return errors.New("catch_up takes one cap or one repay; keep one")
	}
	n, err := strconv.Atoi(amount)
	if err != nil || n < 1 || n > limit.Ticks {
		return fmt.Errorf("catch_up %s needs a count of ticks from 1 to %d, as in %[1]s:8", name, limit.Ticks)
	}
	*bound = n
	return nil
}

func (c *CatchUp) setPause(amount string, r timestep.Rate) (err error) {
	if c.Pause != 0 {
		return errors.New("catch_up takes one pause; keep one")
	}
	if amount != "" {
		if c.Pause, err = timestep.ParseDuration(amount, r); err != nil {
			return fmt.Errorf("catch_up pause %w", err)
		}
	}
	if c.Pause <= 0 {
		return errors.New("catch_up pause needs a duration of more than 0, as in pause:1s")
	}
	return nil
}

// String returns the declaration as ParseCatchUp reads it.
func (c CatchUp) String() string {
	var parts []string
	if c.Cap > 0 {
		parts = append(parts, fmt.Sprintf("cap:%d", c.Cap))
	}
	if c.Repay > 0 {
		parts = append(parts, fmt.Sprintf("repay:%d", c.Repay))
	}
	if c.Pause > 0 {
		parts = append(parts, "pause:"+timestep.FormatDuration(c.Pause))
	}
	if parts == nil {
		return "exact"
	}
	return strings.Join(parts, ",")
}
