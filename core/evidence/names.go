package evidence

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"duegate/core/internal/list"
)

// Separator stands between a reusable workflow's caller and its job.
const Separator = " / "

// JobName is the parts of a job's name, in lower case: its callers, outermost first, and then its own.
type JobName []string

// ParseJobName splits a name. A " / " among a matrix's values separates nothing, unless their bracket is never closed.
func ParseJobName(jobName string) JobName {
	name := strings.ToLower(strings.TrimSpace(jobName))
	var parts JobName
	depth, start := 0, 0
	for i := range len(name) {
		switch {
		case name[i] == '(':
			depth++
		case name[i] == ')':
			depth = max(depth-1, 0)
		case depth == 0 && i >= start && strings.HasPrefix(name[i:], Separator):
			parts, start = append(parts, name[start:i]), i+len(Separator)
		}
	}
	if depth > 0 && !cutOff(name) {
		return append(parts, strings.Split(name[start:], Separator)...)
	}
	return append(parts, name[start:])
}

// matches compares a pattern with the job's own name, or with the whole if the pattern has a caller in it.
func (s JobName) matches(pattern string) bool {
	if !strings.Contains(pattern, Separator) {
		s = list.Newest(s, 1)
	}
	return s.matchesWhole(pattern)
}

// matchesWhole tries each segment with and without its trailing groups.
func (s JobName) matchesWhole(pattern string) bool {
	// No real name comes near this, and it bounds the work that a made-up one can cause.
	const mostForms = 256
	forms := formsOf(s[0])
	for _, segment := range s[1:] {
		var longer []string
		for _, form := range formsOf(segment) {
			for _, callers := range forms {
				longer = append(longer, callers+Separator+form)
			}
		}
		forms = list.Newest(longer, mostForms)
	}
	pattern = strings.ToLower(pattern)
	return slices.ContainsFunc(forms, func(form string) bool { return glob(pattern, form) })
}

// Bare is the name with no segment's groups, so that it is the same for every leg of a matrix.
func (s JobName) Bare() string {
	parts := make([]string, len(s))
	for i, segment := range s {
		parts[i] = list.Newest(formsOf(segment), 1)[0]
	}
	return strings.Join(parts, Separator)
}

// Callers is the bare name of the calls of reusable workflows above the job.
func (s JobName) Callers() string { return s[:len(s)-1].Bare() }

// formsOf lists a segment whole, and then with one trailing group less each time.
func formsOf(segment string) []string {
	var forms []string
	for more := true; more; segment, more = withoutLastGroup(segment) {
		forms = append(forms, segment)
	}
	return forms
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
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

func inQuotes(names []string) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = strconv.Quote(name)
	}
	return strings.Join(parts, ", ")
}
