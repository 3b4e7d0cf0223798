package doctor

import (
	"context"
	"fmt"
	"slices"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/github"
	"duegate/internal/history"
	"duegate/internal/request"
)

// mostJobReads keeps a check of names to a small part of an installation's quota.
const mostJobReads = 150

// Wiring is a workflow whose gate must name a job and a step that its runs really have.
type Wiring struct {
	Repository, Workflow string
	// Gate has the names to check. Without it, they are those of the gates that have asked the service, or else of the file.
	Gate evidence.Gate
}

// parseGate reads names as the service would.
func parseGate(job, step string) (evidence.Gate, error) {
	ask, err := request.Decide(request.Fields{"job": job, "step": step}, core.Caller{})
	return evidence.Gate{Job: ask.Gate.Job, Step: ask.Gate.Step}, err
}

func (e *exam) checkWiring(ctx context.Context) {
	w := e.Wiring
	if w == nil {
		return
	}
	if e.github == nil {
		e.skip("wiring", "The names of the job and the step were not checked.", "Mend the credentials first.")
		return
	}
	client := e.github
	if e.hasApp() {
		var err error
		if client, err = client.AsRepository(ctx, w.Repository); history.NotFound(err) {
			e.fault("wiring-not-installed", fmt.Sprintf("The App is not installed on %s, or there is no such repository.", w.Repository),
				"Check --repo, or add the repository at "+e.app.InstallURL())
			return
		} else if err != nil {
			e.githubFailed("a token for "+w.Repository, err)
			return
		}
	}
	searches, runs := e.searches()
	var listed []evidence.Run
	err := history.WhileYoung(ctx, e.Sleep, func() (err error) {
		listed, _, err = client.Runs(ctx, history.Repository{Name: w.Repository}, w.Workflow, 1)
		return err
	})
	if history.NotFound(err) {
		e.fault("wiring-no-workflow", fmt.Sprintf("GitHub shows no workflow %s in %s.", w.Workflow, w.Repository),
			"Give the file name of the workflow that has the cron, not of one that it calls. Check --repo too, and that the token can see it.")
		return
	} else if err != nil {
		e.githubFailed("the runs of "+w.Workflow, err)
		return
	}
	for _, run := range listed {
		if !run.Fork && !slices.Contains(runs, run.ID) {
			runs = append(runs, run.ID)
		}
	}
	jobs, read, err := e.readJobs(ctx, client, runs, searches)
	switch {
	case err != nil:
		e.githubFailed("the jobs of "+w.Workflow, err)
	case len(jobs) == 0:
		e.warn("wiring-no-runs", fmt.Sprintf("%s has no recent run with jobs to compare the names with.", w.Workflow), "Dispatch it once, and run doctor again.")
	default:
		for _, s := range searches {
			e.judgeNames(s, jobs, read)
		}
	}
}

// searches also returns the runs to read first: on a frequent cron, the last real one may be far down the listing.
func (e *exam) searches() (searches []*search, runs []int64) {
	add := func(gate evidence.Gate) {
		if !slices.ContainsFunc(searches, func(s *search) bool { return s.gate == gate }) {
			searches = append(searches, newSearch(gate))
		}
	}
	given := e.Wiring.Gate
	for _, clock := range e.wired {
		if given == (evidence.Gate{}) && clock.Health != core.HealthRetired {
			add(gateOf(clock))
		}
		if n := len(clock.Recent); n > 0 {
			runs = append(runs, clock.Recent[n-1].RunID)
		}
	}
	for _, gate := range e.declared {
		add(gate)
	}
	if len(searches) == 0 {
		add(given)
	}
	const mostRemembered = 10
	slices.Sort(runs)
	slices.Reverse(runs)
	runs = slices.Compact(runs)
	return searches, runs[:min(len(runs), mostRemembered)]
}

func gateOf(clock core.Status) evidence.Gate {
	gate := evidence.Gate{Job: clock.Job}
	gate.Step = clock.Step
	// A status spells the default job out, but only the blank one matches the default's scoped names.
	if gate.Job == (evidence.Gate{}).JobPattern() && gate.Step != "" {
		gate.Job = ""
	}
	return gate
}

// readJobs goes through the runs until every search is finished, and returns the names of the jobs that it saw.
func (e *exam) readJobs(ctx context.Context, client *github.Client, runs []int64, searches []*search) (names []string, read int, err error) {
	requests := 0
	for _, run := range runs {
		for page, more := 1, true; more; page++ {
			if requests++; requests > mostJobReads || !slices.ContainsFunc(searches, (*search).unfinished) {
				return names, read, nil
			}
			var jobs []evidence.Job
			// A run that the store remembers may have expired.
			if jobs, more, err = client.Jobs(ctx, history.Repository{Name: e.Wiring.Repository}, run, page); err != nil && !history.NotFound(err) {
				return nil, 0, err
			}
			for _, job := range jobs {
				names = append(names, job.Name)
				for _, s := range searches {
					s.see(run, job)
				}
			}
		}
		read++
	}
	return names, read, nil
}
