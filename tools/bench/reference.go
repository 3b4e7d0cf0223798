package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"duegate/core"
	"duegate/internal/sandbox"
)

const (
	apiLatency  = 50 * time.Millisecond
	realRunSize = 12_000
	// mostCheckCalls holds however many ticks have been skipped since the audit.
	mostCheckCalls = 3
)

// history adds 30 days of ticks that never asked, with an audit every seven days, the last of them sinceAudit ago.
func history(hub *sandbox.GitHub, name string, tick, sinceAudit time.Duration) *sandbox.Repo {
	repo, now := hub.AddRepo(name), time.Now()
	for age := 30 * core.Day; age > 0; age -= tick {
		finish(repo.Start(sandbox.Spec{At: now.Add(-age)}), (age-sinceAudit)%(7*core.Day) == 0)
	}
	return repo
}

// timeCommand runs check or the reference, which take the same flags, and returns the most calls that one run made.
func timeCommand(times int, command []string, hub *sandbox.GitHub, repo *sandbox.Repo, due bool) (took samples, calls int, err error) {
	env := environment(map[string]string{
		"GITHUB_API_URL": hub.URL, "GH_TOKEN": sandbox.PlainToken,
		"GH_HOST": "github.localhost", "HTTP_PROXY": hub.URL, "GH_NO_UPDATE_NOTIFIER": "1", "GH_TELEMETRY": "false",
	})
	args := slices.Concat(command[1:], []string{
		"--repo", repo.Name, "--workflow-file", sandbox.DefaultFile, "--current-run-id", "1", "--interval-days", "7", "--event-name", "schedule",
	})
	took, err = repeat(times, func() error {
		process := exec.Command(command[0], args...)
		process.Env = env
		out, err := process.Output()
		var decision core.Decision
		if err != nil || json.Unmarshal(out, &decision) != nil || decision.ShouldRun != due || decision.LastRunAt == nil {
			return fmt.Errorf("%v gave %q, %v", command, out, err) //nolint:errorlint // err may be nil.
		}
		calls = max(calls, len(repo.TakeCalls()))
		return nil
	})
	return took, calls, err
}

func timeCachedDecide(s *server, repo *sandbox.Repo) (took samples, calls int, err error) {
	if _, err := s.Decide(repo.Start(sandbox.Spec{}), weekly); err != nil {
		return nil, 0, err
	}
	repo.TakeCalls()
	body, _ := json.Marshal(weekly)
	run := repo.Start(sandbox.Spec{})
	tokens := make([]string, 500)
	for i := range tokens {
		tokens[i] = run.Token()
	}
	for _, token := range tokens {
		if err := took.time(func() error { return wantCode(s.Client, token, body, core.NotDue) }); err != nil {
			return nil, 0, err
		}
	}
	return took, len(repo.TakeCalls()), nil
}

func (b *bench) besideReference() error {
	hub, err := sandbox.Start(time.Now)
	if err != nil {
		return err
	}
	defer hub.Close()
	hub.SetLatency(apiLatency)
	hub.SetRunSize(realRunSize)
	s, err := b.serve(hub, b.database("reference"))
	if err != nil {
		return err
	}
	defer s.stop()
	action, err := b.publish("own", ownTarget)
	if err != nil {
		return err
	}
	for _, c := range []struct {
		name                                    string
		tick                                    time.Duration
		checkTarget, actionTarget, decideTarget float64
	}{{"daily", core.Day, 5, 4, 200}, {"hourly", time.Hour, 60, 60, 1000}} {
		repo := history(hub, "acme/"+c.name, c.tick, 4*core.Day)
		var reference samples
		fmt.Printf("  %s ticks, day 4 of 7\n", c.name)
		if b.reference != "" {
			var calls int
			if reference, calls, err = timeCommand(3, []string{"python3", b.reference}, hub, repo, false); err != nil {
				return err
			}
			fmt.Printf("         the reference: %s, %d calls\n", ms(reference.median()), calls)
		}
		check, calls, err := timeCommand(9, []string{b.duegate, "check"}, hub, repo, false)
		if err != nil {
			return err
		}
		b.faster("check: "+ms(check.median()), check, reference, c.checkTarget)
		b.target(calls <= mostCheckCalls, "check on %s ticks: %d calls (target %d)", c.name, calls, mostCheckCalls)
		first, calls, err := b.timeAction(9, action, repo)
		if err != nil {
			return err
		}
		b.faster(fmt.Sprintf("the action's first run: %s, %d calls", ms(first.median()), calls), first, reference, c.actionTarget)
		decide, calls, err := timeCachedDecide(s, repo)
		if err != nil {
			return err
		}
		b.faster("a cached decide: "+ms(decide.median()), decide, reference, c.decideTarget)
		b.target(calls == 0, "%d cached decides: %d calls (target 0)", len(decide), calls)
	}
	return b.weeklyCycle(hub)
}

func (b *bench) faster(figure string, own, reference samples, want float64) {
	if reference == nil {
		fmt.Printf("         %s (no reference to compare with)\n", figure)
		return
	}
	times := ratio(reference.median(), own.median())
	b.target(times >= want, "%s, %.1f times faster (target %.0f)", figure, times, want)
}

func (b *bench) weeklyCycle(hub *sandbox.GitHub) error {
	fmt.Println("  a week of daily ticks, webhooks included")
	if b.reference != "" {
		total := 0
		for day := range time.Duration(7) {
			repo := history(hub, fmt.Sprint("acme/day-", int(day)), core.Day, (day+1)*core.Day)
			_, calls, err := timeCommand(1, []string{"python3", b.reference}, hub, repo, day == 6)
			if err != nil {
				return err
			}
			total += calls
		}
		fmt.Printf("         the reference: %d calls\n", total)
	}
	s, err := newSteady(nil)
	if err != nil {
		return err
	}
	defer s.Close()
	b.target(s.weekCalls <= 2, "the service: %d calls (target 2)", s.weekCalls)
	return nil
}
