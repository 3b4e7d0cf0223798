package simulation

import (
	"slices"
	"time"
)

// planAll asks the gate, and lays out the jobs that follow from its answer.
func (r *repo) planAll(a *attempt) {
	asker := &job{name: gateJob, queued: r.now, start: r.now + 5*time.Second, stepAt: never, end: never}
	if r.shape == oneJob {
		asker.name, asker.stepName, asker.serves = r.jobName(a.run.scopes[0], 0), workStep, a.run.scopes
		asker.oneScript = !r.step
	}
	a.jobs, a.asking = []*job{asker}, a
	r.sleep(r.between(8*time.Second, 9*time.Second))
	a.told = r.consult(a)
	asker.end, asker.conclusion = r.now+time.Second, success
	declines := r.suffers(switchedOff) || r.chance(.03)
	switch {
	case r.shape == oneJob && r.works(a, a.run.scopes[0]):
		r.labour(asker, r.now)
	case r.shape == oneJob:
		r.idle(asker, r.now)
		r.colour(a, asker)
	case r.colour(a, asker):
		r.cancelTheRest(a, asker)
	case len(a.told) > 0 && declines:
		r.tally[jobDeclines]++
		a.declined = true
		r.skipAll(a, asker.end)
	case len(a.told) == 0 && r.selects():
		r.skipAll(a, asker.end)
	case r.shape == loop:
		r.queueLegs(a, "", a.told, asker.end)
	default:
		for _, scope := range a.run.scopes {
			if r.works(a, scope) {
				r.queueLegs(a, scope, []string{scope}, asker.end)
			} else if r.shape != matrix {
				r.standDown(a, scope, r.manner, asker.end)
			}
		}
	}
}

func (r *repo) works(a *attempt, scope string) bool {
	return slices.Contains(a.told, scope) || !r.selects() && r.suffers(ignoring) && r.happens(gateIgnored, 1)
}

// planFailed reuses the gate's old answer. GitHub copies the jobs that it does not run again, with their old times.
func (r *repo) planFailed(a, before *attempt) {
	a.told, a.asking, a.declined = before.told, before.asking, before.declined
	for _, old := range before.jobs {
		j := *old
		if j.carried = !old.failed(); !j.carried {
			r.queue(&j, r.now)
			r.labour(&j, j.start)
		}
		a.jobs = append(a.jobs, &j)
	}
	a.jobs = append(a.jobs, &job{name: reportJob, queued: r.now, start: r.now, end: r.now + time.Minute, stepAt: never, conclusion: success})
}

func (r *repo) newLeg(marker string, leg int, serves []string) *job {
	return &job{name: r.jobName(marker, leg), stepName: r.stepName(leg), leg: leg, serves: serves}
}

// queueLegs starts the legs that the run has. The rest are not listed, are skipped, or skip a step that the gate names.
func (r *repo) queueLegs(a *attempt, marker string, serves []string, at instant) {
	for leg := range r.legs {
		j := r.newLeg(marker, leg, serves)
		switch {
		case leg < a.run.legs:
			r.queue(j, at)
			r.labour(j, j.start)
		case r.naming == matrixLegs:
			continue
		case r.step && r.shape != loop && r.chance(.5):
			r.queue(j, at)
			r.idle(j, j.start)
		default:
			skip(j, at)
		}
		if a.jobs = append(a.jobs, j); r.naming == listedJobs {
			at = j.end
		}
	}
}

// skipAll lists the work as GitHub does when its `if:` is false: a matrix has not been expanded, and so has no marker.
func (r *repo) skipAll(a *attempt, at instant) {
	m, scopes := skipsJob, a.run.scopes
	if r.manner == skipsCall {
		m = skipsCall
	}
	if r.selects() {
		scopes = []string{""}
	}
	for _, scope := range scopes {
		r.standDown(a, scope, m, at)
	}
}

func (r *repo) standDown(a *attempt, scope string, m manner, at instant) {
	if m == skipsCall {
		a.jobs = append(a.jobs, skip(&job{name: caller}, at))
		return
	}
	for leg := range a.run.legs {
		j := r.newLeg(scope, leg, []string{scope})
		if a.jobs = append(a.jobs, j); m == skipsJob {
			skip(j, at)
			continue
		}
		r.queue(j, at)
		r.idle(j, j.start)
	}
}

func skip(j *job, at instant) *job {
	j.queued, j.start, j.end, j.stepAt, j.conclusion = at, at, at, never, skipped
	return j
}

// queue finds a job its runner. Some wait for hours, and some for an approval that takes days.
func (r *repo) queue(j *job, at instant) {
	j.queued, j.start = at, at+r.between(2*time.Second, oneOf(r.world, 10*time.Second, time.Minute))
	if r.chance(.03) {
		j.start += r.between(0, oneOf(r.world, 8*time.Hour, 8*time.Hour, min(3*day, 100*r.tick)))
	}
}

// idle ends a job green with no work done. A slow checkout can make one that skips its step last for minutes.
func (r *repo) idle(j *job, from instant) {
	j.idle, j.stepAt, j.conclusion, j.end = true, never, success, from+r.between(3*time.Second, 30*time.Second)
	if r.chance(.2) {
		j.end += r.between(0, 4*time.Minute)
	}
}

// labour settles how a job goes. Some die in checkout, some never have a runner, and some outlast a grant.
func (r *repo) labour(j *job, from instant) {
	j.stepAt, j.conclusion, j.noRunner = from+10*time.Second, success, false
	j.end = j.stepAt + r.between(2*time.Second, oneOf(r.world, time.Minute, 10*time.Minute, 10*time.Minute, 3*time.Hour))
	if r.chance(.03) {
		j.end += r.between(0, 30*time.Hour)
	}
	if !r.suffers(dying) && !r.suffers(stillborn) && !r.chance(r.failures/float64(r.legs)) {
		return
	}
	if j.conclusion = oneOf(r.world, failure, failure, cancelled); r.chance(.35) || r.suffers(stillborn) {
		j.stepAt, j.end = never, j.stepAt
		j.noRunner = r.shape != oneJob && r.happens(noRunner, .3)
		if r.happens(setUpHangs, .1) {
			j.end += r.between(0, 30*time.Minute)
		}
	}
}
