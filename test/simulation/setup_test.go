package simulation

import (
	"fmt"
	"strconv"
	"time"

	"duegate/internal/request"
)

// shape is how a workflow lays out its gate and its work.
type shape string

const (
	twoJobs shape = "a gate job and a work job"
	oneJob  shape = "one job for gate and work"
	matrix  shape = "select, and a job a scope"
	loop    shape = "select, and a job that loops"
)

// signal is how an ask tells what has changed.
type signal string

const (
	byCommit      signal = "commit"
	byTime        signal = "changed_at"
	byFingerprint signal = "fingerprint"
)

const (
	workflowFile = "audit.yml"
	workStep     = "Audit"
	mainBranch   = "main"
)

type rung struct{ interval, after time.Duration }

// setup is a repository's workflow file and habits.
type setup struct {
	shape shape
	// legs is how many jobs share the work of one scope.
	legs                   int
	step, miswired, pooled bool
	scopes                 []string
	limit                  int

	tick, interval time.Duration
	// retry is zero for none.
	retry      time.Duration
	maxRetries int
	ladder     []rung
	signal     signal

	failures, changes, reruns float64
	// GitHub keeps a run for retention, and its steps for stepsKept.
	retention, stepsKept time.Duration
}

func newSetup(w *world) setup {
	s := setup{
		shape: oneOf(w, twoJobs, twoJobs, twoJobs, oneJob, oneJob, matrix, loop), legs: 1, limit: 1,
		step: w.chance(.6), miswired: w.chance(.05), pooled: w.chance(.3), scopes: []string{oneOf(w, "", "", "api")},
		tick: w.tick, interval: w.tick * oneOf[time.Duration](w, 0, 1, 2, 3, 4, 7, 7, 14),
		signal:   oneOf(w, byCommit, byTime, byFingerprint),
		failures: oneOf(w, .02, .2, .5), changes: oneOf(w, .03, .3), reruns: oneOf(w, .01, .05, .25),
		retention: oneOf(w, 5*w.tick, 90*day, 400*day), stepsKept: oneOf(w, 8*day, 90*day, never),
	}
	if w.tick == time.Hour && w.chance(.4) {
		s.interval = 110 * w.tick // More than a page of runs.
	}
	if s.shape != oneJob && w.chance(.3) {
		s.legs = 2
	}
	if s.selects() {
		s.scopes, s.limit = []string{"api", "web", "docs", "lib/db"}[:2+w.rand.IntN(3)], 1+w.rand.IntN(2)
	}
	if s.interval > w.tick && w.chance(.4) {
		s.retry, s.maxRetries = w.tick, w.rand.IntN(4)
	}
	if w.chance(.35) {
		s.ladder = oneOf(w, []rung{{15 * w.tick, 0}}, []rung{{4 * w.tick, 2 * w.tick}, {16 * w.tick, 9 * w.tick}})
	}
	return s
}

func (s setup) String() string {
	return fmt.Sprintf("%s, %d legs, miswired %t, scopes %q, changes by %s, runs kept %v, steps kept %v, asks %v",
		s.shape, s.legs, s.miswired, s.scopes, s.signal, s.retention, s.stepsKept, s.fields())
}

func (s setup) selects() bool { return s.shape == matrix || s.shape == loop }

func (s setup) unthrottled() bool { return s.interval == 0 && s.ladder == nil }

func hours(d time.Duration) string { return strconv.Itoa(int(d.Hours())) + "h" }

// fields are the inputs that every ask of the workflow has.
func (s setup) fields() request.Fields {
	f := request.Fields{"job": "audit", "branch": mainBranch, "tick": hours(s.tick), "interval": hours(s.interval)}
	if s.miswired {
		f["job"] = "adit"
	}
	if s.step {
		f["step"] = workStep
	}
	if s.pooled {
		f["pool"] = poolName
	}
	if s.selects() {
		f["limit"] = strconv.Itoa(s.limit)
	}
	if s.retry != 0 {
		f["retry_interval"], f["max_retries"] = hours(s.retry), strconv.Itoa(s.maxRetries)
	}
	if s.ladder != nil {
		var rungs []any
		for _, r := range s.ladder {
			text := hours(r.interval)
			if r.after != 0 {
				text += " after " + hours(r.after)
			}
			rungs = append(rungs, text)
		}
		f["idle_interval"] = rungs
	}
	return f
}

func (s setup) jobName(scope string, leg int) string {
	name := "nightly / Audit"
	if scope != "" {
		name += " (scoped: " + scope + ")"
	}
	if s.legs > 1 {
		name += " (" + strconv.Itoa(leg) + ")"
	}
	return name
}
