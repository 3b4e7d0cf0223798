package scan

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/sandbox"
)

func TestOnlyThePeriodsFinishedScheduledRunsCount(t *testing.T) {
	w := newWorld(t)
	repo := nights(w.AddRepo("acme/api"), 250, nil)
	repo.Start(sandbox.Spec{File: "nightly.yml"})
	repo.Start(sandbox.Spec{File: "nightly.yml", Event: "push"}).Finish()
	repo.Start(sandbox.Spec{File: "dynamic/github-code-scanning/codeql"}).Finish()
	if got, calls := w.only().Runs, repo.TakeCalls(); got != 30 || len(calls) != 2+mostSamples {
		t.Errorf("%d runs, from %q", got, calls)
	}
	for since, want := range map[string]int{"2w": 14, "120": 120, "2026-03-29": 3} {
		if got := w.only("--repo", "acme/api", "--since", since).Runs; got != want {
			t.Errorf("since %s: %d runs, want %d", since, got, want)
		}
	}
	expectIn(t, fmt.Sprint(w.report("--org", "acme", "--since", "90d").Notes, w.report("--org", "acme", "--since", "91d").Notes), "[] [GitHub keeps runs")
}

func addPushes(repo *sandbox.Repo, n int, gap time.Duration) {
	for i := range n {
		repo.Start(sandbox.Spec{File: "ci.yml", Event: "push", At: today.Add(-time.Duration(i) * gap)}).Finish()
	}
}

func TestABusyRepositoryIsReadFromTheIndexOnlyIfThatIsCurrent(t *testing.T) {
	for name, c := range map[string]struct {
		lag, gap time.Duration
		listings int
	}{
		"current":                  {0, 40 * time.Minute, 4},
		"current, and no tick yet": {0, time.Second, 4},
		"behind":                   {21 * core.Day, 40 * time.Minute, 12},
		"behind, and no tick yet":  {21 * core.Day, time.Second, 12},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			repo := nights(w.AddRepo("acme/api").SetProfile(sandbox.Profile{IndexLag: c.lag}), 30, nil)
			addPushes(repo, 1000, c.gap)
			got := w.only().Runs
			if listings := strings.Count(strings.Join(repo.TakeCalls(), " "), "/runs?"); got != 30 || listings != c.listings {
				t.Errorf("%d runs from %d listings, want 30 from %d", got, listings, c.listings)
			}
		})
	}
}

func TestTheIndexIsReadPastItsThousandRuns(t *testing.T) {
	w := newWorld(t)
	repo := w.AddRepo("acme/api")
	addPushes(repo, 300, time.Second)
	for i := range 1100 {
		repo.Start(sandbox.Spec{At: today.Add(-time.Duration(i+1) * 30 * time.Minute)}).Finish()
	}
	scanner, err := newScanner(&cli.Process{Getenv: func(name string) string { return w.env[name] }, Now: w.clock.Now})
	if err != nil {
		t.Fatal(err)
	}
	ticks, err := newReader(scanner).ticks(t.Context(), repo.Name, today.Add(-30*core.Day))
	if got := len(ticks[sandbox.DefaultFile]); got != 1100 || err != nil {
		t.Errorf("%d runs, and %v", got, err)
	}
}

func TestEveryPageOfAnOwnerIsScannedOnce(t *testing.T) {
	w := newWorld(t)
	for i := range 120 {
		nights(w.AddRepo(fmt.Sprint("acme/part-", i)), 1, nil)
	}
	old := nights(w.AddRepo("acme/old").SetProfile(sandbox.Profile{Archived: true}), 1, nil)
	nights(w.AddRepo("other/api"), 1, nil)
	report := w.report("--org", "acme", "--org", "ACME", "--repo", "Acme/Part-7,other/api")
	if len(report.Workflows) != 121 || report.Repositories != 121 || report.Archived != 1 || len(old.TakeCalls()) > 0 {
		t.Errorf("%d workflows of %d repositories, and %d archived", len(report.Workflows), report.Repositories, report.Archived)
	}
}

func TestAnOwnerMayBeAPerson(t *testing.T) {
	w := newWorld(t)
	for _, login := range []string{sandbox.UserLogin, sandbox.StrangerLogin} {
		nights(w.AddRepo(login+"/private"), 1, nil)
		nights(w.AddRepo(login+"/public").SetProfile(sandbox.Profile{Public: true}), 1, nil)
	}
	if own := w.report("--org", sandbox.UserLogin); len(own.Workflows) != 2 || len(own.Notes) != 0 {
		t.Errorf("the token's holder: %+v", own)
	}
	other := w.report("--org", "@"+sandbox.StrangerLogin)
	expectIn(t, names(other.Workflows)+fmt.Sprint(other.Notes), "stranger/public[GitHub lists only public")
}

func TestWhatCannotBeReadIsNamedWithItsRemedyAndTheRestIsShown(t *testing.T) {
	for name, c := range map[string]struct {
		fault          sandbox.Fault
		reason, remedy string
		shown          string
	}{
		"locked":        {sandbox.Fault{Status: 403}, "HTTP 403", "Actions: read", "acme/api"},
		"blocked":       {sandbox.Fault{Status: 451}, "HTTP 451", "--repo", "acme/api"},
		"failing":       {sandbox.Fault{Status: 502}, "HTTP 502", "--repo", "acme/api"},
		"reset":         {sandbox.Fault{Reset: true}, "its runs", "network", "acme/api"},
		"not GitHub":    {sandbox.Fault{Status: 200, Body: "<html>"}, "not JSON", "--repo", "acme/api"},
		"no jobs":       {sandbox.Fault{Path: "/jobs", Status: 500}, "the jobs of nightly.yml", "--repo", "acme/api"},
		"jobs deleted":  {sandbox.Fault{Path: "/jobs", Status: 404}, "the jobs of nightly.yml", "Check", "acme/api"},
		"one sample":    {sandbox.Fault{Path: "/jobs", Status: 403, Times: 1}, "the jobs of nightly.yml", "Actions: read", "acme/api acme/web"},
		"the workflows": {sandbox.Fault{Path: "/workflows", Status: 500}, "its workflows", "--repo", "acme/api acme/web"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			nights(w.AddRepo("acme/api"), 10, nil)
			nights(w.AddRepo("acme/web"), 10, nil).Fail(c.fault)
			report := w.report()
			if names(report.Workflows) != c.shown || len(report.Unread) != 1 || report.Unread[0].Repository != "acme/web" {
				t.Fatalf("got %+v", report)
			}
			expectIn(t, report.Unread[0].Reason, c.reason)
			expectIn(t, report.Unread[0].Remedy, c.remedy)
			if report.Totals.Minutes != int64(600*len(report.Workflows)) {
				t.Errorf("the totals are %+v", report.Totals)
			}
		})
	}
}

func TestAPassingFaultLeavesNoTrace(t *testing.T) {
	for _, fault := range []sandbox.Fault{
		{Status: 502, Times: 2},
		{Path: "/jobs", Status: 404, Times: 1},
		{Path: "/jobs", Status: 429, Times: 1},
		{Status: 403, Times: 1, Header: map[string]string{"Retry-After": "30"}},
	} {
		w := newWorld(t)
		nights(w.AddRepo("acme/api"), 10, nil).Fail(fault)
		if got := w.only(); got.Minutes != 600 {
			t.Errorf("after %+v: %+v", fault, got.Figures)
		}
	}
}

func TestAShortRateLimitIsWaitedOutAloud(t *testing.T) {
	w := newWorld(t)
	nights(w.AddRepo("acme/api"), 3, nil).Fail(sandbox.Fault{Status: 429, Times: 1, Header: map[string]string{"Retry-After": "45"}})
	code, _, stderr := w.run("--org", "acme")
	if waited := w.clock.Now().Sub(today); code != 0 || waited != 45*time.Second || stderr != "Waiting 45s for GitHub's rate limit to end.\n" {
		t.Errorf("exit code %d after %v: %s", code, waited, stderr)
	}
}

func TestALongRateLimitEndsTheScanWithWhatWasRead(t *testing.T) {
	spent := map[string]string{"X-Ratelimit-Remaining": "0", "X-Ratelimit-Reset": fmt.Sprint(today.Add(40 * time.Minute).Unix())}
	w := newWorld(t)
	repo := nights(w.AddRepo("acme/api"), 120, nil)
	// The first call for jobs is the last that the quota allows.
	repo.Fail(sandbox.Fault{Path: "/jobs", Times: 1, Status: 200, Header: spent,
		Body: `{"jobs": [{"name": "test", "runner_id": 1, "labels": ["ubuntu-latest"], "conclusion": "success"}]}`})
	code, stdout, stderr := w.run("--org", "acme")
	if calls := repo.TakeCalls(); code != 1 || len(calls) != 3 || !w.clock.Now().Equal(today) {
		t.Errorf("exit code %d at %v, after %q", code, w.clock.Now(), calls)
	}
	expectIn(t, stdout, "acme/api nightly.yml", "Not read, or not whole: acme/api.")
	expectIn(t, stderr, "could not read acme/api: the token's rate limit is reached, until 12:40 UTC.", "Wait until")
}

func TestARateLimitThatKeepsComingBackEndsTheScan(t *testing.T) {
	w := newWorld(t)
	var repos []*sandbox.Repo
	for i := range 40 {
		repos = append(repos, w.AddRepo(fmt.Sprint("acme/part-", i)))
		repos[i].Fail(sandbox.Fault{Status: 429})
	}
	unread, calls := len(w.report().Unread), 0
	for _, repo := range repos {
		calls += len(repo.TakeCalls())
	}
	if unread != 40 || calls >= 40 {
		t.Errorf("%d are unread, after %d calls", unread, calls)
	}
}

func TestAnInterruptedScanPrintsNoFigures(t *testing.T) {
	w := newWorld(t)
	nights(w.AddRepo("acme/api"), 3, nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if code, stdout, stderr := w.runIn(ctx, "--org", "acme"); code != 1 || stdout != "" || stderr != "duegate: scan was interrupted\n" {
		t.Errorf("exit code %d: %s%s", code, stdout, stderr)
	}
}

func TestOnlyAFewCallsAreMadeAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, answer := newReader(Scanner{Now: time.Now}), make(chan struct{})
		var begun atomic.Int32
		// Repositories are read side by side, and so are the workflows of each.
		go each(make([]int, 20), func(int) {
			each(make([]int, 20), func(int) {
				_ = r.call(t.Context(), func(context.Context) error {
					begun.Add(1)
					<-answer
					return nil
				})
			})
		})
		synctest.Wait()
		atOnce := begun.Load()
		close(answer)
		if synctest.Wait(); atOnce != 8 || begun.Load() != 400 {
			t.Errorf("%d calls began at once, of %d", atOnce, begun.Load())
		}
	})
}
