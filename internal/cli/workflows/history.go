package workflows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"

	"duegate/core/evidence"
	"duegate/internal/cli"
	"duegate/internal/history"
	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/adopt"
)

const (
	sampledRuns = 5
	// mostPages bounds both the search for scheduled runs and the jobs of each.
	mostPages = 10
)

// readHistory fails only for a repository that the user named. One that it found by itself is merely tried.
func readHistory(ctx context.Context, p *cli.Process, named, path string) (adopt.History, error) {
	file := filepath.Base(path)
	if named != "" {
		jobs, err := recentJobs(ctx, p, named, file)
		if err != nil {
			err = fmt.Errorf("%w, or leave --repo out", err)
		}
		return adopt.History{Repository: named, Jobs: jobs}, err
	}
	if !p.HasGitHubToken() {
		return adopt.History{Lacking: "there is no GH_TOKEN with which to read its runs"}, nil
	}
	var failure error
	for _, repository := range remotesOf(ctx, filepath.Dir(path), p.Getenv("GITHUB_API_URL")) {
		jobs, err := recentJobs(ctx, p, repository, file)
		if err == nil {
			return adopt.History{Repository: repository, Jobs: jobs}, nil
		}
		failure = cmp.Or(failure, err)
	}
	failure = cmp.Or(failure, errors.New("it is in no checkout with a remote on this GitHub, and no --repo is given"))
	return adopt.History{Lacking: failure.Error()}, ctx.Err()
}

// recentJobs reads the jobs of a workflow's newest scheduled runs, those that succeeded first: a run that failed early
// says little of where the time goes.
func recentJobs(ctx context.Context, p *cli.Process, repository, file string) ([]evidence.Job, error) {
	client, err := p.GitHub()
	if err != nil {
		return nil, err
	}
	repo := history.Repository{Name: repository}
	unread := func(err error) error {
		return fmt.Errorf("the runs of %s in %s could not be read: %w; %s", file, repository, err, remedy(err))
	}
	var green, red []evidence.Run
	for page, more := 1, true; more && page <= mostPages && len(green)+len(red) < sampledRuns; page++ {
		var runs []evidence.Run
		if runs, more, err = client.Runs(ctx, repo, file, page); err != nil {
			return nil, unread(err)
		}
		for _, run := range runs {
			switch {
			case run.Event != workflowfile.Schedule || run.Conclusion == "":
			case run.Conclusion == workflowfile.Success:
				green = append(green, run)
			default:
				red = append(red, run)
			}
		}
	}
	runs := slices.Concat(green, red)
	if len(runs) == 0 {
		return nil, fmt.Errorf("%s has no finished scheduled run of %s: wait for one", repository, file)
	}
	jobs := []evidence.Job{}
	for _, run := range runs[:min(len(runs), sampledRuns)] {
		for page, more := 1, true; more && page <= mostPages; page++ {
			var listed []evidence.Job
			if listed, more, err = client.Jobs(ctx, repo, run.ID, page); err != nil {
				return nil, unread(err)
			}
			// A re-run lists again the jobs that it did not repeat.
			jobs = append(jobs, slices.DeleteFunc(listed, func(job evidence.Job) bool { return job.Attempt != 0 && job.Attempt < run.Attempt })...)
		}
	}
	return jobs, nil
}

func remedy(err error) string {
	failure := &history.Error{}
	switch errors.As(err, &failure); {
	case failure.RateLimited:
		return "wait until the rate limit ends (it is far higher with a GH_TOKEN)"
	case failure.Status == http.StatusNotFound:
		return "check that the repository has this file, and that GH_TOKEN is set to a token that can see it"
	case failure.Status == http.StatusUnauthorized, failure.Status == http.StatusForbidden:
		return "set GH_TOKEN to a token with Actions: read there"
	}
	return "check the network and GITHUB_API_URL, and try again"
}
