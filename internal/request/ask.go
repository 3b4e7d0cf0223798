package request

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
)

const (
	longestName    = 200
	mostCandidates = 1000
	// defaultLimit is the most jobs that a matrix may have.
	defaultLimit        = 256
	defaultRetries      = 3
	mostRetries         = 10
	defaultFailureLimit = 3
	mostFailureLimit    = 20
)

var candidateFields = []string{"scope", "path", "changed_at", "fingerprint", "force"}

// Decide reads an ask about one scope.
func Decide(fields Fields, caller core.Caller) (core.Ask, error) {
	f := Deciding.form(fields)
	ask := f.ask(caller)
	ask.Candidates, ask.Limit = []core.Candidate{f.candidate()}, 1
	ask.Warnings = f.warnings
	return ask, f.finish()
}

// Select reads an ask about many scopes.
func Select(fields Fields, caller core.Caller) (core.Ask, error) {
	f := Selecting.form(fields)
	ask := f.ask(caller)
	ask.Select, ask.Candidates = true, f.candidates()
	ask.Limit = f.integer("limit", defaultLimit, 1, math.MaxInt32)
	ask.Warnings = f.warnings
	return ask, f.finish()
}

func (f *form) ask(caller core.Caller) core.Ask {
	ask := core.Ask{
		Caller: caller,
		Gate:   evidence.Gate{Job: f.patterns("job"), Step: f.patterns("step"), Branch: f.branch(cmp.Or(caller.Branch, evidence.AnyBranch))},
		Force:  f.boolean("force"),
		Peek:   f.boolean("peek"),
		Pool:   f.text("pool", longestName),
		Cost:   parsed(f, "cost", 0, money.Parse),
	}
	f.interval(&ask)
	f.policy(&ask.Policy, ask.Gate.Job != "")
	f.startCron(&ask)
	ask.Baseline = f.baseline()
	f.events(&ask)
	f.warnOfBranch(ask)
	return ask
}

func (f *form) interval(ask *core.Ask) {
	_, value := f.either("interval", "interval_days")
	text, err := scalar(value)
	if err != nil {
		written, _ := json.Marshal(value)
		text = string(written)
	}
	var warning string
	ask.Policy.Interval, warning = ParseInterval(text)
	if fault, unreadable := strings.CutSuffix(warning, usingDefault); unreadable {
		ask.IntervalFault = fault
	}
	f.warn(warning)
}

func (f *form) policy(policy *core.Policy, namesJob bool) {
	policy.NamesJob = namesJob
	policy.SetTick(f.tick())

	const none = -1
	retry := core.Retry{Interval: parsed(f, "retry_interval", none, ParseDuration), Max: f.integer("max_retries", defaultRetries, 0, mostRetries)}
	if retry.Interval != none {
		policy.Retry = &retry
	}
	wait, limit := parsed(f, "failure_interval", none, ParseDuration), f.integer("failure_limit", defaultFailureLimit, 1, mostFailureLimit)
	switch {
	case wait > 0:
		policy.Backoff = &core.Backoff{Interval: wait, Limit: limit}
	case wait == none && namesJob:
		policy.Backoff = &core.Backoff{Interval: core.Day, Limit: limit, Default: true}
	}
	if rungs := f.words("idle_interval", func(rung string) (string, error) { return rung, nil }); rungs != nil {
		var err error
		policy.Idle, err = parseLadder(rungs)
		f.fail("idle_interval", err)
	}
}

func (f *form) candidate() core.Candidate {
	name, value := f.either("scope", "path")
	scope, err := scalar(value)
	if err == nil {
		scope, err = ParseScope(scope)
	}
	f.fail(name, err)
	if len(scope) > longestSafeScope {
		f.warn(fmt.Sprintf("A scope is over %d characters, so GitHub may cut its marker off the job's name, and its work would not count.", longestSafeScope))
	}
	return core.Candidate{
		Scope: scope, ChangedAt: f.time("changed_at"),
		Fingerprint: parsed(f, "fingerprint", "", func(text string) (string, error) { return text, nil }),
	}
}

func (f *form) candidates() []core.Candidate {
	const name = "candidates"
	items := f.list(name)
	if items == nil {
		// Blank is what a script prints when there is nothing to do, and also what a mistyped expression gives.
		f.warn("No candidates were given, so nothing is selected. Pass [] if that is meant.")
	}
	if len(items) > mostCandidates {
		f.fail(name, fmt.Errorf("has %d items, and the most is %d", len(items), mostCandidates))
		return nil
	}
	candidates := make([]core.Candidate, len(items))
	seen := make(map[string]bool, len(items))
	for i, item := range items {
		object, isObject := item.(map[string]any)
		if !isObject {
			object = map[string]any{"scope": item}
		}
		inner := &form{fields: object, known: candidateFields}
		candidates[i] = inner.candidate()
		candidates[i].Force = inner.boolean("force")
		if object["scope"] == nil && object["path"] == nil {
			inner.fail("scope", errors.New("is required"))
		}
		if seen[candidates[i].Scope] {
			inner.fail("scope", fmt.Errorf("%s is listed twice", quote(candidates[i].Scope)))
		}
		if err := inner.finish(); err != nil {
			f.fail(fmt.Sprintf("%s[%d]", name, i), err)
			return nil
		}
		seen[candidates[i].Scope] = true
		for _, warning := range inner.warnings {
			f.warn(warning)
		}
	}
	return candidates
}
