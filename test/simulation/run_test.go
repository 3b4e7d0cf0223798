package simulation

import (
	"fmt"
	"slices"
	"time"

	"duegate/internal/action"
)

const (
	success   = "success"
	failure   = "failure"
	cancelled = "cancelled"
	skipped   = "skipped"

	// longestRerun is how long after its creation GitHub lets a run be re-run.
	longestRerun = 30 * day
)

// run, attempt and job are what really happened. Their times may lie ahead, and a view shows them as of any instant.
type run struct {
	id            int64
	event, branch string
	sha           string
	fork, forced  bool
	// otherWork is true if its job, though it has the same name and steps, does not do what the cron's does.
	otherWork bool
	// scheduled is true of a tick that has asked. A run on schedule is scheduled whether it asked or not.
	scheduled bool
	// legs is how many of the workflow's legs it runs.
	legs    int
	created instant
	// gone is when GitHub stops showing the run.
	gone instant
	// changed has, by scope, the last change that the run's commit holds.
	scopes   []string
	changed  map[string]instant
	attempts []*attempt
	// lastAsk is the latest attempt that asked.
	lastAsk int
	// mayBeGranted is true if the store took an answer to it that nobody saw.
	mayBeGranted bool
}

type attempt struct {
	run    *run
	number int
	// Its jobs have all ended at done, and GitHub closes it at end.
	start, done, end instant
	jobs             []*job
	// It acts on the answer that asking got, which is an earlier attempt if only failed jobs are re-run.
	asking *attempt
	told   []string
	// unheard has the scopes for which it acts on no answer, or on one that does not know what the store holds.
	unheard []string
	// gates has what each of its asks left for the post step. overRed is true if one of them rightly reported a red.
	gates   []action.Gate
	overRed bool
	// mistyped is true if it asks with an interval that cannot be read.
	mistyped bool
	// declined is true if the job's own condition skipped it.
	declined bool
	// recorded is when a delivery that saw the whole attempt was accepted.
	recorded instant
}

type job struct {
	name, stepName string
	// serves has the scopes whose work the job is for. The gate's own job has none.
	serves             []string
	leg                int
	queued, start, end instant
	// stepAt is when the costly step begins, or never.
	stepAt     instant
	conclusion string
	// colour is the conclusion that GitHub shows in its place, after a skip that repeated a red or cancelled its run.
	colour string
	// idle marks a green job that did no work.
	idle, noRunner, carried bool
	// oneScript marks a job that asks and works in one step, so that it skips none when it is refused.
	oneScript bool
}

func (j *job) failed() bool { return j.conclusion != success && j.conclusion != skipped }

func (j *job) lasted() time.Duration { return wall(j.end).Sub(wall(j.start)) }

func (j *job) String() string {
	return fmt.Sprintf("{%s %s in %v, step begun %t, idle %t, no runner %t, carried %t, coloured %q}",
		j.name, j.conclusion, j.lasted(), j.stepAt != never, j.idle, j.noRunner, j.carried, j.colour)
}

func (a *attempt) String() string { return fmt.Sprintf("run %d.%d", a.run.id, a.number) }

func (a *attempt) failed() bool { return slices.ContainsFunc(a.jobs, (*job).failed) }

// long tells whether GitHub shows that the attempt lasted longer than a refused tick does.
func (a *attempt) long() bool { return a.done-a.start > longJob+blur }

func (r *run) ofPullRequest() bool {
	return r.event == pull || r.event == pullTarget || r.event == mergeQueue
}

func (r *run) latest(at instant) *attempt {
	for _, a := range slices.Backward(r.attempts) {
		if a.start <= at {
			return a
		}
	}
	return r.attempts[0]
}
