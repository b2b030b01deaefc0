package scenario

import "strings"

// The ranks of the bases, from the plainest. An option weighs less than the step between two.
const (
	plainTicks = 100 * iota
	plainSixty
	plainWholeFPS
	plainRegular
	plainSlow
	plainEdges
	plainLate
	plainIrregular
	plainListed
	plainFile

	plainOption = 30
)

// plainness ranks a spec that names no file.
func plainness(spec string) int {
	base, _, _ := strings.Cut(spec, ",")
	rank, named := map[string]int{
		"ticks": plainTicks, "60fps": plainSixty, "regular": plainSixty, "slow": plainSlow, "wakes": plainSlow,
		"edges": plainEdges, "late": plainLate, "irregular": plainIrregular,
	}[base]
	switch {
	case named:
	case strings.HasPrefix(base, "at="):
		rank = plainListed + min(strings.Count(base, "+"), plainOption-1)
	case strings.HasSuffix(base, "fps") && !strings.ContainsAny(base, "./"):
		rank = plainWholeFPS
	default:
		rank = plainRegular
	}
	return rank + plainOption*strings.Count(spec, ",")
}
