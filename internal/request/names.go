package request

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"duegate/core/evidence"
	"duegate/core/release"
)

const (
	longestScope = 160
	// longestSafeScope leaves room for a job's name and its marker in the 100 characters that GitHub keeps.
	longestSafeScope = 60
)

var (
	scopeCharacters = regexp.MustCompile(`^[A-Za-z0-9._/-]*$`)
	repositoryName  = regexp.MustCompile(`^[A-Za-z0-9._-]+/[A-Za-z0-9._-]+$`)
	workflowFile    = regexp.MustCompile(`^[^/\\?#%\x00-\x1f]{1,250}\.ya?ml$`)
	eventName       = regexp.MustCompile(`^[a-z_]{1,64}$`)
	commitID        = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
)

// ParseScope checks a scope, and drops a leading ./ and a trailing /.
func ParseScope(text string) (string, error) {
	text = trim(text)
	scope := strings.TrimSuffix(strings.TrimPrefix(text, "./"), "/")
	switch {
	case !scopeCharacters.MatchString(text):
		return "", fmt.Errorf("%s may hold only letters, digits and . _ - /", quote(text))
	case len(scope) > longestScope:
		return "", fmt.Errorf("%s is longer than %d characters", quote(text), longestScope)
	case strings.HasPrefix(strings.TrimPrefix(text, "./"), "/"):
		return "", fmt.Errorf("%s must not begin with /", quote(text))
	case scope != "" && !plainPath(scope):
		return "", fmt.Errorf(`%s must not have an empty, "." or ".." part`, quote(text))
	}
	return scope, nil
}

func plainPath(path string) bool {
	for part := range strings.SplitSeq(path, "/") {
		if part == "" || part == "." || part == ".." {
			return false
		}
	}
	return true
}

// ParseRepository checks a repository's name.
func ParseRepository(text string) (string, error) {
	if text = trim(text); !repositoryName.MatchString(text) || !plainPath(text) {
		return "", fmt.Errorf("%s is not of the form owner/name", quote(text))
	}
	return text, nil
}

// ParseRepositories is [ParseRepository], or a pattern of such names with *.
func ParseRepositories(text string) (string, error) {
	if text = trim(text); !strings.Contains(text, "*") {
		return ParseRepository(text)
	}
	sample := strings.ReplaceAll(text, "*", "x")
	if !strings.Contains(sample, "/") {
		sample += "/x"
	}
	if _, err := ParseRepository(sample); err != nil {
		return "", fmt.Errorf("%s is not a pattern of repositories, such as acme/ml-*", quote(text))
	}
	return text, nil
}

// ParseWorkflowFile checks a workflow's file name, which may have its directory before it.
func ParseWorkflowFile(text string) (string, error) {
	file := strings.TrimPrefix(trim(text), ".github/workflows/")
	if !workflowFile.MatchString(file) {
		return "", fmt.Errorf("%s is not a workflow's file name, such as nightly.yml", quote(text))
	}
	return file, nil
}

// ParseCommit checks a commit's id. A short one would match no run, and so look like a refusal.
func ParseCommit(text string) (string, error) {
	commit := strings.ToLower(trim(text))
	if !commitID.MatchString(commit) {
		return "", fmt.Errorf("%s is not a full commit id", quote(text))
	}
	return commit, nil
}

func parseEvent(text string) (string, error) {
	event := strings.ToLower(text)
	if !eventName.MatchString(event) {
		return "", fmt.Errorf("%s is not an event's name, such as workflow_dispatch", quote(text))
	}
	return event, nil
}

func (f *form) branch(fallback string) string {
	const longestBranch = 255
	branch := strings.TrimPrefix(f.text("branch", longestBranch), "refs/heads/")
	switch {
	case branch == "":
		return fallback
	case branch != evidence.AnyBranch && strings.ContainsAny(branch, "*?[ \t\r\n"):
		f.fail("branch", errors.New("must be one branch's name, or * for every branch"))
	}
	return branch
}

// BranchOf names the branch or tag of a run from its token's claims, or returns "" if they name none.
func BranchOf(headRef, ref string) string {
	if headRef != "" {
		return strings.TrimPrefix(headRef, "refs/heads/")
	}
	for _, prefix := range []string{"refs/heads/", "refs/tags/"} {
		if name, ok := strings.CutPrefix(ref, prefix); ok {
			return name
		}
	}
	return ""
}

// ReleaseBranchOf is BranchOf, but gives "" for a tag, which is judged on the default branch, and for a merge queue its target.
func ReleaseBranchOf(headRef, ref string) string {
	if strings.HasPrefix(ref, "refs/tags/") {
		return ""
	}
	return release.QueueTarget(BranchOf(headRef, ref))
}
