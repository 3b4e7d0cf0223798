package scan

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/internal/request"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

// wayward is six weeks of a nightly whose ticks come late, in spells of quiet and of failure. Each run costs another power
// of two, so that a sum tells which were refused.
func wayward(seed uint64) (ticks []tick) {
	random, commit, conclusion := rand.New(rand.NewPCG(seed, 0)), 0, success
	for day := range 42 {
		if random.IntN(4) == 0 {
			commit++
		}
		if random.IntN(6) == 0 {
			conclusion = map[string]string{success: failure, failure: success}[conclusion]
		}
		at := today.Add(time.Duration(day)*core.Day + time.Duration(random.IntN(180))*time.Minute)
		run := evidence.Run{ID: int64(day + 1), SHA: fmt.Sprintf("%040x", commit), Conclusion: conclusion, CreatedAt: at, UpdatedAt: at.Add(time.Minute)}
		s := &sample{cost: money.Cost{Minutes: 1, Dollars: 1 << day}, runFailed: conclusion == failure, lacksWork: random.IntN(8) == 0}
		ticks = append(ticks, tick{run, s})
	}
	return ticks
}

func TestAReplayRefusesTheTicksThatTheServiceDoes(t *testing.T) {
	r, err := rig.Start(rig.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	for seed := range uint64(3) {
		ticks := wayward(seed)
		for _, p := range policies {
			repo, want := r.GitHub.AddRepo(fmt.Sprint("acme/", p.name, seed)), money.Cost{}
			for _, tick := range ticks {
				r.Clock.Set(tick.CreatedAt)
				run := repo.Start(sandbox.Spec{SHA: tick.SHA})
				decision, err := r.Decide(run, rig.Fields(p.fields(request.Fields{"job": workName, "step": workName})))
				job, step := tick.outcome()
				if !decision.ShouldRun {
					want, job, step = want.Plus(tick.cost), skipped, skipped
				}
				if err == nil {
					err = r.Deliver(run.Finish(sandbox.Job(workName, job, sandbox.Step(workName, step))))
				}
				if err != nil {
					t.Fatal(err)
				}
			}
			if got, err := replay(t.Context(), ticks, p); got != want || want.Minutes == 0 || err != nil {
				t.Errorf("seed %d, %s: the replay refused %b and the service %b: %v", seed, p.name, got.Dollars, want.Dollars, err)
			}
		}
	}
}

// everyFiveMinutes is the shortest cron that GitHub allows. It passes in two minutes, and has a commit every 50 ticks.
func everyFiveMinutes(n int) []tick {
	ticks, s := make([]tick, n), &sample{cost: money.Cost{Minutes: 2}}
	for i := range ticks {
		at := today.Add(time.Duration(i) * 5 * time.Minute)
		ticks[i] = tick{evidence.Run{ID: int64(1 + 1000*i), SHA: fmt.Sprint(i / 50), Conclusion: success, CreatedAt: at, UpdatedAt: at.Add(2 * time.Minute)}, s}
	}
	return ticks
}

func BenchmarkReplay(b *testing.B) {
	ticks := everyFiveMinutes(30 * 24 * 12)
	for _, p := range policies {
		b.Run(p.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := replay(b.Context(), ticks, p); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
