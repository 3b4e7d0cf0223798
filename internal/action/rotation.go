package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"duegate/core"
	"duegate/internal/request"
)

// rotate is a select with no store in which to keep a line. Each run takes the next `limit` of the candidates that may be due,
// so all get a turn and the cost is bounded.
func (s Step) rotate(ctx context.Context, q question, readsHistory bool) answer {
	ask, err := s.parse(request.Select, q)
	if err != nil {
		return refusal(q.mode, asInput(err).Error()+".")
	}
	limit := ask.Limit
	ask.Limit = max(len(ask.Candidates), 1)
	selection, basis := allDue(ask), "without their history"
	if readsHistory && len(ask.Candidates) > 0 {
		if proven, err := s.consult(ctx, q, ask); err != nil {
			selection.Warn(unread(err))
		} else {
			selection = proven
			basis = fmt.Sprintf("after leaving out %d that history proves are not due", len(proven.Decisions)-len(proven.Selected))
		}
	}
	takeTurns(&selection, ask.Candidates, limit, max(s.number("GITHUB_RUN_NUMBER"), 1))
	a := answerOf(selection)
	a.object["code"] = unavailable
	a.object["reason"] = fmt.Sprintf("Selected %d of %d candidates by rotation, %s.", len(selection.Selected), len(ask.Candidates), basis)
	return a
}

func allDue(ask core.Ask) core.Selection {
	selection := core.Selection{Decisions: []core.Decision{}, Warnings: append([]string{}, ask.Warnings...)}
	days := float64(ask.Policy.Interval) / float64(core.Day)
	for _, candidate := range ask.Candidates {
		selection.Decisions = append(selection.Decisions, core.Decision{
			ShouldRun: true, Scope: candidate.Scope, Code: unavailable, Reason: "Its turn in the rotation.",
			IntervalDays: days, EffectiveIntervalDays: days, CadenceDays: core.CadenceDays(ask.Policy.Interval),
			Source: core.FromNothing, Degraded: true, Warnings: []string{},
		})
	}
	return selection
}

// takeTurns selects what is forced, and then the run's own group of the others that would run.
func takeTurns(selection *core.Selection, candidates []core.Candidate, limit int, runNumber int64) {
	var forced, others []*core.Decision
	for i := range selection.Decisions {
		switch d := &selection.Decisions[i]; {
		case candidates[i].Force:
			forced = append(forced, d)
		case d.ShouldRun:
			others = append(others, d)
		}
	}
	// Those that run leave the list and come back, which in the given order could keep one out of every group.
	lastRun := func(d *core.Decision) time.Time { return *cmp.Or(d.LastRunAt, &time.Time{}) }
	slices.SortStableFunc(others, func(a, b *core.Decision) int { return lastRun(a).Compare(lastRun(b)) })

	selection.Selected = []string{}
	for _, group := range [][]*core.Decision{forced, others} {
		size := min(limit-len(selection.Selected), len(group))
		first := int((runNumber - 1) % int64(max(len(group), 1)) * int64(size))
		for place := range group {
			if d := group[(first+place)%len(group)]; place < size {
				selection.Selected = append(selection.Selected, d.Scope)
			} else {
				d.ShouldRun, d.Code, d.Reason = false, core.Deferred, "Not its turn in the rotation."
			}
		}
	}
	selection.ShouldRun = len(selection.Selected) > 0
}
