package simulation

import (
	"slices"
	"strconv"
	"time"

	"duegate/core"
	"duegate/internal/action"
	"duegate/internal/gate"
	"duegate/internal/request"
)

// consult plays the gate's job, and returns the scopes that the attempt is to work on.
func (r *repo) consult(a *attempt) (told []string) {
	run := a.run
	tokenless := run.fork && run.event == pull
	answersItself := r.triggers.shortcut && !r.selects() && run.event != schedule && run.event != dispatch
	if run.created < r.rollout || tokenless || answersItself {
		return r.unanswered(run.scopes)
	}
	run.lastAsk, run.scheduled = a.number, run.event == schedule || run.event == dispatch && !r.bypasses(run, false)
	// A clock that has never had a good interval gets seven days, which the scenarios show.
	a.mistyped = r.suffers(mistyped) && r.keepsClocks(run) && r.happens(typo, 1)
	if r.shape != perScope {
		return r.insist(a, run.scopes)
	}
	for i := range run.scopes {
		told = append(told, r.insist(a, run.scopes[i:i+1])...)
	}
	return told
}

const mistypedInterval = "1 dya"

// keepsClocks tells whether the run's clocks are stored, and will be for as long as it asks.
func (r *repo) keepsClocks(run *run) bool {
	return r.bounds == (core.Bounds{}) && r.economy == nil && !slices.ContainsFunc(run.scopes, func(scope string) bool {
		l := r.ledgerOfRun(run, scope)
		return !l.exists || l.vague || r.large || r.now+time.Hour-l.lastAsk.from > clockLife(r.reachOf(l))
	})
}

// unanswered is what a run works on when it has no answer.
func (r *repo) unanswered(scopes []string) []string {
	if r.selects() {
		return scopes[:min(r.limit, len(scopes))]
	}
	return scopes
}

// insist asks as the action does: again if there is no answer, and in the end it fails open.
func (r *repo) insist(a *attempt, scopes []string) []string {
	if r.happens(peeked, .02) {
		r.ask(a, scopes, true)
	}
	a.gates = append(a.gates, action.Gate{OnSkip: r.onSkip})
	gate, overRed := &a.gates[len(a.gates)-1], a.overRed
	for range 3 {
		gate.Reds, a.overRed = nil, overRed
		if answer, c := r.ask(a, scopes, false); !c.crashed && !c.meets(crash) {
			landed := slices.Contains(c.met, landedConflict) || slices.Contains(c.met, landedFailed)
			if c.lastRead == 0 || landed && !c.stored {
				a.unheard = append(a.unheard, scopes...)
			}
			gate.Skipped = !answer.ShouldRun
			return answer.Selected
		}
		r.sleep(r.between(time.Second, 10*time.Second))
	}
	a.unheard = append(a.unheard, scopes...)
	return r.unanswered(scopes)
}

func (r *repo) candidate(run *run, scope string, fields map[string]any) map[string]any {
	fields["scope"] = scope
	switch r.signal {
	case byTime:
		fields["changed_at"] = strconv.FormatInt(wall(run.changed[scope]).Unix(), 10)
	case byFingerprint:
		fields["fingerprint"] = run.changed[scope].String()
	}
	return fields
}

func (r *repo) request(a *attempt, scopes []string, peek bool) (core.Ask, error) {
	run, fields, parse := a.run, r.fields(), request.Decide
	fields["peek"], fields["force"] = peek, run.forced
	if r.addCost(fields); a.mistyped {
		fields["interval"] = mistypedInterval
	}
	if r.selects() {
		var candidates []any
		for _, scope := range scopes {
			candidates = append(candidates, r.candidate(run, scope, map[string]any{}))
		}
		fields["candidates"], parse = candidates, request.Select
	} else {
		r.candidate(run, scopes[0], fields)
	}
	ref := "refs/heads/" + run.branch
	if run.event == pull {
		ref = "refs/pull/1/merge"
	}
	return parse(fields, core.Caller{
		Repository: r.target.Repository.Name, RunID: run.id, RunAttempt: a.number, Event: run.event, Branch: run.branch, Ref: ref, SHA: run.sha,
		Attested: true,
	})
}

func (r *repo) ask(a *attempt, scopes []string, peek bool) (core.Selection, *call) {
	ctx, c, service := r.newCall()
	defer c.expire()
	h := &hearing{repo: r, call: c, asker: a, asked: scopes, peek: peek}
	c.landedUnheard, c.asker = h.noteUnheard, a
	ask, err := r.request(a, scopes, peek)
	var answer gate.Answer
	if err == nil {
		answer, err = service.Gate().Decide(ctx, r.target, ask)
	}
	if r.tally[asks]++; err != nil {
		r.violate(ruleLoud, "a good ask was refused: %v", err)
		return core.Selection{}, c
	}
	c.noteOverflow(answer.StoreFault)
	if r.tracing {
		for _, d := range answer.Decisions {
			r.logf("%s: %v asks about %q (peek %t, stored %t, met %q): %s from %s. %s %.60q",
				r.name, a, d.Scope, peek, c.stored, c.met, d.Code, d.Source, d.Reason, answer.Warnings)
		}
	}
	h.judge(answer.Selection)
	return answer.Selection, c
}
