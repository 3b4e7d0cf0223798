package simulation

import (
	"fmt"
	"maps"
	"strconv"
	"time"

	"duegate/internal/request"
)

// naming is how the legs of the work are named, and so how the gate has to name them.
type naming string

const (
	matrixLegs naming = "a matrix"
	callerLegs naming = "a matrix on the caller"
	listedJobs naming = "a list of jobs, one after another"
	allButSome naming = "every job but the gate and the report"
)

// mistake is a field of the gate that names something which does not exist.
type mistake string

const (
	wrongJob    mistake = "job"
	wrongStep   mistake = "step"
	wrongBranch mistake = "branch"
)

const (
	workStep  = "Audit"
	caller    = "nightly"
	gateJob   = "Gate"
	reportJob = "Report"
)

var severalJobs = []string{"Audit", "Fuzz, long", "Soak"}

// wiring is what the workflow's jobs are called, and what its gate says of them.
type wiring struct {
	naming naming
	// legs is how many jobs share the work of one scope.
	legs int
	step bool
	// spareStep is true if the job has a step that is skipped even when it works.
	spareStep bool
	// branch is empty if the gate takes the asking run's.
	branch  string
	mistake mistake
}

func newWiring(w *world, s shape) wiring {
	wired := wiring{naming: matrixLegs, legs: 1, step: w.chance(.6), spareStep: w.chance(.15), branch: oneOf(w, mainBranch, "")}
	if s != oneJob && w.chance(.5) {
		wired.naming, wired.legs = oneOf(w, matrixLegs, callerLegs, listedJobs, allButSome), 2+w.IntN(2)
	}
	if w.chance(.07) {
		wired.mistake = oneOf(w, wrongJob, wrongStep, wrongBranch)
	}
	switch wired.mistake {
	case wrongStep:
		wired.step = true
	case wrongBranch:
		wired.branch = "trunk"
	}
	return wired
}

func (w wiring) String() string {
	return fmt.Sprintf("%d legs in %s, named step %t, spare step %t, mistake %q", w.legs, w.naming, w.step, w.spareStep, w.mistake)
}

func (w *wiring) jobName(scope string, leg int) string {
	marker, value := "", " ("+strconv.Itoa(leg)+")"
	if scope != "" {
		marker = " (scoped: " + scope + ")"
	}
	switch {
	case w.legs == 1:
		return caller + " / Audit" + marker
	case w.naming == matrixLegs:
		return caller + " / Audit" + marker + value
	case w.naming == callerLegs:
		return caller + value + " / Audit" + marker
	}
	return caller + " / " + severalJobs[leg] + marker
}

func (w *wiring) stepName(leg int) string {
	switch {
	case w.legs == 1:
		return workStep
	case w.naming == matrixLegs || w.naming == callerLegs:
		return workStep + " part " + strconv.Itoa(leg)
	}
	return severalJobs[leg]
}

func (w *wiring) patterns() (job, step any) {
	switch w.naming {
	case callerLegs:
		job, step = caller+" / audit", workStep+"*"
	case listedJobs:
		job, step = []any{"soak", "audit", "fuzz, long"}, "Audit\nFuzz*\nSoak"
	case allButSome:
		job, step = "*\n!gate\n!rep*", []any{"Audit", "Fuzz, long", "Soak"}
	default:
		job, step = "audit", workStep+"*"
	}
	switch w.mistake {
	case wrongJob:
		job = "adit"
	case wrongStep:
		step = "Adit"
	}
	return job, step
}

func minutes(d time.Duration) string { return strconv.Itoa(int(d.Minutes())) + "m" }

// fields are the inputs that every ask of the workflow has.
func (s *setup) fields() request.Fields {
	job, step := s.patterns()
	f := request.Fields{"job": job, "branch": s.branch, "tick": minutes(s.tick), "interval": minutes(s.askedInterval())}
	if s.step {
		f["step"] = step
	}
	if s.pooled {
		f["pool"] = poolName
	}
	if s.selects() {
		f["limit"] = strconv.Itoa(s.limit)
	}
	if maps.Copy(f, s.triggers.inputs); s.twin {
		f["tick"] = twinCrons[s.tick]
	}
	if s.insists {
		f["failure_interval"] = "0"
	}
	if s.retry != 0 {
		f["retry_interval"], f["max_retries"] = minutes(s.retry), strconv.Itoa(s.maxRetries)
	}
	if s.backOff != 0 {
		f["failure_interval"], f["failure_limit"] = minutes(s.backOff), strconv.Itoa(s.failureLimit)
	}
	if s.ladder != nil {
		var rungs []any
		for _, r := range s.ladder {
			text := minutes(r.interval)
			if r.after != 0 {
				text += " after " + minutes(r.after)
			}
			rungs = append(rungs, text)
		}
		f["idle_interval"] = rungs
	}
	return f
}
