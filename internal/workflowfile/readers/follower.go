package readers

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
)

const (
	followed  = "workflow_run"
	completed = "completed"
	cancelled = "cancelled"
)

// follower is a workflow that another's run starts.
type follower struct{ *workflowfile.Workflow }

func (f follower) readerOf(s subject) (Reader, bool) {
	if !f.follows(s.name()) {
		return Reader{}, false
	}
	reader := Reader{Does: "follows this workflow's runs (workflow_run)"}
	const typesMend = "give its workflow_run `types: [completed]`"
	var mends []string
	if f.actingOn(s, "requested", "") != nil || f.actingOn(s, "in_progress", "") != nil {
		mends = append(mends, typesMend)
	}
	if jobs := f.actingOn(s, completed, cancelled); jobs != nil {
		mends = append(mends, fmt.Sprintf("add `github.event.workflow_run.conclusion != 'cancelled'` to the if of its job %q", strings.Join(workflowfile.IDs(jobs), `", and of "`)))
	}
	reader.Mend = strings.Join(mends, ", and ")
	return reader, mends != nil || f.actingOn(s, completed, workflowfile.Success) != nil || f.actingOn(s, completed, workflowfile.Failure) != nil
}

// follows reads the trigger's list as GitHub reads a filter: * matches any text, and a later ! takes names out again.
func (f follower) follows(name string) (follows bool) {
	for _, item := range f.Events[followed].Get("workflows").Items() {
		pattern, excludes := strings.CutPrefix(strings.ToLower(strings.TrimSpace(item.Text())), "!")
		if workflowfile.NameOf(strings.ToLower(name)).Fits(strings.ReplaceAll(pattern, `\`, "")) {
			follows = !excludes
		}
	}
	return follows
}

// actingOn lists the jobs that may do something when a tick of the subject reaches this stage.
func (f follower) actingOn(s subject, activity, conclusion string) (jobs []*workflowfile.Job) {
	types := f.Events[followed].Get("types")
	if types.Given() && !slices.ContainsFunc(types.Items(), func(t workflowfile.Entry) bool { return strings.EqualFold(t.Text(), activity) }) {
		return nil
	}
	acts := map[*workflowfile.Job]bool{}
	for _, event := range s.events {
		run := f.Play(workflowfile.Scenario{Event: followed, Payload: map[string]string{
			"action": activity, "workflow.name": s.name(), "workflow_run.name": s.name(), "workflow_run.event": event,
			"workflow_run.status": strings.Replace(activity, "requested", "queued", 1), "workflow_run.conclusion": conclusion,
		}})
		for _, job := range f.Jobs {
			acts[job] = acts[job] || run.Runs(job) != expr.No && (job.Calls() || slices.ContainsFunc(job.Steps, func(step workflowfile.Step) bool {
				return !prepares.MatchString(step.Action()) && run.StepRuns(step) != expr.No
			}))
		}
	}
	for _, job := range f.Jobs {
		// A job with no status function stops with the one that it needs.
		if acts[job] && (job.If.HasStatus() || !slices.ContainsFunc(job.Needs, func(need *workflowfile.Job) bool { return acts[need] })) {
			jobs = append(jobs, job)
		}
	}
	return jobs
}

// prepares matches the actions that leave no trace outside their job.
var prepares = regexp.MustCompile(`^actions/(checkout|create-github-app-token)$|/setup-[\w-]+$|/harden-runner$`)
