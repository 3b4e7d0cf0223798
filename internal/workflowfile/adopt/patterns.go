package adopt

import (
	"encoding/json"
	"slices"
	"strings"

	"duegate/core/evidence"
	"duegate/internal/workflowfile"
)

// mostPatterns is the longest list that the service takes.
const mostPatterns = 50

// jobPatterns names the work as GitHub will list it, and keeps out each other job that those names would catch.
func (p *plan) jobPatterns(work []*workflowfile.Job) ([]string, error) {
	var patterns []string
	for _, job := range work {
		if strings.Contains(strings.ToLower(job.Title()), workflowfile.MarkerStart) {
			return nil, workflowfile.Errorf(job.Line(), "the name of the job %q marks a scope, and adopt writes a gate with none: follow the recipe for a monorepo instead", job.ID)
		}
		patterns = appendNew(patterns, job.Listed().Pattern())
	}
	if len(patterns) > mostPatterns/2 && len(p.workflow.Jobs)-len(work) < len(patterns) {
		patterns = []string{"*"}
	}
	wanted := gateOf(patterns...)
	if wanted.Matches(p.gateID) {
		patterns = append(patterns, "!"+p.gateID)
	}
	for _, other := range p.workflow.Jobs {
		if slices.Contains(work, other) || !catches(wanted, other) {
			continue
		}
		keepOut := other.Listed().Pattern()
		if i := slices.IndexFunc(work, func(job *workflowfile.Job) bool { return gateOf(keepOut).Matches(job.Listed().Sample()) }); i >= 0 {
			return nil, workflowfile.Errorf(other.Line(), "the job %q cannot be told from %q by its name, and would count as the work: rename one, or name both with --job", other.ID, work[i].ID)
		}
		patterns = appendNew(patterns, "!"+keepOut)
	}
	if len(patterns) > mostPatterns {
		return nil, workflowfile.Errorf(0, "it takes %d patterns to name its work, and the most is %d: name the costliest jobs with --job", len(patterns), mostPatterns)
	}
	return patterns, nil
}

// catches tells whether the gate may take a job for its work. A call's jobs may bear any name, that of the work too.
func catches(gate evidence.Gate, job *workflowfile.Job) bool {
	names := job.ListedAs()
	if job.Calls() {
		for pattern := range strings.SplitSeq(gate.Job, "\n") {
			if !strings.Contains(pattern, " / ") {
				names = append(names, workflowfile.NameOf(job.Title()+" / "+pattern))
			}
		}
	}
	return slices.ContainsFunc(names, func(name workflowfile.Name) bool { return gate.Matches(name.Sample()) })
}

func gateOf(patterns ...string) evidence.Gate {
	return evidence.Gate{Job: strings.Join(patterns, "\n")}
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// listOf writes patterns one a line, or as JSON if the service might take those lines for JSON.
func listOf(patterns []string) string {
	lines := strings.Join(patterns, "\n")
	if !strings.HasPrefix(lines, "[") || !json.Valid([]byte(lines)) {
		return lines
	}
	list, _ := json.Marshal(patterns)
	return string(list)
}
