package simulation

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"duegate/internal/history"
	"duegate/internal/records"
)

const (
	schedule   = "schedule"
	dispatch   = "workflow_dispatch"
	push       = "push"
	pull       = "pull_request"
	mergeQueue = "merge_group"
	// A fork's run gets a token only on this event.
	pullTarget = "pull_request_target"
)

// repo is a repository with one gated workflow.
type repo struct {
	*world
	setup
	name   string
	target records.Target
	// rollout is when the workflow gained its gate.
	rollout instant
	// scopes and changed are replaced rather than edited, so that a run keeps those of its commit.
	scopes  []string
	changed map[string]instant
	commits int
	topics  int
	runs    []*run
	// lastDelivered is when the newest attempt that has been delivered ended.
	lastDelivered instant
	trueBooks
	spending
}

func newRepo(w *world, id int64) *repo {
	r := &repo{
		world: w, setup: newSetup(w), name: fmt.Sprint("acme/r", id), rollout: dawn + w.tick*oneOf[time.Duration](w, 0, 4),
		changed: map[string]instant{},
	}
	r.target = records.Target{Repository: history.Repository{ID: id, OwnerID: 1, Name: r.name}, File: workflowFile}
	r.setScope(0, r.firstScopes[0], dawn-day)
	return r
}

// cron fires the ticks, and between them the commits and the runs that people start.
func (r *repo) cron() {
	tick, event := r.tick, r.triggers.tickEvent
	fire := func() { r.start(&run{event: event, branch: mainBranch, legs: r.legsOfARun(.02)}) }
	sometime := func() time.Duration { return oneOf(r.world, r.between(0, tick), r.between(0, 3*time.Second)) }
	for ; !r.over(); r.sleep(tick) {
		if tick >= day && r.strikes(cronSilent) {
			r.sleep(100 * day)
			continue
		}
		var late time.Duration
		if r.strikes(tickLate) {
			late = r.between(0, min(2*tick, 14*time.Hour))
		}
		if !r.strikes(tickDropped) {
			r.after(late, fire)
		}
		if r.twin && r.happens(twinTick, 1) {
			r.after(twinGap+r.between(0, late), fire)
		}
		if r.strikes(tickDoubled) {
			for range oneOf(r.world, 1, 1, 1, 3) {
				r.after(late+r.between(0, oneOf(r.world, time.Second, time.Hour)), fire)
			}
		}
		if r.down(storeSlow) && r.happens(stampede, .08) {
			for range 9 {
				r.after(late+r.between(0, time.Second), fire)
			}
		}
		if r.chance(r.changes) {
			r.after(sometime(), r.commit)
		}
		if r.verifiable() && r.chance(.1) {
			r.after(sometime(), r.verifyRelease)
		}
		r.changeScopes()
		if other := r.runByAPerson(); other != nil {
			r.after(sometime(), func() { r.start(other) })
		}
	}
}

func (r *repo) runByAPerson() *run {
	switch {
	case r.chance(r.dispatches):
		return &run{event: dispatch, branch: mainBranch, forced: r.chance(.2), legs: r.legsOfARun(.5)}
	case r.happens(pushed, r.pushes):
		return &run{event: push, branch: mainBranch, legs: r.legsOfARun(.5)}
	case r.happens(queuedMerge, r.pulls/4):
		return &run{event: mergeQueue, branch: fmt.Sprintf("gh-readonly-queue/main/pr-%d-%s", r.topics, sha(r.commits)), legs: r.legs}
	case r.happens(forkRun, .015):
		return &run{event: oneOf(r.world, pull, pullTarget), branch: mainBranch, fork: true, legs: r.legs}
	case r.happens(pullRequest, r.pulls):
		if r.chance(.4) {
			r.topics++
		}
		return &run{event: oneOf(r.world, pull, pull, push), branch: fmt.Sprint("topic-", r.topics), legs: r.legsOfARun(.2)}
	}
	return nil
}

// tryByHand plays somebody who has seen a red, and runs the workflow to see whether it is mended.
func (r *repo) tryByHand() {
	if !r.over() {
		r.start(&run{event: dispatch, branch: mainBranch, legs: r.legsOfARun(.3)})
	}
}

func (r *repo) legsOfARun(fewer float64) int {
	if r.legs > 1 && r.happens(someLegs, fewer) {
		return 1 + r.IntN(r.legs-1)
	}
	return r.legs
}

// changeScopes adds a scope, or puts another in the place of one. Some that have left come back.
func (r *repo) changeScopes() {
	switch {
	case len(r.scopes) < len(r.firstScopes) && r.chance(.3):
		r.setScope(len(r.scopes), r.firstScopes[len(r.scopes)], dawn-day)
	case r.chance(r.churn):
		if scope := fmt.Sprint("pr/", r.IntN(len(r.changed)+4)); !slices.Contains(r.scopes, scope) {
			r.setScope(r.IntN(len(r.scopes)), scope, r.now)
		}
	}
}

func (r *repo) setScope(place int, scope string, changed instant) {
	r.scopes = slices.Replace(slices.Clone(r.scopes), place, min(place+1, len(r.scopes)), scope)
	r.changed = maps.Clone(r.changed)
	r.changed[scope] = changed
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
	run.id, run.created, run.sha = r.lastRunID, r.now, sha(r.commits)
	run.scopes, run.changed = r.scopes, r.changed
	run.otherWork = r.triggers.doesOtherWork(run.event)
	r.runs = append(r.runs, run)
	for all := true; ; {
		a := r.playAttempt(run, all)
		if r.strikes(runNeverCloses) {
			run.gone = max(r.now, run.created+r.retention)
			r.logf("%s: %v has ended, but will never close: %v", r.name, a, a.jobs)
			return
		}
		a.end, run.gone = r.now, max(r.now, run.created+r.retention)
		r.logf("%s: %v ends: %v", r.name, a, a.jobs)
		r.announce(a)

		if r.strikes(runDeleted) || a.failed() && r.strikes(redDeleted) {
			run.gone = min(run.gone, r.now+r.between(0, r.tick))
			r.logf("%s: run %d will be deleted at %s", r.name, run.id, show(run.gone))
		}
		if a.failed() && !run.otherWork && r.chance(r.dispatches) {
			r.after(r.between(0, r.tick), r.tryByHand)
		}
		if !r.chance(r.reruns) && (!a.failed() || !r.chance(2*r.reruns)) {
			return
		}
		r.sleep(r.between(time.Second, oneOf(r.world, time.Hour, 2*r.tick, longestRerun)))
		if r.over() || r.now >= min(run.gone, run.created+longestRerun) {
			return
		}
		if all = r.happens(rerunAll, .5) || r.shape == oneJob && a.jobs[0].failed() || a.coloured(); !all {
			r.tally[rerunFailed]++
		}
	}
}

// playAttempt returns when the attempt's jobs have ended.
func (r *repo) playAttempt(run *run, all bool) *attempt {
	a := &attempt{run: run, number: len(run.attempts) + 1, start: r.now, done: never, end: never, recorded: never}
	run.attempts, run.gone = append(run.attempts, a), never
	r.logf("%s: %v starts, on %s of %s (fork %t, other work %t, all jobs %t)", r.name, a, run.event, run.branch, run.fork, run.otherWork, all)
	if all {
		r.planAll(a)
	} else {
		r.planFailed(a, run.attempts[a.number-2])
	}
	a.done = r.now
	for _, j := range a.jobs {
		a.done = max(a.done, j.end)
	}
	r.noteDeeds(a)
	r.planReports(a)
	if a.failed() && r.verifiable() && r.chance(.4) {
		r.after(r.between(0, oneOf(r.world, a.done-r.now, r.tick)), r.verifyRelease)
	}
	r.sleep(a.done + time.Second - r.now)
	return a
}
