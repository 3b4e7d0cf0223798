package scan

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/internal/sandbox"
)

func TestSavingsFollowTheRules(t *testing.T) {
	fails := work("failure", "ubuntu-latest")
	for name, c := range map[string]struct {
		change            func(int, *night)
		failed, unchanged int
		// refused is how many of the 21 runs each policy would have refused.
		refused map[string]money.Amount
	}{
		"a commit every day": {nil, 0, 0, map[string]money.Amount{"idle": 0, "failures": 0, "weekly": 18}},
		"no commit":          {func(_ int, n *night) { n.commit = "same" }, 0, 20, map[string]money.Amount{"idle": 18, "failures": 0, "weekly": 18}},
		// It backs off after nights 0, 1 and 2, and runs again on 9 and 16.
		"always red": {func(_ int, n *night) { n.commit, n.jobs = "same", fails }, 21, 0, map[string]money.Amount{"idle": 0, "failures": 16, "weekly": 18}},
		// Mended on night 5, which a gate that backs off learns on 9. An idle one runs on 0 to 5, 12 and 19.
		"red, then mended": {func(i int, n *night) {
			if n.commit = "same"; i < 5 {
				n.jobs = fails
			}
		}, 5, 15, map[string]money.Amount{"idle": 13, "failures": 6, "weekly": 18}},
		"timed out": {func(_ int, n *night) { n.jobs = work("cancelled", "ubuntu-latest") }, 21, 0, map[string]money.Amount{"idle": 0, "failures": 16, "weekly": 18}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			nights(w.AddRepo("acme/api"), 21, c.change)
			got := w.only()
			if got.Runs != 21 || got.FailedRuns != c.failed || got.UnchangedRuns != c.unchanged || got.Minutes != 21*60 || got.Dollars != 21*linuxHour {
				t.Errorf("got %+v", got.Figures)
			}
			for _, p := range policies {
				if want := c.refused[p.name]*linuxHour - 21*gateMinute; got.Savings[p.name] != want {
					t.Errorf("%s saves %v, want %v", p.name, got.Savings[p.name], want)
				}
			}
		})
	}
}

func TestARunThatDiedBeforeTheWorkDoesNotUseUpTheWeek(t *testing.T) {
	w := newWorld(t)
	nights(w.AddRepo("acme/api"), 7, func(i int, n *night) {
		if i == 0 {
			n.jobs, n.length = []evidence.Job{sandbox.Job("prepare", "failure"), sandbox.Job("test", "skipped")}, time.Minute
		}
	})
	// Night 1 runs, and nights 2 to 6 are refused.
	if got := w.only(); got.Savings["weekly"] != 5*linuxHour-7*gateMinute || got.SkippedRuns != 0 {
		t.Errorf("got %+v", got.Figures)
	}
}

func TestAWorkflowThatSkipsAlreadyIsNeitherOverpricedNorSuggested(t *testing.T) {
	w := newWorld(t)
	nights(w.AddRepo("acme/api"), 28, func(i int, n *night) {
		gate := sandbox.Job(sandbox.GateJob, "success")
		gate.Labels = []string{money.SlimLabel}
		if n.jobs = append(n.jobs, gate); i%7 != 3 {
			n.jobs[0], n.length = sandbox.Job("test", "skipped"), 20*time.Second
		}
	})
	got := w.only()
	if got.SkippedRuns != 24 || got.Dollars != 4*linuxHour+28*gateMinute || got.Savings["weekly"] > 0 {
		t.Errorf("got %+v", got.Figures)
	}
	_, text, _ := w.run("--org", "acme")
	expectIn(t, text, "(24 skipped already; a gate is not worth it)", "A gate is not worth it for any")
}

func TestFiveSamplesComeNearTheTrueCost(t *testing.T) {
	for seed := range uint64(12) {
		w, random, minutes := newWorld(t), rand.New(rand.NewPCG(seed, 0)), 0
		repo := nights(w.AddRepo("acme/api"), 30, func(_ int, n *night) {
			length := []int{1 + random.IntN(3), 20 + random.IntN(40), 40 + random.IntN(200)}[random.IntN(3)]
			n.length, minutes = time.Duration(length)*time.Minute, minutes+length
		})
		if got := w.only().Minutes; math.Abs(float64(got)/float64(minutes)-1) > 0.1 {
			t.Errorf("seed %d: %d minutes, of %d", seed, got, minutes)
		}
		if calls := strings.Join(repo.TakeCalls(), "\n"); strings.Count(calls, "/jobs") != mostSamples {
			t.Errorf("the calls were:\n%s", calls)
		}
	}
}

func TestAGroupWithNoSampleIsPricedInProportion(t *testing.T) {
	w := newWorld(t)
	nights(w.AddRepo("acme/api"), 5, func(i int, n *night) { n.length = time.Duration(100<<i)*time.Minute - time.Minute }).
		Fail(sandbox.Fault{Path: "/jobs", Status: 404, Times: 1})
	if got, want := w.only().Minutes, int64(3100-5); got < want-2 || got > want+2 {
		t.Errorf("%d minutes, want %d", got, want)
	}
}

func TestASilentGitHubIsNotWaitedForFiveTimes(t *testing.T) {
	reads := 0
	ticks, err := estimate(make([]evidence.Run, 10), func(evidence.Run) (sample, error) {
		reads++
		return sample{}, errNoAnswer
	})
	if reads != 1 || ticks != nil || err == nil {
		t.Errorf("%d reads gave %d ticks and %v", reads, len(ticks), err)
	}
}

func TestEachJobIsRoundedUpAndPaidOnce(t *testing.T) {
	w := newWorld(t)
	w.clock.Set(today.Add(-core.Day))
	unstarted := sandbox.Job("queued", "cancelled")
	unstarted.HadRunner = false
	run := w.AddRepo("acme/api").Start(sandbox.Spec{}).Ungated().
		Finish(sandbox.Job("build", "success"), sandbox.Job("test", "failure"), sandbox.Job("deploy", "skipped"), unstarted).Lasted(61 * time.Second)
	w.clock.Advance(time.Hour)
	run.Rerun(true).Finish(sandbox.Job("test", "success")).Lasted(10 * time.Minute)
	w.clock.Set(today)
	if got := w.only(); got.Minutes != 2+2+10 {
		t.Errorf("got %+v", got.Figures)
	}
}

func TestPricesDependOnTheRunnerTheRepositoryAndTheOwnersTable(t *testing.T) {
	w := newWorld(t)
	nights(w.AddRepo("acme/mac"), 10, on("macos-15"))
	nights(w.AddRepo("acme/gpu"), 10, on("self-hosted", "gpu-a10"))
	nights(w.AddRepo("acme/open").SetProfile(sandbox.Profile{Public: true}), 10, on("macos-15"))
	nights(w.AddRepo("acme/open-large").SetProfile(sandbox.Profile{Public: true}), 10, on("macos-15-large"))
	report := w.report()
	if got := names(report.Workflows); got != "acme/open-large acme/mac acme/gpu acme/open" {
		t.Errorf("the order is %s", got)
	}
	if total := report.Totals; total.Dollars != 600*(77_000+62_000) || total.Minutes != 2400 || total.UnpricedMinutes != 600 {
		t.Errorf("the totals are %+v", total)
	}
	if open := report.Workflows[3]; open.Savings["idle"] != 0 || open.Savings["weekly"] != 0 {
		t.Errorf("a public repository's gate is free too: %+v", open.Figures)
	}
	w.env["DUEGATE_PRICES"] = "gpu-*=0.5"
	if first := w.report().Workflows[0]; first.Repository != "acme/gpu" || first.Dollars != 300*money.Dollar || first.UnpricedMinutes != 0 {
		t.Errorf("got %+v", first)
	}
}

func TestAnHourlyCronIsReplayedAtItsOwnTick(t *testing.T) {
	w := newWorld(t)
	repo := w.AddRepo("acme/api")
	const hours = 7*24 - 2
	for hour := range hours {
		repo.Start(sandbox.Spec{At: today.Add(-time.Duration(hour+1) * time.Hour)}).Ungated().Finish(work("success", "ubuntu-latest")...).Lasted(10 * time.Minute)
	}
	// With a daily tick's slack, the week would be over after six and a half days.
	if got := w.only(); got.Runs != hours || got.SavedMinutes["weekly"] != (hours-1)*10-hours {
		t.Errorf("got %+v", got.Figures)
	}
}
