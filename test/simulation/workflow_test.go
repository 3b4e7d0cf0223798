package simulation

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"duegate/core"
	"duegate/internal/gate"
	"duegate/internal/gate/history"
	"duegate/internal/request"
)

const dispatch = "workflow_dispatch"

// repo is a repository with one gated workflow.
type repo struct {
	*world
	setup
	name   string
	target gate.Target
	// rollout is when the workflow gained its gate, and arrived how many of its scopes exist yet.
	rollout instant
	arrived int
	commits int
	changed map[string]instant
	runs    []*run
	// lastDelivered is when the newest attempt that has been delivered ended.
	lastDelivered instant
	ledgers       map[string]*ledger
}

func newRepo(w *world, id int64) *repo {
	r := &repo{
		world: w, setup: newSetup(w), name: fmt.Sprint("acme/r", id), arrived: 1,
		rollout: dawn + w.tick*oneOf[time.Duration](w, 0, 4), changed: map[string]instant{}, ledgers: map[string]*ledger{},
	}
	r.target = gate.Target{Repository: history.Repository{ID: id, OwnerID: 1, Name: r.name}, File: workflowFile}
	for _, scope := range r.scopes {
		r.changed[scope], r.ledgers[scope] = dawn-day, &ledger{}
	}
	return r
}

// cron fires the ticks, and between them the commits and the runs that people start.
func (r *repo) cron() {
	tick := r.setup.tick
	scheduled := func() { r.start(&run{event: "schedule", branch: mainBranch}) }
	sometime := func() time.Duration { return oneOf(r.world, r.between(0, tick), r.between(0, 3*time.Second)) }
	for ; !r.over(); r.sleep(tick) {
		if tick >= day && r.strikes(cronSilent) {
			r.sleep(100 * day)
			continue
		}
		var late time.Duration
		if r.strikes(tickLate) {
			late = r.between(0, min(2*tick, 12*time.Hour))
		}
		if !r.strikes(tickDropped) {
			r.after(late, scheduled)
		}
		if r.strikes(tickDoubled) {
			r.after(late+r.between(0, oneOf(r.world, time.Second, time.Hour)), scheduled)
		}
		if r.chance(r.changes) {
			r.after(sometime(), r.commit)
		}
		if r.arrived < len(r.scopes) && r.chance(.3) {
			r.arrived++
		}
		var other *run
		switch {
		case r.chance(.04):
			other = &run{event: oneOf(r.world, dispatch, dispatch, "push"), branch: mainBranch, forced: r.chance(.2)}
		case r.happens(forkRun, .02):
			other = &run{event: oneOf(r.world, "pull_request", "pull_request_target"), branch: mainBranch, fork: true}
		case r.happens(branchRun, .02):
			other = &run{event: "push", branch: "feature"}
		default:
			continue
		}
		r.after(sometime(), func() { r.start(other) })
	}
}

func (r *repo) commit() {
	r.commits++
	r.changed = maps.Clone(r.changed)
	r.changed[oneOf(r.world, r.scopes...)] = r.now
	r.logf("%s: commit %d", r.name, r.commits)
}

// start plays a run, and the re-runs that people ask for.
func (r *repo) start(run *run) {
	r.lastRunID++
	run.id, run.created, run.changed, run.sha = r.lastRunID, r.now, r.changed, fmt.Sprintf("%040x", r.commits)
	r.runs = append(r.runs, run)
	for all := true; ; {
		a := &attempt{run: run, number: len(run.attempts) + 1, start: r.now, end: never, recorded: never}
		run.attempts, run.gone = append(run.attempts, a), never
		r.logf("%s: %v starts, on %s of %s (fork %t, all jobs %t)", r.name, a, run.event, run.branch, run.fork, all)
		if all {
			r.planAll(a)
		} else {
			r.planFailed(a, run.attempts[a.number-2])
		}
		r.noteWork(a)
		end := r.now + time.Minute
		for _, j := range a.jobs {
			end = max(end, j.end+time.Second)
		}
		r.sleep(end - r.now)
		a.end, run.gone = r.now, max(r.now, run.created+r.retention)
		r.logf("%s: %v ends: %v", r.name, a, a.jobs)
		r.announce(a)

		if r.strikes(runDeleted) {
			run.gone = min(run.gone, r.now+r.between(0, r.setup.tick))
			r.logf("%s: run %d will be deleted at %s", r.name, run.id, show(run.gone))
		}
		if !r.chance(r.reruns) && (!slices.ContainsFunc(a.jobs, (*job).failed) || !r.chance(2*r.reruns)) {
			return
		}
		r.sleep(r.between(time.Second, oneOf(r.world, time.Hour, 2*r.setup.tick, longestRerun)))
		if r.over() || r.now >= min(run.gone, run.created+longestRerun) {
			return
		}
		if all = r.happens(rerunAll, .5) || r.shape == oneJob && a.jobs[0].failed(); !all {
			r.tally[rerunFailed]++
		}
	}
}

func (a *attempt) String() string { return fmt.Sprintf("run %d.%d", a.run.id, a.number) }

func (j *job) String() string {
	return fmt.Sprintf("{%s %s, step begun %t, carried %t}", j.name, j.conclusion, j.stepAt != never, j.carried)
}

// planAll asks the gate, and lays out the jobs that follow from its answer.
func (r *repo) planAll(a *attempt) {
	asker := &job{name: "nightly / Gate", queued: r.now, start: r.now + 5*time.Second, stepAt: never, end: never}
	if r.shape == oneJob {
		asker.name, asker.serves, asker.isWork = r.jobName(r.scopes[0], 0), r.scopes, true
	}
	a.jobs = []*job{asker}
	r.sleep(r.between(8*time.Second, 9*time.Second))
	a.told, a.unrecorded = r.scopes[:min(r.limit, r.arrived)], true
	if a.run.created >= r.rollout && a.run.event != "pull_request" {
		r.consult(a)
	}
	asker.end, asker.conclusion = r.now+time.Second, success
	switch {
	case r.shape == oneJob && len(a.told) > 0:
		r.labour(asker, r.now)
	case r.shape == oneJob:
	case len(a.told) == 0 || r.chance(.03):
		name := r.jobName(r.scopes[0], 0)
		if r.selects() {
			name = "nightly / Audit"
		}
		a.jobs = append(a.jobs, &job{name: name, queued: asker.end, start: asker.end, end: asker.end, stepAt: never, conclusion: skipped, isWork: true})
	default:
		for leg := range r.legs {
			if r.shape == loop {
				a.jobs = append(a.jobs, r.queue(r.jobName("", leg), a.told, asker.end))
				continue
			}
			for _, scope := range a.told {
				a.jobs = append(a.jobs, r.queue(r.jobName(scope, leg), []string{scope}, asker.end))
			}
		}
	}
}

// planFailed reuses the gate's old answer. GitHub copies the jobs that it does not run again, with their old times.
func (r *repo) planFailed(a, before *attempt) {
	a.told, a.unrecorded = before.told, before.unrecorded
	for _, old := range before.jobs {
		j := *old
		if j.carried = true; old.failed() {
			j = *r.queue(old.name, old.serves, r.now)
		}
		a.jobs = append(a.jobs, &j)
	}
	a.jobs = append(a.jobs, &job{name: "Report", queued: r.now, start: r.now, end: r.now + time.Minute, stepAt: never, conclusion: success})
}

func (r *repo) queue(name string, serves []string, at instant) *job {
	j := &job{name: name, serves: serves, isWork: true, queued: at, start: at + r.between(2*time.Second, time.Minute)}
	if r.chance(.03) {
		j.start += r.between(0, 8*time.Hour)
	}
	r.labour(j, j.start)
	return j
}

// labour settles how a job goes. Some die in checkout, and some outlast a grant.
func (r *repo) labour(j *job, from instant) {
	j.stepAt, j.conclusion = from+10*time.Second, success
	j.end = j.stepAt + r.between(2*time.Second, oneOf(r.world, 10*time.Minute, 10*time.Minute, 3*time.Hour))
	if r.chance(.04) {
		j.end += r.between(0, 30*time.Hour)
	}
	if r.chance(r.failures) {
		if j.conclusion = oneOf(r.world, failure, failure, cancelled); r.chance(.3) {
			j.stepAt, j.end = never, j.stepAt
		}
	}
}

// consult asks as the action does: again if there is no answer, and in the end it fails open.
func (r *repo) consult(a *attempt) {
	if r.happens(peeked, .03) {
		r.ask(a, true)
	}
	a.run.lastAsk = a.number
	for range 3 {
		answer, c := r.ask(a, false)
		if !c.crashed && !c.meets(crash) {
			a.told, a.unrecorded = answer.Selected, !c.stored
			return
		}
		r.sleep(r.between(time.Second, 10*time.Second))
	}
}

func (r *repo) candidate(run *run, scope string, fields map[string]any) map[string]any {
	fields["scope"] = scope
	switch changed := strconv.FormatInt(wall(run.changed[scope]).Unix(), 10); r.signal {
	case byTime:
		fields["changed_at"] = changed
	case byFingerprint:
		fields["fingerprint"] = run.changed[scope].String()
	}
	return fields
}

func (r *repo) ask(a *attempt, peek bool) (core.Selection, *call) {
	run, fields, parse := a.run, r.fields(), request.Decide
	fields["peek"], fields["force"] = peek, run.forced
	scopes := r.scopes[:r.arrived]
	if r.selects() {
		var candidates []any
		for _, scope := range scopes {
			candidates = append(candidates, r.candidate(run, scope, map[string]any{}))
		}
		fields["candidates"], parse = candidates, request.Select
	} else {
		r.candidate(run, scopes[0], fields)
	}
	ctx, c, service := r.newCall()
	defer c.expire()
	h := &hearing{repo: r, call: c, asker: a, asked: scopes, peek: peek}
	c.landedUnheard = h.noteUnheard
	ask, err := parse(fields, core.Caller{
		Repository: r.name, RunID: run.id, RunAttempt: a.number, Event: run.event, Branch: run.branch, SHA: run.sha,
	})
	var answer gate.Answer
	if err == nil {
		answer, err = service.Decide(ctx, r.target, ask)
	}
	if r.tally[asks]++; err != nil {
		r.violate(ruleLoud, "a good ask was refused: %v", err)
		return core.Selection{}, c
	}
	for _, d := range answer.Decisions {
		r.logf("%s: %v asks about %q (peek %t, stored %t, met %q): %s from %s. %s", r.name, a, d.Scope, peek, c.stored, c.met, d.Code, d.Source, d.Reason)
	}
	h.judge(answer.Selection)
	return answer.Selection, c
}

// announce sends the webhook of an attempt that has ended.
func (r *repo) announce(a *attempt) {
	payload := a.run.view(r.now)
	deliver := func() {
		if a.end < r.lastDelivered {
			r.tally[webhookReordered]++
		}
		r.lastDelivered = max(r.lastDelivered, a.end)
		ctx, c, service := r.newCall()
		defer c.expire()
		receipt, err := service.Record(ctx, r.target, payload)
		r.logf("%s: %v is delivered (met %q): %+v, error %v", r.name, a, c.met, receipt, err)
		if r.tally[deliveries]++; err == nil && !c.stale {
			r.noteRecorded(a)
		}
	}
	late := func() time.Duration { return r.between(0, oneOf(r.world, time.Hour, 3*day)) }
	switch {
	case r.strikes(webhookLost):
	case r.strikes(webhookLate):
		r.after(late(), deliver)
	default:
		r.after(r.between(0, 5*time.Second), deliver)
	}
	if r.strikes(webhookTwice) {
		r.after(late(), deliver)
	}
}
