package gate

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"duegate/core"
	"duegate/internal/gate/history"
)

const mostVerifyPages = 10

// Verify is the release gate. It only reads, and fails closed; the only error is a [RequestError].
// A release with no branch is judged on the repository's default one.
func (s *Service) Verify(ctx context.Context, repo history.Repository, release core.Release) (v core.Verification, calls int, err error) {
	ctx, cancel := lookContext(ctx)
	defer cancel()
	faults, err := s.refuseGated(ctx, repo, release.Checks)
	if err != nil {
		return v, 0, err
	}
	r := &reader{service: s, repo: repo}
	var branchFault error
	if release.Branch == "" {
		release.Branch, branchFault = r.defaultBranch(ctx)
	}
	results := make([]core.CheckResult, len(release.Checks))
	var group errgroup.Group
	group.SetLimit(s.parallelReads())
	for i, check := range release.Checks {
		group.Go(func() error {
			fault := errors.Join(branchFault, faults[i])
			if fault == nil {
				results[i], fault = s.measure(ctx, r, release, check)
			}
			if fault != nil {
				results[i] = core.Unmeasured(check, fault)
			}
			return nil
		})
	}
	err = group.Wait()
	return core.Conclude(results), int(r.calls.Load()), err
}

// refuseGated turns down a gated workflow that is named without its job, since its skipped ticks are green too.
// Where the store cannot tell, the check gets a fault.
func (s *Service) refuseGated(ctx context.Context, repo history.Repository, checks []core.Check) ([]error, error) {
	faults := make([]error, len(checks))
	for i, check := range checks {
		if check.Job != "" {
			continue
		}
		tx, err := s.begin(ctx, Target{repo, check.File}.key())
		switch {
		case err != nil:
			faults[i] = errors.New("duegate's store could not tell whether this workflow is gated")
		case tx.workflow.Gated():
			return nil, RequestError(fmt.Sprintf(`workflows: %s is gated, so a tick that skipped its work is green too: name it as {"file": %q, "job": "..."}`,
				check.File, check.File))
		}
	}
	return faults, nil
}

func (s *Service) measure(ctx context.Context, r *reader, release core.Release, check core.Check) (core.CheckResult, error) {
	for page := 1; page <= mostVerifyPages; page++ {
		runs, more, err := r.runs(ctx, check.File, page)
		if err != nil {
			return core.CheckResult{}, err
		}
		for _, run := range release.Contenders(check, runs) {
			var jobs []core.Job
			if check.Job != "" {
				if jobs, err = r.jobs(ctx, run.ID); err != nil {
					return core.CheckResult{}, err
				}
			}
			if result, decides := release.Judge(check, run, jobs, s.Now()); decides {
				return result, nil
			}
		}
		if !more {
			return release.NoRun(check), nil
		}
	}
	return core.CheckResult{}, fmt.Errorf("its newest %d pages of runs hold no candidate, and there are more", mostVerifyPages)
}
