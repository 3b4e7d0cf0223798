package gate

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"duegate/core"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
)

// Verify is the release gate. It only reads, and fails closed; the only error is a [request.Error].
// A release with no branch is judged on the repository's default one.
func (s *Service) Verify(ctx context.Context, repo history.Repository, release core.Release) (v core.Verification, calls int, err error) {
	ctx, cancel := history.LookContext(ctx, 0)
	defer cancel()
	stored, err := s.recordsOf(ctx, repo, release.Checks)
	if err != nil {
		return v, 0, err
	}
	r := s.budget(repo)
	var branchFault error
	if release.Branch == "" {
		release.Branch, branchFault = r.DefaultBranch(ctx)
	}
	results := make([]core.CheckResult, len(release.Checks))
	var group errgroup.Group
	group.SetLimit(s.Workers())
	for i, check := range release.Checks {
		group.Go(func() error {
			switch {
			case branchFault != nil:
				results[i] = core.Unmeasured(check, branchFault)
			case stored[i] == nil:
				results[i] = core.Unmeasured(check, errors.New("duegate's store could not tell what it has recorded of this workflow"))
			default:
				results[i] = measure(ctx, r, check.File, release.Measure(check, stored[i], s.Now()))
			}
			return nil
		})
	}
	err = group.Wait()
	return core.Conclude(results), r.Calls(), err
}

// recordsOf reads each check's workflow, or leaves it nil. It turns down a gated one that is named without its job, since
// its skipped ticks are green too.
func (s *Service) recordsOf(ctx context.Context, repo history.Repository, checks []core.Check) ([]*core.Workflow, error) {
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

func measure(ctx context.Context, r *history.Budget, file string, m *core.Measure) core.CheckResult {
	for {
		read, result := m.Wants()
		if read == nil {
			return result
		}
		m.Take(r.Fetch(ctx, file, *read))
	}
}
