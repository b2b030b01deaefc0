package process

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/sebdah/goldie/v2"

	"github.com/replay/replay/internal/run"
	"github.com/replay/replay/world"
)

// exchange holds each request and its reply, as examples/javascript gave them under protocol 1.
// It is never recorded again: a world written then must work with every later release.
//
//go:embed testdata/exchange-v1.txt
var exchange string

// playExchange gives the recorded replies, as long as each request has all that the recorded one had.
func playExchange() {
	lines := strings.Split(strings.TrimSpace(exchange), "\n")
	for in := bufio.NewScanner(os.Stdin); in.Scan() && len(lines) > 0; lines = lines[2:] {
		var want, got map[string]any
		_, _ = json.Unmarshal([]byte(lines[0]), &want), json.Unmarshal(in.Bytes(), &got)
		for key := range want {
			if !reflect.DeepEqual(want[key], got[key]) {
				fmt.Println("the recorded request was", lines[0])
				os.Exit(1)
			}
		}
		fmt.Println(lines[1])
	}
}

func TestARecordedWorldStillRuns(t *testing.T) {
	var seen []byte
	picture := func(p *run.Picture) { seen = fmt.Appendf(seen, "picture %s %v\n", run.Hex(p.Hash), p.Sprites) }
	start := run.Start{Seed: 12, Params: map[string]string{"k": "v"}, Origin: time.Second, Timeout: time.Minute}
	r := execute(t, newHost(t, self("recorded")), start, func(d *run.Driver) {
		d.Frame(0, nil)
		d.Frame(45*time.Millisecond, []world.Input{{ID: 1, At: 25 * time.Millisecond, Name: "key", Args: []string{"right", "down"}}})
		d.Draw(true, picture)
		d.DrawTick(false, picture)
		d.State(false, func(s run.State) { seen = fmt.Appendf(seen, "state %s\n", run.Hex(s.Hash)) })
		d.Resume()
		d.Frame(60*time.Millisecond, nil)
	})
	if r.Crash != nil {
		t.Fatal(r.Crash.Error())
	}
	for n := 1; n <= r.Ticks(); n++ {
		seen = fmt.Appendf(seen, "tick %d %s\n", n, run.Hex(r.States.Hash(n)))
	}
	for i, f := range r.Frames {
		seen = fmt.Appendf(seen, "frame %d: %d ticks, alpha %v\n", i, f.Ticks, f.Alpha)
	}
	for _, use := range r.Uses {
		seen = fmt.Appendf(seen, "input %d reached tick %d\n", use.ID, use.Tick)
	}
	goldie.New(t).Assert(t, "exchange-v1", seen)
}
