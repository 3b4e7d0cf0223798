//go:build integration

package functions_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store/dynamo"
	"duegate/internal/usecases"
	"duegate/internal/wait"
)

// anyApp lets a service take a start_cron, and starts nothing.
type anyApp struct{ history.Dispatcher }

func (anyApp) HasApp(context.Context) bool { return true }
func (anyApp) App(context.Context) (history.App, error) {
	return history.App{Bot: sandbox.Bot, MayStart: true}, nil
}

// giveCronEarlier stores an ask as of half a day ago. The functions run on the real clock, and the test must not wait for it.
func giveCronEarlier(t *testing.T, s stack, repo *sandbox.Repo, cron string) {
	t.Helper()
	then := time.Now().Add(-12 * time.Hour)
	run := repo.Start(sandbox.Spec{At: then})
	ask, err := request.Decide(request.Fields{"job": "audit", "step": "Audit", "start_cron": cron, "force": true},
		core.Caller{Repository: repo.Name, RunID: run.ID, Event: "schedule", Branch: "main", Attested: true})
	must(t, err)
	earlier := &usecases.Set{
		DB:         records.DB{Store: dynamo.New(s.moto.Config, table), Now: func() time.Time { return then }, Sleep: wait.Sleep},
		Dispatcher: anyApp{},
	}
	target := records.Target{Repository: history.Repository{ID: repo.ID, OwnerID: sandbox.OwnerID, Name: repo.Name}, File: sandbox.DefaultFile}
	answer, err := earlier.Gate().Decide(t.Context(), target, ask)
	must(t, err)
	must(t, answer.StoreFault)
	run.Finish(sandbox.Job("audit", "skipped"))
}

func TestIntegrationChainFromTimerToNextStart(t *testing.T) {
	s := startStack(t, "DUEGATE_STARTS=true")
	repo, startTime := s.github.AddRepo("acme/widgets"), time.Now().UTC().Truncate(time.Minute)
	cron := fmt.Sprintf("%d %d * * *", startTime.Minute(), startTime.Hour())
	giveCronEarlier(t, s, repo, cron)

	for range 2 { // EventBridge may deliver an event twice.
		_, err := s.record.Invoke(map[string]string{"source": "duegate.timer"})
		must(t, err)
	}
	sent := repo.TakeDispatches()
	if len(sent) != 1 || sent[0].File != sandbox.DefaultFile || sent[0].Ref != "main" || !strings.Contains(s.record.Output(), `"TimerRuns":1`) {
		t.Fatalf("record dispatched %+v:\n%s", sent, s.record.Output())
	}

	workflow := strings.Replace(gatedWorkflow, "on-error: fail", fmt.Sprintf("on-error: fail, gated-events: schedule, start-cron: %q", cron), 1)
	run, result := perform(t, s, sent[0].Run, workflow, "7d", "exit 0")
	if audit := result.Job("audit"); result.Job("gate").Outputs["code"] != "first_run" || audit == nil || audit.Conclusion != "success" {
		t.Fatalf("the started run was not told first_run, or did no work:\n%s", result.Log)
	}
	wantNextStart := func(days int) {
		t.Helper()
		clocks, err := rig.NewClient(s.decide.URL).Status(run)
		must(t, err)
		if want := startTime.AddDate(0, 0, days); len(clocks) != 1 || clocks[0].NextStartAt == nil || !clocks[0].NextStartAt.Equal(want) {
			t.Fatalf("want the next start at %s, in %+v", want, clocks)
		}
	}
	wantNextStart(1)
	must(t, rig.NewClient(s.record.URL).Deliver(run))
	wantNextStart(7)
}
