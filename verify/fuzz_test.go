package verify_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/replay/replay/internal/worlds"
	"github.com/replay/replay/verify"
	"github.com/replay/replay/world"
)

func mustFuzz(ctx context.Context, t testing.TB, factory world.Factory, s verify.Scenario, o verify.Options) *verify.Report {
	t.Helper()
	report, err := verify.Fuzz(ctx, mustSubject(t, factory, s), o)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func hollow(t testing.TB) world.Factory {
	t.Helper()
	builtin, err := worlds.Find("hollow")
	if err != nil {
		t.Fatal(err)
	}
	return builtin.New
}

func TestRareFaultsAreFoundAndShrunk(t *testing.T) {
	for fault, want := range map[string]string{
		"rare-burst":      "at=700ms for 700ms",
		"rare-two-stalls": "at=600ms for 1.2s",
		"rare-spawn":      "at=700ms for 1.2s",
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			s := verify.Scenario{Seed: 12, Length: "2s", Params: map[string]string{"fault": fault}}
			if r := mustRun(t, hollow(t), s, verify.Options{}); !r.OK {
				t.Fatalf("the default schedules show it: %+v", r.Findings)
			}
			cases, runs := 0, 0
			for seed := range int64(20) {
				s.Failures = t.TempDir()
				r := mustFuzz(t.Context(), t, hollow(t), s, verify.Options{FuzzSeed: seed})
				f := onlyFinding(t, r)
				if got := f.Schedule + " for " + f.Length; f.Check != "state" || got != want || r.Fuzz.ShrinkRuns > 200 {
					t.Errorf("seed %d: %s under %s after %d runs, want state under %s", seed, f.Check, got, r.Fuzz.ShrinkRuns, want)
				}
				cases, runs = max(cases, r.Fuzz.Cases), max(runs, r.Fuzz.ShrinkRuns)

				again := s
				again.Schedules = []string{"ticks"}
				if saved := onlyFinding(t, mustRun(t, hollow(t), again, verify.Options{})); saved.Schedule != f.Saved || saved.Tick != f.Tick || saved.Path != f.Path {
					t.Errorf("seed %d: verify then gives %+v", seed, saved)
				}
			}
			t.Logf("at most %d cases and %d runs of the shrinker", cases, runs)
		})
	}
}

func TestShardsCoverEachCaseOnce(t *testing.T) {
	// A case is known by the sum of its instants, which its own run is the first to give.
	seen := func(o verify.Options) (cases map[time.Duration]bool, summary *verify.FuzzSummary) {
		cases = map[time.Duration]bool{}
		var mu sync.Mutex
		factory := toyWith(func(g *toy, w *world.World) {
			var sum time.Duration
			g.ended = func(now time.Duration) { sum += now }
			w.Close = func() { mu.Lock(); defer mu.Unlock(); cases[sum] = true }
			w.Draw, w.Save, w.Load = nil, nil, nil
		})
		o.Cases, o.FuzzSeed = 100, 7
		return cases, mustFuzz(t.Context(), t, factory, verify.Scenario{}, o).Fuzz
	}
	whole, summary := seen(verify.Options{})
	union, count, frames := map[time.Duration]bool{}, 0, int64(0)
	for shard := range 3 {
		cases, s := seen(verify.Options{Shard: shard, Shards: 3, Jobs: 2})
		count, frames = count+s.Cases, frames+s.Frames
		for c := range cases {
			union[c] = true
		}
	}
	if count != 100 || frames != summary.Frames || len(whole) < 95 || !cmp.Equal(whole, union) {
		t.Errorf("the shards have %d cases, %d frames and %d runs; the whole has %+v and %d runs", count, frames, len(union), summary, len(whole))
	}
}

func TestJobsDoNotChangeWhatFuzzFinds(t *testing.T) {
	rare := toyWith(func(g *toy, _ *world.World) { g.ticked = func(ran int) { g.Sim.X += ran / 15 } })
	s := verify.Scenario{Inputs: []string{"150ms push"}}
	one := mustFuzz(t.Context(), t, rare, s, verify.Options{})
	if f := onlyFinding(t, one); f.Schedule != "at=1.6s" || f.Length != "1.6s" || len(f.Inputs) != 0 {
		t.Errorf("%+v", f)
	}
	if diff := cmp.Diff(one, mustFuzz(t.Context(), t, rare, s, verify.Options{Jobs: 4})); diff != "" {
		t.Error(diff)
	}
}

func TestFuzzKeepsOnlyTheInputsThatMatter(t *testing.T) {
	sticky := toyWith(func(g *toy, _ *world.World) {
		g.ticked = func(int) {
			if slices.ContainsFunc(g.Queue, func(in world.Input) bool { return in.Name == "kick" }) {
				g.Sim.X++ // peeks at an input whose tick has not come
			}
		}
	})
	s := verify.Scenario{Inputs: []string{"150ms push", "955ms kick", "1250ms push"}}
	f := onlyFinding(t, mustFuzz(t.Context(), t, sticky, s, verify.Options{}))
	if len(f.Inputs) != 1 || !strings.HasSuffix(f.Inputs[0], " kick") || f.Check != "state" {
		t.Errorf("%+v", f)
	}
}

func savedFailures(t *testing.T, dir string) []string {
	t.Helper()
	var texts []string
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	return texts
}

func TestFuzzShrinksAPanicAndSavesAHangAsItIs(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	for cause, fail := range map[string]func(){"panic": func() { panic("no road") }, "hung": func() { <-release }} {
		factory := toyWith(func(g *toy, _ *world.World) {
			g.ticked = func(ran int) {
				if ran == 4 {
					fail()
				}
			}
		})
		s := verify.Scenario{Timeout: "300ms", Failures: t.TempDir()}
		r := mustFuzz(t.Context(), t, factory, s, verify.Options{})
		f, length := onlyFinding(t, r), map[string]string{"panic": "500ms", "hung": "2s"}[cause]
		if f.Check != "crash" || !strings.Contains(f.Cause, cause) || f.Length != length || (r.Fuzz.ShrinkRuns == 0) != (cause == "hung") {
			t.Errorf("%+v after %+v", f, r.Fuzz)
		}
		if saved := savedFailures(t, s.Failures); len(saved) != 1 || !strings.Contains(saved[0], "length "+length) {
			t.Errorf("saved %q", saved)
		}
	}
}

func TestInterruptedFuzz(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	r := mustFuzz(ctx, t, toyWith(nil), verify.Scenario{}, verify.Options{Progress: func(done, _ int) {
		if done == 30 {
			stop()
		}
	}})
	if !r.OK || !r.Fuzz.Interrupted || r.Fuzz.Cases != 30 || checkOf(r, "state").Compared == 0 {
		t.Errorf("%+v", r.Fuzz)
	}

	// The shrinker's runs are the only ones that end early; stop it at its third.
	ctx, stop = context.WithCancel(t.Context())
	defer stop()
	short := 0
	factory := toyWith(func(g *toy, w *world.World) {
		crowdedFrames(g, w)
		w.Draw, w.Save, w.Load = nil, nil, nil
		w.Close = func() {
			if g.frames > 0 && g.Last-g.cfg.Origin < 2*time.Second {
				if short++; short == 3 {
					stop()
				}
			}
		}
	})
	s := verify.Scenario{Failures: t.TempDir()}
	r = mustFuzz(ctx, t, factory, s, verify.Options{})
	if f := onlyFinding(t, r); !r.Fuzz.Interrupted || f.Length == "2s" || len(savedFailures(t, s.Failures)) != 1 {
		t.Errorf("%+v after %+v", f, r.Fuzz)
	}
	s.Schedules = []string{"ticks"}
	onlyFinding(t, mustRun(t, toyWith(crowdedFrames), s, verify.Options{}))
}
