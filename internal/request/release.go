package request

import (
	"errors"
	"fmt"
	"time"

	"duegate/core/release"
)

const (
	mostChecks  = 20
	mostCommits = 1000
)

// Verify reads a release. Branch and commit are the defaults; an empty branch stands for the repository's default one.
func Verify(fields Fields, branch, commit string) (release.Release, error) {
	f := Verifying.form(fields)
	asked := release.Release{
		Checks:  f.checks(),
		Branch:  f.branch(branch),
		Events:  f.words("events", parseEvent),
		Commits: f.words("commits", ParseCommit),
		MaxAge:  parsed(f, "max_age", 0, ParsePositiveDuration),
	}
	if asked.Events == nil {
		asked.Events = []string{"schedule", "push"}
	}
	if len(asked.Events) == 0 {
		f.fail("events", errors.New("must name an event"))
	}
	if asked.Commits == nil && commit != "" {
		asked.Commits = []string{commit}
	}
	if n := len(asked.Commits); n == 0 || n > mostCommits {
		f.fail("commits", fmt.Errorf("give 1 to %d commits, the release's first", mostCommits))
	}
	return asked, f.finish()
}

// ParsePositiveDuration is ParseDuration for a value that zero would make meaningless.
func ParsePositiveDuration(text string) (time.Duration, error) {
	d, err := ParseDuration(text)
	if err == nil && d == 0 {
		return 0, fmt.Errorf("%s must be longer than zero", quote(text))
	}
	return d, err
}

func (f *form) checks() []release.Check {
	const name = "workflows"
	items := f.list(name)
	if len(items) == 0 || len(items) > mostChecks {
		f.fail(name, fmt.Errorf("give 1 to %d workflows", mostChecks))
		return nil
	}
	checks := make([]release.Check, len(items))
	for i, item := range items {
		object, isObject := item.(map[string]any)
		if !isObject {
			object = map[string]any{"file": item}
		}
		inner := &form{fields: object, known: []string{"file", "job", "step"}}
		check := release.Check{File: parsed(inner, "file", "", ParseWorkflowFile), Job: inner.patterns("job"), Step: inner.patterns("step")}
		if check.File == "" {
			inner.fail("file", errors.New("is required"))
		}
		if check.Step != "" && check.Job == "" {
			inner.fail("step", errors.New("needs a job"))
		}
		f.fail(fmt.Sprintf("%s[%d]", name, i), inner.finish())
		checks[i] = check
	}
	return checks
}
