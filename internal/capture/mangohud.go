package capture

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// mangoHud weighs a MangoHud log's frametime column against its others. The log does not say which
// unit that column is in, nor whether it has a row for each frame or for each beat of a timer.
type mangoHud struct {
	rows        int
	first, last float64 // elapsed, in ns
	sum         float64 // of the gaps after the first row, in ns if they are milliseconds
	// byFPS is fps times frametime in the first row that has both: 1e3 for ms, 1e6 for µs.
	byFPS float64
}

// mangoSlack allows for elapsed and frametime being read at different points in a frame.
const mangoSlack = 0.05

func (m *mangoHud) add(gap exact, fps, elapsed string) error {
	now, err := strconv.ParseFloat(strings.Replace(elapsed, ",", ".", 1), 64)
	if err != nil || math.IsNaN(now) || math.IsInf(now, 0) {
		return fmt.Errorf("elapsed %.40q is not a number of nanoseconds", elapsed)
	}
	if m.rows++; m.rows == 1 {
		m.first = now
	} else {
		m.sum += float64(gap.nanos)
	}
	m.last = now
	if m.byFPS == 0 {
		if rate, err := strconv.ParseFloat(strings.Replace(fps, ",", ".", 1), 64); err == nil && rate > 0 && !math.IsInf(rate, 0) {
			m.byFPS = rate * float64(gap.nanos) / 1e6
		}
	}
	return nil
}

func (m *mangoHud) check(all *streams) error {
	if m.rows == 0 {
		return nil
	}
	// Each threshold is halfway, by ratio, between what the two units give.
	elapsed, sum := m.last-m.first, m.sum
	if all.microseconds = m.byFPS > 3e4 || m.byFPS == 0 && sum > 30*elapsed; all.microseconds {
		sum /= 1000
		all.notes = append(all.notes, "frametime read as microseconds, as MangoHud wrote it up to 0.6.8")
	}
	if math.Abs(sum-elapsed) > mangoSlack*elapsed {
		return fmt.Errorf("this MangoHud log was sampled on a timer: its gaps add up to %.1f ms while %.1f ms elapsed; "+
			"record it again with log_interval=0", sum/1e6, elapsed/1e6)
	}
	return nil
}
