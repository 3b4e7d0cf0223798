package gate

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"duegate/core"
	"duegate/core/release"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
)

// Verify is the release gate. It only reads, and fails closed; the only error is a [request.Error].
// A release with no branch is judged on the repository's default one.
func (s *Service) Verify(ctx context.Context, repo history.Repository, asked release.Release) (v release.Verification, calls int, err error) {
	ctx, cancel := history.LookContext(ctx, 0)
	defer cancel()
	stored, err := s.recordsOf(ctx, repo, asked.Checks)
	if err != nil {
		return v, 0, err
	}
	r := s.budget(repo)
	var branchFault error
	if asked.Branch == "" {
		asked.Branch, branchFault = r.DefaultBranch(ctx)
	}
	results := make([]release.CheckResult, len(asked.Checks))
	var group errgroup.Group
	group.SetLimit(s.Workers())
	for i, check := range asked.Checks {
		group.Go(func() error {
			switch {
			case branchFault != nil:
				results[i] = release.Unmeasured(check, branchFault)
			case stored[i] == nil:
				results[i] = release.Unmeasured(check, errors.New("duegate's store could not tell what it has recorded of this workflow"))
			default:
				results[i] = measure(ctx, r, check.File, asked.Measure(check, stored[i].Recorded(), s.Now()))
			}
			return nil
		})
	}
	err = group.Wait()
	return release.Conclude(results), r.Calls(), err
}

// recordsOf reads each check's workflow, or leaves it nil. It turns down a gated one that is named without its job, since
// its skipped ticks are green too.
func (s *Service) recordsOf(ctx context.Context, repo history.Repository, checks []release.Check) ([]*core.Workflow, error) {
	stored := make([]*core.Workflow, len(checks))
	for i, check := range checks {
		tx, err := s.Begin(ctx, records.Target{Repository: repo, File: check.File}.Key())
		if err != nil {
			continue
		}
		if stored[i] = tx.Workflow; check.Job == "" && tx.Workflow.Gated() {
			return nil, &request.Error{Field: "workflows", Cause: fmt.Errorf(`%s is gated, so a tick that skipped its work is green too: name it as {"file": %q, "job": "..."}`,
				check.File, check.File)}
		}
	}
	return stored, nil
}

func measure(ctx context.Context, r *history.Budget, file string, m *release.Measure) release.CheckResult {
	for {
		read, result := m.Wants()
		if read == nil {
			return result
		}
		m.Take(r.Fetch(ctx, file, *read))
	}
}
