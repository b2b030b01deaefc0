package timestep

import (
	"fmt"
	"strconv"
	"strings"
)

// save writes a kind and its integers as words. Being text, they pass through JSON readers whose
// numbers have only 53 bits.
func save(kind string, values ...int64) []byte {
	text := []byte(kind)
	for _, v := range values {
		text = strconv.AppendInt(append(text, ' '), v, 10)
	}
	return text
}

// restore reads what save wrote, and reports whether it could.
func restore(text []byte, kind string, values ...*int64) bool {
	words := strings.SplitN(strings.TrimSpace(string(text)), " ", len(values)+1)
	if len(words) != len(values)+1 || words[0] != kind {
		return false
	}
	for i, v := range values {
		var err error
		if *v, err = strconv.ParseInt(words[i+1], 10, 64); err != nil {
			return false
		}
	}
	return true
}

func notSaved(text []byte, kind string) error {
	return fmt.Errorf("%.80q is not a saved %s; pass what MarshalText returned", text, kind)
}
