package simulation

import (
	"fmt"
	"time"
)

// shape is how a workflow lays out its gate and its work.
type shape string

const (
	twoJobs  shape = "a gate job and a work job"
	oneJob   shape = "one job for gate and work"
	perScope shape = "a decide and a job for each scope"
	matrix   shape = "select, and a job a scope"
	loop     shape = "select, and a job that loops"
)

// manner is what a work job of its own does when it is refused.
type manner string

const (
	skipsJob  manner = "the job is skipped"
	skipsCall manner = "the call of its workflow is skipped"
	skipsStep manner = "the step is skipped"
)

// signal is how an ask tells what has changed.
type signal string

const (
	byCommit      signal = "commit"
	byTime        signal = "changed_at"
	byFingerprint signal = "fingerprint"
)

// trouble is something that is wrong with a repository for a spell.
type trouble string

const (
	switchedOff trouble = "its own if skips the job"
	ignoring    trouble = "the job ignores the gate"
	dying       trouble = "the job always fails"
	stillborn   trouble = "the job always dies in set-up"
	mistyped    trouble = "its interval is mistyped"
	forbidden   trouble = "GitHub refuses to show its runs"
)

type spell struct {
	trouble
	from, until instant
}

const (
	workflowFile = "audit.yml"
	mainBranch   = "main"
)

type rung struct{ interval, after time.Duration }

// policy is how often the work should run. A zero retry or backOff is none.
type policy struct {
	tick, interval time.Duration
	retry          time.Duration
	maxRetries     int
	backOff        time.Duration
	failureLimit   int
	ladder         []rung
	// twin is true if a second cron follows the first by twinGap.
	twin bool
	// With no backOff, a job that keeps dying in set-up is tried daily, unless the user insists.
	insists bool
}

// setup is a repository's workflow file and habits.
type setup struct {
	policy
	wiring
	shape    shape
	manner   manner
	triggers triggers
	signal   signal
	onSkip   string
	pooled   bool
	limit    int
	// firstScopes arrive one by one, and with churn are then replaced by others.
	firstScopes []string
	spell       spell
	overrides   overrides

	failures, changes, reruns, pushes, pulls, dispatches, churn float64
	// GitHub keeps a run for retention, and its steps for stepsKept.
	retention, stepsKept time.Duration
}

func newPolicy(w *world) policy {
	p := policy{tick: w.tick, interval: w.tick * oneOf[time.Duration](w, 0, 1, 2, 3, 4, 7, 7, 14), failureLimit: 3}
	p.twin, p.insists = twinCrons[w.tick] != "" && w.chance(.25), w.chance(.1)
	if w.frequent() && w.chance(.4) {
		p.interval = w.tick * oneOf[time.Duration](w, 110, 170) // More than a page of runs.
	}
	if p.interval > w.tick && w.chance(.35) {
		p.retry, p.maxRetries = w.tick, w.IntN(4)
	}
	if w.chance(.25) {
		p.backOff, p.failureLimit = p.interval+w.tick*oneOf[time.Duration](w, 2, 6), 1+w.IntN(3)
	}
	if w.chance(.3) {
		p.ladder = oneOf(w, []rung{{15 * w.tick, 0}}, []rung{{4 * w.tick, 2 * w.tick}, {16 * w.tick, 9 * w.tick}})
	}
	return p
}

func newSetup(w *world) setup {
	s := setup{
		policy: newPolicy(w), shape: oneOf(w, twoJobs, twoJobs, twoJobs, twoJobs, oneJob, oneJob, perScope, matrix, loop),
		manner: oneOf(w, skipsJob, skipsCall), triggers: newTriggers(w),
		signal: oneOf(w, byCommit, byTime, byFingerprint), pooled: w.chance(.3), limit: 1, firstScopes: []string{oneOf(w, "", "", "api")},
		failures: oneOf(w, .02, .02, .2, .5), changes: oneOf(w, .03, .3), reruns: oneOf(w, .01, .05, .25),
		pushes: oneOf(w, .01, .05, .25), pulls: oneOf(w, 0, .02, .15), dispatches: oneOf(w, .03, .03, .2),
		retention: oneOf(w, max(5*w.tick, day), 90*day, 400*day), stepsKept: oneOf(w, 8*day, 90*day, never),
	}
	s.onSkip = roll(w.colours, "repeat", "repeat", "cancel", "pass")
	s.wiring = newWiring(w, s.shape)
	switch s.shape {
	case twoJobs:
		s.manner = oneOf(w, skipsJob, skipsJob, skipsCall, skipsStep, skipsStep)
	case perScope:
		s.manner, s.firstScopes = oneOf(w, skipsJob, skipsStep), []string{"api", oneOf(w, "web", "")}
	case matrix, loop:
		s.firstScopes = []string{"api", "web", "docs", "lib/db"}[:2+w.IntN(3)]
		s.limit, s.churn = 1+w.IntN(2), oneOf(w, 0, .05, .3)
	}
	if w.chance(.6) {
		from := w.between(dawn, w.calmAt)
		s.spell = spell{oneOf(w, switchedOff, ignoring, dying, stillborn, mistyped, forbidden), from, from + w.between(3*w.tick, 30*w.tick)}
	}
	return s
}

func (s setup) String() string {
	text := fmt.Sprintf("%s, %v, when refused %s, on-skip %s, %s, changes by %s, failures %v, pushes %v, re-runs %v, runs kept %v, steps kept %v, asks %v",
		s.shape, s.wiring, s.manner, s.onSkip, s.triggers, s.signal, s.failures, s.pushes, s.reruns, s.retention, s.stepsKept, s.fields())
	if s.spell.trouble != "" {
		text += fmt.Sprintf(", and from %s to %s %s", show(s.spell.from), show(s.spell.until), s.spell.trouble)
	}
	return text
}

func (s *setup) selects() bool { return s.shape == matrix || s.shape == loop }

func (r *repo) suffers(t trouble) bool {
	return r.spell.trouble == t && r.spell.from <= r.now && r.now < r.spell.until
}
