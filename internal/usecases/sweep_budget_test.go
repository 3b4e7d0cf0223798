package usecases_test

import (
	"errors"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/history"
	"duegate/internal/notices/notice"
	"duegate/internal/records"
	"duegate/internal/request"
)

func TestABudgetsNoticeIsNeitherLostNorRepeated(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Pools = map[string]money.Pool{"llm": {Budget: 10 * money.Dollar, Window: core.Day}}
		reserve := func(id int64, dollars string) {
			target := records.Target{Repository: history.Repository{ID: id, Name: "acme/any"}, File: "audit.yml"}
			if d := w.askOf(target, request.Fields{"job": "finder", "pool": "llm", "cost": dollars}).Only(); !d.ShouldRun {
				t.Fatalf("%s was refused: %s", dollars, d.Reason)
			}
		}
		slack, hook, issues := &inbox{style: notice.Summary}, &inbox{style: notice.Batches}, &inbox{style: notice.PerWorkflow}
		w.tell(slack, hook, issues)
		reserve(1, "7.99")
		w.sweep(0)
		slack.expect(t, "")

		reserve(2, "0.01")
		hook.fault = answering(errors.New("no answer"))
		w.sweep(1)
		w.sweep(1)
		slack.expect(t, "budget ")

		// The window ends before the next sweep, and the webhook is still owed the first notice.
		reserve(3, "2")
		time.Sleep(25 * time.Hour)
		hook.fault = nil
		w.sweep(0)
		w.sweep(0)
		if taken := hook.taken; len(taken) != 2 || taken[0].ID != hook.tried[0].ID || taken[1].Notices[0].Passing.Percent != 100 {
			t.Errorf("the webhook took %+v", taken)
		}
		slack.expect(t, "budget ")
		issues.expect(t, "")
	})
}
