package state

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func differences(want, got string, t Tolerance) []string {
	e := NewEncoder(Patterns{})
	first, _ := Diff(must(e.SnapshotJSON([]byte(want))), must(e.SnapshotJSON([]byte(got))), t, 10)
	var lines []string
	for _, d := range first {
		lines = append(lines, d.Path+" "+d.Want+" > "+d.Got)
	}
	return lines
}

func TestDiff(t *testing.T) {
	a := strings.Repeat("a", 100)
	for _, c := range []struct{ reason, want, got, lines string }{
		{"a field", `{"walkers":[{"x":80}]}`, `{"walkers":[{"x":85}]}`, `walkers[0].x 80 > 85`},
		{"the root", `0`, `-0.0`, `(state) 0 > -0`},
		{"shallowest first", `{"a":[1],"b":1}`, `{"a":[2],"b":2}`, `b 1 > 2|a[0] 1 > 2`},
		{"keys come and go", `{"a":1,"c":1}`, `{"b":"a","c":1}`, `a 1 > (absent)|b (absent) > "a"`},
		{"a longer list", `[1]`, `[1,{"x":0.1}]`, `[1] (absent) > {"x":0.1}`},
		{"another kind", `{"a":[]}`, `{"a":{}}`, `a [] > {}`},
		{"odd keys are quoted", `{"a.b":{"*":{"":{"\u001b":1}}}}`, `{"a.b":{"*":{"":{"\u001b":2}}}}`, `["a.b"]["*"][""]["\x1b"] 1 > 2`},
		{"the shortest path, once", `{"a":[[{"x":1}]],"b":{"$ref":3}}`, `{"a":[[{"x":2}]],"b":{"$ref":3}}`, `b.x 1 > 2`},
		{"sharing", `{"a":[1],"b":{"$ref":1}}`, `{"a":[1],"b":[1]}`, `b (same object as a) > [1]`},
		{"a long text is cut around the difference", `"` + a + "x" + a + `"`, `"` + a + "y" + a + `"`,
			`(state) "...` + a[:30] + "x" + a[:29] + `..." > "...` + a[:30] + "y" + a[:29] + `..."`},
		{"a cycle is cut", `[{"$ref":0}]`, `1`, `(state) [[[[...]]]] > 1`},
	} {
		if got := strings.Join(differences(c.want, c.got, Tolerance{}), "|"); got != c.lines {
			t.Errorf("%s:\ngot  %s\nwant %s", c.reason, got, c.lines)
		}
	}
}

func TestDiffCountsAll(t *testing.T) {
	e := encoder(t)
	v := must(e.Snapshot(make([]int, 50)))
	if first, total := Diff(v, must(e.Snapshot([]int{})), Tolerance{}, 3); len(first) != 3 || total != 50 {
		t.Errorf("%d of %d", len(first), total)
	}
	if first, _ := Diff(nil, v, Tolerance{}, 1); first[0].Want != absent {
		t.Errorf("%v", first)
	}
}

func TestTolerance(t *testing.T) {
	type amounts = map[string]float64
	for _, c := range []struct {
		reason    string
		byPath    amounts
		otherwise float64
		want, got string
		paths     []string
	}{
		{"a pattern covers all below it", amounts{"P": 1}, 0, `{"p":{"x":[1]},"q":1}`, `{"p":{"x":[2]},"q":1.5}`, []string{"q"}},
		{"the longest wins", amounts{"p": 1, "*.y": 0}, 9, `{"p":{"x":1,"y":1},"q":1}`, `{"p":{"x":2,"y":2},"q":5}`, []string{"p.y"}},
		{"a name beats *", amounts{"*": 1, "a": 0.1}, 0, `{"a":1,"b":1}`, `{"a":2,"b":2}`, []string{"a"}},
		{"only finite numbers are near", nil, math.Inf(1), `[NaN,NaN,Infinity,"1",0]`, `[NaN,1,1,1,-0]`, []string{"[1]", "[2]", "[3]"}},
		{"long numbers keep their digits", nil, 1, `[9007199254740992,9007199254740995]`, `[9007199254740993,9007199254740997]`, []string{"[1]"}},
		{"any path covers an object, but not its way back up", amounts{"all": 1}, 0,
			`{"all":[{"up":{"$ref":0},"x":1}],"me":{"$ref":2},"n":1}`, `{"all":[{"up":{"$ref":0},"x":2}],"me":{"$ref":2},"n":2}`, []string{"n"}},
	} {
		var paths []string
		for _, line := range differences(c.want, c.got, must(NewTolerance(c.byPath, c.otherwise))) {
			paths = append(paths, strings.Fields(line)[0])
		}
		if !slices.Equal(paths, c.paths) {
			t.Errorf("%s: got %q, want %q", c.reason, paths, c.paths)
		}
	}
	for _, bad := range []amounts{{"a": -1}, {"a": math.NaN()}, {"a[": 1}} {
		if _, err := NewTolerance(bad, 0); err == nil {
			t.Errorf("%v is accepted", bad)
		}
	}
}
