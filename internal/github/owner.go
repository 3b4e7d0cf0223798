package github

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"duegate/core/evidence"
	"duegate/internal/history"
)

// Repository is what a survey of an owner's workflows needs to know of a repository.
type Repository struct {
	// Name is owner/name.
	Name             string
	Public, Archived bool
}

type wireListedRepository struct {
	FullName string `json:"full_name"`
	Private  *bool  `json:"private"`
	Archived bool   `json:"archived"`
}

// value takes a repository for private unless GitHub says otherwise, so that unknown is not free.
func (r wireListedRepository) value() Repository {
	return Repository{Name: r.FullName, Public: r.Private != nil && !*r.Private, Archived: r.Archived}
}

// Repository reads one repository. One that was renamed comes back under its new name.
func (c *Client) Repository(ctx context.Context, name string) (Repository, error) {
	var reply wireListedRepository
	_, err := c.get(ctx, history.Repository{Name: name}, "", &reply)
	if err == nil && reply.FullName == "" {
		err = lacking("repository")
	}
	return reply.value(), err
}

// RepositoryList is one of GitHub's lists of repositories.
type RepositoryList struct{ path, filter string }

// OfOrganisation lists the organisation's repositories that the token can see.
func OfOrganisation(login string) RepositoryList {
	return RepositoryList{"orgs/" + url.PathEscape(login), "type=all"}
}

// OfPerson lists a person's public repositories.
func OfPerson(login string) RepositoryList {
	return RepositoryList{"users/" + url.PathEscape(login), "type=owner"}
}

// OfTokenHolder lists the repositories of the person whose token it is, the private ones too.
func OfTokenHolder() RepositoryList { return RepositoryList{"user", "affiliation=owner"} }

// ListRepositories reads a page of a list.
func (c *Client) ListRepositories(ctx context.Context, list RepositoryList, page int) (found []Repository, more bool, err error) {
	var reply []wireListedRepository
	more, err = c.getWithToken(ctx, fmt.Sprintf("%s/repos?%s&per_page=100&page=%d", list.path, list.filter, page), &reply)
	if err == nil && reply == nil {
		err = lacking("list of repositories")
	}
	for _, repository := range reply {
		if repository.FullName != "" {
			found = append(found, repository.value())
		}
	}
	return found, more, err
}

// TokenHolder is the login of the person whose token it is. GitHub refuses to say for an App's.
func (c *Client) TokenHolder(ctx context.Context) (string, error) {
	var reply struct{ Login string }
	_, err := c.getWithToken(ctx, "user", &reply)
	return reply.Login, err
}

// RestsUntil is when GitHub will take the plain token's requests again, after a rate limit.
func (c *Client) RestsUntil() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.rests[account{}]
}

// Workflow is one of a repository's workflow files.
type Workflow struct {
	File string
	// State is active, deleted, disabled_inactivity, disabled_manually or disabled_fork.
	State string
}

// Workflows reads a page of a repository's workflows, less those that have no file.
func (c *Client) Workflows(ctx context.Context, repository string, page int) (found []Workflow, more bool, err error) {
	var reply struct {
		Workflows []struct{ Path, State string }
	}
	more, err = c.get(ctx, history.Repository{Name: repository}, fmt.Sprintf("/actions/workflows?per_page=100&page=%d", page), &reply)
	if err == nil && reply.Workflows == nil {
		err = lacking("list of workflows")
	}
	for _, workflow := range reply.Workflows {
		if file := fileOf(workflow.Path); file != "" {
			found = append(found, Workflow{file, workflow.State})
		}
	}
	return found, more, err
}

// WorkflowFile reads a workflow's file from the default branch. In a private repository that needs Contents: read.
func (c *Client) WorkflowFile(ctx context.Context, repository, file string) ([]byte, error) {
	var reply struct{ Content []byte }
	_, err := c.get(ctx, history.Repository{Name: repository}, "/contents/.github/workflows/"+url.PathEscape(file), &reply)
	if err == nil && len(reply.Content) == 0 {
		err = lacking("text") // As for a file over 1 MB.
	}
	return reply.Content, err
}

func fileOf(path string) string {
	if parts := workflowPath.FindStringSubmatch(path); parts != nil {
		return parts[2]
	}
	return ""
}

// WorkflowRun is a run in a listing of several workflows.
type WorkflowRun struct {
	evidence.Run
	// File is empty for a run that has none, such as Dependabot's and CodeQL's under dynamic/.
	File string
}

// RunFilter picks the runs of one event that were created between two times, both included. The zero value picks all.
//
// A filtered listing comes from a search index, which can be weeks behind, and ends after MostFilteredRuns.
type RunFilter struct {
	Event    string
	From, To time.Time
}

// MostFilteredRuns is where GitHub cuts a filtered listing off.
const MostFilteredRuns = 1000

// RepositoryRuns reads a page of the runs of all of a repository's workflows, newest first.
func (c *Client) RepositoryRuns(ctx context.Context, repository string, filter RunFilter, page int) (runs []WorkflowRun, more bool, err error) {
	query := url.Values{"per_page": {"100"}, "page": {fmt.Sprint(page)}}
	if filter.Event != "" {
		query.Set("event", filter.Event)
		query.Set("created", filter.From.UTC().Format(time.RFC3339)+".."+filter.To.UTC().Format(time.RFC3339))
	}
	var reply struct {
		Runs []wireRun `json:"workflow_runs"`
	}
	repo := history.Repository{Name: repository}
	more, err = c.get(ctx, repo, "/actions/runs?"+query.Encode(), &reply)
	if err == nil && reply.Runs == nil {
		err = lacking("list of runs")
	}
	for _, run := range reply.Runs {
		if run.ID > 0 {
			runs = append(runs, WorkflowRun{run.in(repo), fileOf(run.Path)})
		}
	}
	return runs, more, err
}
