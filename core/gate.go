package core

import (
	"regexp"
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
type Gate struct {
	Job    string
	Step   string
	Branch string
}

// JobPattern is the pattern that job names are compared with.
func (g Gate) JobPattern() string {
	if g.Job == "" {
		return defaultJob
	}
	return g.Job
}

// StepName is the step that shows whether the work began, or "" if the gate has none.
func (g Gate) StepName() string {
	if g.Job == "" && g.Step == "" {
		return defaultStep
	}
	return g.Step
}

func (g Gate) same(other Gate) bool {
	return strings.EqualFold(g.Job, other.Job) && g.Step == other.Step && g.Branch == other.Branch
}

func (g Gate) covers(branch string) bool { return g.Branch == AnyBranch || g.Branch == branch }

// Matches tells whether a job of this name is the gate's work, in any scope.
func (g Gate) Matches(jobName string) bool {
	if nameMatches(g.JobPattern(), jobName) {
		return true
	}
	return g.Job == "" && hasMarker(jobName) && nameMatches(defaultScopedJob, jobName)
}

func nameMatches(pattern, name string) bool {
	pattern, name = strings.ToLower(pattern), strings.ToLower(strings.TrimSpace(name))
	if !strings.Contains(pattern, " / ") {
		name = lastSegment(name)
	}
	for more := true; more; name, more = withoutLastGroup(name) {
		if glob(pattern, name) {
			return true
		}
	}
	return false
}

// lastSegment drops the callers of a reusable workflow. A " / " among matrix values separates nothing.
func lastSegment(name string) string {
	const separator = " / "
	depth, outside, anywhere := 0, 0, 0
	for i := range len(name) {
		switch {
		case name[i] == '(':
			depth++
		case name[i] == ')':
			depth = max(depth-1, 0)
		case strings.HasPrefix(name[i:], separator):
			if anywhere = i + len(separator); depth == 0 {
				outside = anywhere
			}
		}
	}
	if depth > 0 && !cutOff(name) {
		return name[anywhere:]
	}
	return name[outside:]
}

// cutOff tells whether GitHub shortened the name, as it does past 100 characters.
func cutOff(name string) bool { return strings.HasSuffix(name, "...") }

func withoutLastGroup(name string) (string, bool) {
	depth := 0
	switch {
	case cutOff(name):
		depth = 1
	case !strings.HasSuffix(name, ")"):
		return name, false
	}
	for i := len(name) - 1; i >= 0; i-- {
		switch name[i] {
		case ')':
			depth++
		case '(':
			if depth--; depth == 0 {
				return strings.TrimSpace(name[:i]), true
			}
		}
	}
	return name, false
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

var (
	wholeMarker = regexp.MustCompile(`\(scoped: ([^()]+)\)`)
	markerStart = regexp.MustCompile(`(?i)\(scoped:|\(sc(o(p(ed?)?)?)?\.\.\.$`)
)

func hasMarker(jobName string) bool { return markerStart.MatchString(jobName) }

// scopesOf lists the scopes that a job belongs to: "" if it has no marker, and none if its marker is cut off.
func scopesOf(jobName string) []string {
	if !hasMarker(jobName) {
		return []string{""}
	}
	var scopes []string
	for _, marker := range wholeMarker.FindAllStringSubmatch(jobName, -1) {
		scopes = append(scopes, marker[1])
	}
	return scopes
}
