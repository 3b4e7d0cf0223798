package storeless

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
)

// Runner reads the variables that GitHub Actions sets for a step.
type Runner func(name string) string

// Event is what duegate needs of the payload that started the run.
type Event struct {
	// Schedule is the cron that fired.
	Schedule    string
	PullRequest struct{ Head struct{ SHA string } } `json:"pull_request"`
	Repository  struct {
		DefaultBranch string `json:"default_branch"`
	}
}

// Event is empty if the payload cannot be read.
func (r Runner) Event() (event Event) {
	if payload, err := os.ReadFile(r("GITHUB_EVENT_PATH")); err == nil {
		_ = json.Unmarshal(payload, &event)
	}
	return event
}

// Commit is the one under which GitHub lists this run.
// On a pull request that is its head, while GITHUB_SHA is a merge commit that no run is listed under.
func (r Runner) Commit() string { return cmp.Or(r.Event().PullRequest.Head.SHA, r("GITHUB_SHA")) }

// WorkflowFile is the name of the file that started this run.
func (r Runner) WorkflowFile() string {
	_, file, _ := strings.Cut(r("GITHUB_WORKFLOW_REF"), "/.github/workflows/")
	file, _, _ = strings.Cut(file, "@")
	return file
}
