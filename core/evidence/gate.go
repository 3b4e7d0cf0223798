package evidence

import (
	"cmp"
	"slices"
	"strings"
)

// AnyBranch as a gate's branch counts the runs of every branch.
const AnyBranch = "*"

const (
	defaultJob       = "*finder*"
	defaultScopedJob = "*audit_find*"
	defaultStep      = "Run finder"
)

// Gate says what counts as the work. With no Job it is the job "*finder*" and its step "Run finder".
//
// Job and Step each hold one pattern, or several, one a line. Among several, one that begins with ! leaves names out.
type Gate struct {
	Job    string `cbor:"1,keyasint,omitzero"`
	Step   string `cbor:"2,keyasint,omitzero"`
	Branch string `cbor:"3,keyasint,omitzero"`
}

// JobPattern is what job names are compared with.
func (g Gate) JobPattern() string { return cmp.Or(g.Job, defaultJob) }

// StepName is the step that shows whether the work began, or "" if the gate has none.
func (g Gate) StepName() string {
	if g.Job == "" && g.Step == "" {
		return defaultStep
	}
	return g.Step
}

// Stepless tells whether the gate has only its jobs' conclusions to judge by.
func (g Gate) Stepless() bool { return g.StepName() == "" }

// Same tells whether two gates count the same work.
func (g Gate) Same(other Gate) bool {
	return strings.EqualFold(g.Job, other.Job) && g.Step == other.Step && g.Branch == other.Branch
}

// Covers tells whether runs of the branch can count.
func (g Gate) Covers(branch string) bool { return g.Branch == AnyBranch || g.Branch == branch }

// MayCount tells whether the run can be evidence at all: a fork or another branch must not silence the job.
func (g Gate) MayCount(run Run) bool { return !run.Fork && g.Covers(run.Branch) }

// Matches tells whether a job of this name is the gate's work, in any scope.
func (g Gate) Matches(jobName string) bool {
	name := ParseJobName(jobName)
	return selects(g.JobPattern(), name.matches) || g.Job == "" && hasMarker(jobName) && name.matches(defaultScopedJob)
}

// MatchesStep tells whether a step of this name shows that the work began.
func (g Gate) MatchesStep(stepName string) bool {
	stepName = strings.TrimSpace(stepName)
	return !g.Stepless() && selects(g.StepName(), func(pattern string) bool { return glob(pattern, stepName) })
}

// NamesCaller tells whether a pattern names this call of a reusable workflow as a caller of its job.
func (g Gate) NamesCaller(call JobName) bool {
	return selects(g.JobPattern(), func(pattern string) bool {
		parts := strings.Split(pattern, Separator)
		return len(parts) > len(call) && call.matchesWhole(strings.Join(parts[:len(call)], Separator))
	})
}

func selects(patterns string, matches func(pattern string) bool) bool {
	if !strings.Contains(patterns, "\n") {
		return matches(patterns)
	}
	selected := false
	for pattern := range strings.SplitSeq(patterns, "\n") {
		pattern, leavesOut := strings.CutPrefix(pattern, "!")
		if matches(pattern) {
			if leavesOut {
				return false
			}
			selected = true
		}
	}
	return selected
}

// glob matches text with a pattern in which only * is special.
func glob(pattern, text string) bool {
	literal, pattern, starred := strings.Cut(pattern, "*")
	if !starred {
		return literal == text
	}
	text, ok := strings.CutPrefix(text, literal)
	for ok {
		if literal, pattern, starred = strings.Cut(pattern, "*"); !starred {
			return strings.HasSuffix(text, literal)
		}
		_, text, ok = strings.Cut(text, literal)
	}
	return false
}

// QuotePatterns words a list of patterns or names for a person.
func QuotePatterns(lines string) string {
	return inQuotes(slices.Collect(strings.SplitSeq(lines, "\n")))
}
