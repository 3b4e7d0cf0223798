package core_test

import (
	"testing"
	"time"

	"duegate/core"
	"duegate/core/money"
)

// A program that was written against the first release drives an inquiry so.
func TestTheOlderVerbsStillDriveAnInquiry(t *testing.T) {
	now := time.Date(2026, 3, 9, 3, 17, 0, 0, time.UTC)
	finished := func(id int64, daysAgo time.Duration) core.Run {
		at := now.Add(-daysAgo * core.Day)
		return core.Run{ID: id, Attempt: 1, Event: "schedule", Status: "completed", Branch: "main", CreatedAt: at, StartedAt: at}
	}
	decide := func(w *core.Workflow, run int64, listed []core.Run, gap core.Code) (core.Decision, *money.PoolUse) {
		pool := &money.PoolUse{Pool: money.Pool{Limit: 1, Window: core.Day}, Ends: now.Add(time.Hour)}
		q := w.Ask(core.Ask{
			Caller: core.Caller{RunID: run, Event: "schedule", Branch: "main"}, Gate: core.Gate{Job: "audit", Branch: "main"},
			Policy: core.Policy{Interval: 7 * core.Day}, Candidates: []core.Candidate{{}}, Limit: 1, Pool: "llm",
		}, now)
		for need := q.Needs(); need != core.NeedNothing; need = q.Needs() {
			switch need {
			case core.NeedPauses:
				q.SetPauses(nil)
			case core.NeedPool:
				q.SetPool(pool)
			default:
				q.BeginLook()
				q.SawPage(listed)
				for _, id := range q.Missing() {
					q.SawRun(finished(id, 0))
				}
				if own := []core.Job{{Name: "gate", Status: "in_progress"}}; q.WantsOwnJobs() && !q.Lagging(own) {
					q.SawOwnJobs(own)
				}
				recent, older := q.Wanted()
				for _, run := range append(recent, older...) {
					q.SawJobs(run, []core.Job{{Name: "audit", Status: "completed", Conclusion: "success"}})
				}
				if recent, older = q.Wanted(); len(recent)+len(older) > 0 {
					t.Errorf("%v and %v are still wanted", recent, older)
				}
				q.EndLook(gap, "a drill")
			}
		}
		return q.Decide().Only(), pool
	}

	w := &core.Workflow{}
	if d, pool := decide(w, 2, []core.Run{finished(1, 8)}, ""); d.Code != core.Due || *d.LastRunID != 1 || pool.Used != 1 {
		t.Errorf("an old run gave %+v, and the pool is %+v", d, pool)
	}
	if d, _ := decide(w, 3, nil, ""); d.Code != core.NotDue || *d.LastRunID != 2 {
		t.Errorf("a granted run that is not listed gave %+v", d)
	}
	for _, gap := range []core.Code{core.HistoryUnreadable, core.HistoryIncomplete} {
		if d, _ := decide(&core.Workflow{}, 2, nil, gap); d.Code != gap || !d.Degraded {
			t.Errorf("%s gave %+v", gap, d)
		}
	}
}
