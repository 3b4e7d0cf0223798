package evidence

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"duegate/core/nearest"
)

// NamesSeen are the jobs and steps of the runs that a look read. With no store there is no brake, so only a warning can
// keep a misspelt name from being paid for on every tick.
type NamesSeen struct {
	// jobs are those that the gate did not match, and steps are those of the ones that it did.
	jobs, steps         map[string]bool
	jobFound, stepFound bool
}

// Note adds the jobs of a finished run.
func (n *NamesSeen) Note(gate Gate, jobs []Job) {
	if n.jobs == nil {
		n.jobs, n.steps = map[string]bool{}, map[string]bool{}
	}
	for _, job := range jobs {
		if !gate.Matches(job.Name) {
			n.jobs[job.Name] = true
			n.jobFound = n.jobFound || Normal(job.Conclusion) == Skipped && gate.NamesCaller(ParseJobName(job.Name))
			continue
		}
		n.jobFound = true
		for _, step := range job.Steps {
			n.steps[step.Name], n.stepFound = true, n.stepFound || gate.MatchesStep(step.Name)
		}
	}
}

// Warnings name a job or a step that the gate looks for, and that no run had.
func (n *NamesSeen) Warnings(gate Gate) []string {
	const warning = "No run that was read has a %[1]s that matches %[2]s, so every tick will run: check `%[1]s`. The nearest names are %[3]s."
	switch {
	case !n.jobFound && len(n.jobs) > 0:
		return []string{fmt.Sprintf(warning, "job", QuotePatterns(gate.JobPattern()), closest(gate.JobPattern(), n.jobs))}
	case gate.Step != "" && !n.stepFound && len(n.steps) > 0:
		return []string{fmt.Sprintf(warning, "step", QuotePatterns(gate.Step), closest(gate.Step, n.steps))}
	}
	return nil
}

func closest(patterns string, names map[string]bool) string {
	const mostShown = 3
	return inQuotes(nearest.Names(strings.Split(patterns, "\n"), slices.Collect(maps.Keys(names)), mostShown))
}
