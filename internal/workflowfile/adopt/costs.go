package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"duegate/core/evidence"
	"duegate/internal/workflowfile"
)

// costs is the time that a workflow's jobs took in recent runs.
type costs struct {
	workflow *workflowfile.Workflow
	total    time.Duration
	// jobs holds each job's time in all the runs, and longest that of its longest leg.
	jobs, longest map[*workflowfile.Job]time.Duration
	// steps are by their patterns.
	steps map[*workflowfile.Job]map[string]time.Duration
}

func costsIn(w *workflowfile.Workflow, history []evidence.Job) costs {
	c := costs{w, 0, map[*workflowfile.Job]time.Duration{}, map[*workflowfile.Job]time.Duration{}, map[*workflowfile.Job]map[string]time.Duration{}}
	for _, listed := range history {
		took := between(listed.StartedAt, listed.CompletedAt)
		if took == 0 || listed.Conclusion == workflowfile.Skipped {
			continue
		}
		for _, job := range jobsListedAs(w, listed.Name) {
			c.total, c.jobs[job], c.longest[job] = c.total+took, c.jobs[job]+took, max(c.longest[job], took)
			if c.steps[job] == nil {
				c.steps[job] = map[string]time.Duration{}
			}
			for _, step := range listed.Steps {
				if pattern := stepPattern(job, step.Name); pattern != "" && step.Conclusion != workflowfile.Skipped {
					c.steps[job][pattern] += between(step.StartedAt, step.CompletedAt)
				}
			}
		}
	}
	return c
}

func between(start, end time.Time) time.Duration {
	if start.IsZero() || end.IsZero() {
		return 0
	}
	return max(end.Sub(start), 0)
}

// jobsListedAs finds the jobs of the file whose names fit best: of "Test *" and "Test docs", the one that says more.
func jobsListedAs(w *workflowfile.Workflow, name string) (best []*workflowfile.Job) {
	longest := -1
	for _, job := range w.Jobs {
		pattern := job.Listed().Pattern()
		said := len(strings.ReplaceAll(pattern, "*", ""))
		if job.Calls() { // The pattern "test" also matches "call / test", which is the call's.
			said += len(name)
		}
		if said < longest || !gateOf(pattern).Matches(name) {
			continue
		}
		if said > longest {
			best, longest = nil, said
		}
		best = append(best, job)
	}
	return best
}

var (
	runnersStep = regexp.MustCompile(`^((Set up|Complete) (job|runner)|(Initialize|Stop) containers|(Pre|Post) .*)$`)
	actionStep  = regexp.MustCompile(`^(Run [\w./-]+@)\S+$`)
)

// stepPattern names a listed step in a way that outlasts a new matrix value or a new version of its action. It is blank
// for the runner's own steps, and for one that the file no longer has.
func stepPattern(job *workflowfile.Job, listed string) string {
	name := workflowfile.NameOf(listed)
	if runnersStep.MatchString(listed) {
		return ""
	}
	if !job.Calls() {
		i := slices.IndexFunc(job.Steps, func(step workflowfile.Step) bool { return step.Listed() == name })
		if i < 0 {
			i = slices.IndexFunc(job.Steps, func(step workflowfile.Step) bool { return step.Listed().Fits(string(name)) })
		}
		if i < 0 {
			return ""
		}
		name = job.Steps[i].Listed()
	}
	// A pattern with no text of its own would match the job's first step too.
	if pattern := name.Pattern(); pattern != "*" && pattern != "Run *" {
		return actionStep.ReplaceAllString(pattern, "$1*")
	}
	return ""
}

// heavy lists the jobs that took a tenth of the time and five minutes in one run, which is more than to prepare or report.
func (c costs) heavy() []*workflowfile.Job {
	return without(c.workflow.Jobs, func(job *workflowfile.Job) bool { return c.jobs[job] < c.total/10 || c.longest[job] < 5*time.Minute })
}

// costliest lists those of the jobs that took a tenth of their time or more. Where the time is spread too thin for any
// to, it takes those that took at least half as long as the longest.
func (c costs) costliest(jobs []*workflowfile.Job) []*workflowfile.Job {
	var total, longest time.Duration
	for _, job := range jobs {
		total, longest = total+c.jobs[job], max(longest, c.jobs[job])
	}
	least := total / 10
	if longest < least {
		least = longest / 2
	}
	return without(jobs, func(job *workflowfile.Job) bool { return c.jobs[job] < least })
}

func (c costs) shares(jobs []*workflowfile.Job) string {
	var parts []string
	for _, job := range jobs {
		parts = append(parts, fmt.Sprintf("%q (%.0f%% of the time)", job.ID, 100*c.jobs[job].Seconds()/c.total.Seconds()))
	}
	return strings.Join(parts, ", ")
}

// longestSteps names each job's longest step. A job with none would never count, so then it names none at all.
func (c costs) longestSteps(jobs []*workflowfile.Job) (patterns []string) {
	for _, job := range jobs {
		times := c.steps[job]
		if len(times) == 0 {
			return nil
		}
		patterns = appendNew(patterns, slices.MaxFunc(slices.Sorted(maps.Keys(times)), func(a, b string) int { return cmp.Compare(times[a], times[b]) }))
	}
	return patterns
}
