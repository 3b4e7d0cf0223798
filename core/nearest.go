package core

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// namesSeen are the jobs and steps of the runs that a look read. With no store there is no brake, so only a warning can
// keep a misspelt name from being paid for on every tick.
type namesSeen struct {
	// jobs are those that the gate did not match, and steps are those of the ones that it did.
	jobs, steps         map[string]bool
	jobFound, stepFound bool
}

func (n *namesSeen) note(gate Gate, jobs []Job) {
	if n.jobs == nil {
		n.jobs, n.steps = map[string]bool{}, map[string]bool{}
	}
	for _, job := range jobs {
		if !gate.Matches(job.Name) {
			n.jobs[job.Name] = true
			n.jobFound = n.jobFound || word(job.Conclusion) == skipped && gate.namesCaller(segmentsOf(job.Name))
			continue
		}
		n.jobFound = true
		for _, step := range job.Steps {
			n.steps[step.Name], n.stepFound = true, n.stepFound || gate.MatchesStep(step.Name)
		}
	}
}

func (n *namesSeen) warnings(gate Gate) []string {
	const warning = "No run that was read has a %[1]s that matches %[2]s, so every tick will run: check `%[1]s`. The nearest names are %[3]s."
	switch {
	case !n.jobFound && len(n.jobs) > 0:
		return []string{fmt.Sprintf(warning, "job", quoted(gate.JobPattern()), nearest(gate.JobPattern(), n.jobs))}
	case gate.Step != "" && !n.stepFound && len(n.steps) > 0:
		return []string{fmt.Sprintf(warning, "step", quoted(gate.Step), nearest(gate.Step, n.steps))}
	}
	return nil
}

// nearest ranks names by the edits that they are from the patterns, not counting those that only make up a length.
func nearest(patterns string, names map[string]bool) string {
	const mostShown = 3
	wanted := strings.ToLower(strings.NewReplacer("*", "", "\n", " ").Replace(patterns))
	distances := map[string]int{}
	for name := range names {
		distances[name] = levenshtein.ComputeDistance(wanted, strings.ToLower(name)) - max(len(name)-len(wanted), 0)
	}
	ranked := slices.SortedFunc(maps.Keys(names), func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	return inQuotes(ranked[:min(len(ranked), mostShown)])
}
