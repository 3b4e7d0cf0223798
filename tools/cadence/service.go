package main

import (
	"context"
	"fmt"
	"time"

	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

// replayService makes each tick a run that asks the service, does as it is told, and is reported by a webhook.
func replayService(ctx context.Context, ticks recording, days int) (outcome, error) {
	service, err := rig.Start(rig.Options{Start: ticks.times[0]})
	if err != nil {
		return outcome{}, err
	}
	defer service.Close()

	repo := service.GitHub.AddRepo("acme/shop")
	fields := rig.Fields{"job": "finder", "step": "Run finder", "interval": days, "tick": ticks.cron}
	var o outcome
	for _, at := range ticks.times {
		if err := ctx.Err(); err != nil {
			return outcome{}, err
		}
		service.Clock.Set(at)
		ran, err := tick(service, repo.Start(sandbox.Spec{}), fields)
		if err != nil {
			return outcome{}, fmt.Errorf("at %s: %w", at.Format(time.RFC3339), err)
		}
		if ran {
			o.Runs = append(o.Runs, at)
		}
		o.Calls += len(repo.TakeCalls())
	}
	return o, nil
}

func tick(service *rig.Rig, run *sandbox.Run, fields rig.Fields) (ran bool, err error) {
	answer, err := service.Decide(run, fields)
	switch {
	case err != nil:
		return false, err
	case answer.Degraded:
		return false, fmt.Errorf("a degraded answer measures a fault, not the cadence: %s", answer.Reason)
	case answer.ShouldRun:
		run.Finish(sandbox.Job("finder", "success", sandbox.Step("Run finder", "success")))
	default:
		run.Finish(sandbox.Job("finder", "skipped"))
	}
	return answer.ShouldRun, service.Deliver(run)
}
