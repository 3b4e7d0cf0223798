package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"duegate/core/evidence"
	"duegate/internal/history"
)

// These stand in for go-github's types, in which one junk field fails a whole page, and which keep 12 KB a run.
type (
	wireRepository struct {
		ID            int64  `json:"id"`
		FullName      string `json:"full_name"`
		DefaultBranch string `json:"default_branch"`
		Private       *bool  `json:"private"`
		Owner         struct {
			ID int64 `json:"id"`
		} `json:"owner"`
	}
	wireRun struct {
		ID             int64          `json:"id"`
		Attempt        int            `json:"run_attempt"`
		Path           string         `json:"path"`
		Event          string         `json:"event"`
		Status         string         `json:"status"`
		Conclusion     string         `json:"conclusion"`
		Branch         string         `json:"head_branch"`
		SHA            string         `json:"head_sha"`
		CreatedAt      string         `json:"created_at"`
		StartedAt      string         `json:"run_started_at"`
		UpdatedAt      string         `json:"updated_at"`
		Repository     wireRepository `json:"repository"`
		HeadRepository wireRepository `json:"head_repository"`
		Actor          Owner          `json:"actor"`
	}
	wireJob struct {
		Name        string     `json:"name"`
		Attempt     int        `json:"run_attempt"`
		Status      string     `json:"status"`
		Conclusion  string     `json:"conclusion"`
		StartedAt   string     `json:"started_at"`
		CompletedAt string     `json:"completed_at"`
		Steps       []wireStep `json:"steps"`
		Labels      []string   `json:"labels"`
		RunnerID    int64      `json:"runner_id"`
		RunnerName  string     `json:"runner_name"`
	}
	wireStep struct {
		Name        string `json:"name"`
		Status      string `json:"status"`
		Conclusion  string `json:"conclusion"`
		StartedAt   string `json:"started_at"`
		CompletedAt string `json:"completed_at"`
	}
)

func lacking(what string) error {
	return &history.Error{Status: http.StatusOK, Message: "the reply has no " + what}
}

// Runs lists unfiltered: filtered listings come from a search index that can be weeks stale.
func (c *Client) Runs(ctx context.Context, repo history.Repository, file string, page int) ([]evidence.Run, bool, error) {
	var reply struct {
		Runs []wireRun `json:"workflow_runs"`
	}
	more, err := c.get(ctx, repo, fmt.Sprintf("/actions/workflows/%s/runs?per_page=100&page=%d", url.PathEscape(file), page), &reply)
	if err == nil && reply.Runs == nil {
		err = lacking("list of runs")
	}
	if err != nil {
		return nil, false, err
	}
	runs := make([]evidence.Run, 0, len(reply.Runs))
	for _, run := range reply.Runs {
		if run.ID > 0 {
			runs = append(runs, run.in(repo))
		}
	}
	return runs, more, nil
}

// Run reads one run.
func (c *Client) Run(ctx context.Context, repo history.Repository, id int64) (evidence.Run, error) {
	var reply wireRun
	_, err := c.get(ctx, repo, fmt.Sprintf("/actions/runs/%d", id), &reply)
	if err == nil && reply.ID != id {
		err = lacking("run")
	}
	return reply.in(repo), err
}

// Jobs lists the jobs of every attempt at once, since the listing of a single attempt can be a 404.
func (c *Client) Jobs(ctx context.Context, repo history.Repository, run int64, page int) ([]evidence.Job, bool, error) {
	var reply struct {
		Jobs []wireJob `json:"jobs"`
	}
	more, err := c.get(ctx, repo, fmt.Sprintf("/actions/runs/%d/jobs?filter=all&per_page=100&page=%d", run, page), &reply)
	if err == nil && reply.Jobs == nil {
		err = lacking("list of jobs")
	}
	if err != nil {
		return nil, false, err
	}
	jobs := make([]evidence.Job, 0, len(reply.Jobs))
	for _, job := range reply.Jobs {
		if job.Name != "" {
			jobs = append(jobs, job.value())
		}
	}
	return jobs, more, nil
}

// DefaultBranch reads the repository's default branch.
func (c *Client) DefaultBranch(ctx context.Context, repo history.Repository) (string, error) {
	var reply wireRepository
	_, err := c.get(ctx, repo, "", &reply)
	if err == nil && reply.DefaultBranch == "" {
		err = lacking("default branch")
	}
	return reply.DefaultBranch, err
}

func (r wireRun) in(repo history.Repository) evidence.Run {
	return evidence.Run{
		ID: r.ID, Attempt: max(r.Attempt, 0), Event: r.Event, Status: r.Status, Conclusion: r.Conclusion, Branch: r.Branch, SHA: r.SHA,
		Actor: r.Actor.Login,
		Fork:  r.fork(repo), CreatedAt: parseTime(r.CreatedAt), StartedAt: parseTime(r.StartedAt), UpdatedAt: parseTime(r.UpdatedAt),
	}
}

func (r wireRun) fork(repo history.Repository) bool {
	head, base := r.HeadRepository, r.Repository
	switch {
	case head.ID != 0 && repo.ID != 0:
		return head.ID != repo.ID
	case head.ID != 0 && base.ID != 0:
		return head.ID != base.ID
	case head.FullName != "":
		return !strings.EqualFold(head.FullName, repo.Name) && !strings.EqualFold(head.FullName, base.FullName)
	}
	// A pull request loses its head repository when the fork is deleted.
	return strings.HasPrefix(r.Event, "pull_request")
}

func (j wireJob) value() evidence.Job {
	job := evidence.Job{
		Name: j.Name, Attempt: max(j.Attempt, 0), Status: j.Status, Conclusion: j.Conclusion,
		StartedAt: parseTime(j.StartedAt), CompletedAt: parseTime(j.CompletedAt), Labels: j.Labels, HadRunner: j.RunnerID != 0 || j.RunnerName != "",
	}
	for _, s := range j.Steps {
		job.Steps = append(job.Steps, evidence.Step{
			Name: s.Name, Status: s.Status, Conclusion: s.Conclusion, StartedAt: parseTime(s.StartedAt), CompletedAt: parseTime(s.CompletedAt),
		})
	}
	return job
}

// parseTime returns zero for a time that is absent or unreadable. One with no offset is in UTC.
func parseTime(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05"} {
		if t, err := time.Parse(layout, strings.TrimSpace(text)); err == nil && t.Unix() > 0 {
			return t.UTC()
		}
	}
	return time.Time{}
}

// Cancel asks GitHub to cancel a run, with the plain token. That takes effect later.
func (c *Client) Cancel(ctx context.Context, repo history.Repository, run int64) error {
	credentials, err := c.credentials(ctx)
	if err != nil {
		return withoutToken("no token", err)
	}
	_, err = c.send(ctx, caller{bearer: credentials.Token}, http.MethodPost, fmt.Sprintf("repos/%s/actions/runs/%d/cancel", repo.Name, run), nil, &struct{}{})
	if statusOf(err)/100 == 2 { // go-github takes a 202 for an error.
		return nil
	}
	return err
}
