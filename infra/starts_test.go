//go:build integration

package infra_test

import (
	"encoding/json"
	"fmt"

	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/testkit/emulator"
)

// playStarts has decide move a start in the index, and gives record the event that the applied timer sends.
func (d *deployment) playStarts(github *sandbox.GitHub, decide, record *emulator.Lambda) {
	t, repo := d.t, github.AddRepo("acme/started")
	for minute := range 2 {
		fields := rig.Fields{"job": "audit", "interval": "0", "start_cron": fmt.Sprint(minute, " 3 * * *")}
		run := repo.Start(sandbox.Spec{})
		_, err := rig.NewClient(decide.URL).Decide(run, fields)
		must(t, err)
		must(t, rig.NewClient(record.URL).Deliver(run.Finish(sandbox.Job("audit", "success"))))
	}
	input, _ := d.resources["aws_cloudwatch_event_target.timer[0]"].Input.(string)
	_, err := record.Invoke(json.RawMessage(input))
	must(t, err)
	wantMetric(t, record, "duegate TimerRuns FunctionName=duegate-record", 1)
}
