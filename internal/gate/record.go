package gate

import (
	"context"

	"duegate/core"
)

// Receipt says what a delivery came to.
type Receipt struct {
	Stored bool
	// Calls counts the requests to the Actions API.
	Calls int
	// BooksFault is why the run's cost is waiting for the sweep.
	BooksFault error
}

// Record learns from a run that has finished. If it fails it has changed nothing, so the delivery can be repeated.
func (s *Service) Record(ctx context.Context, target Target, run core.Run) (Receipt, error) {
	r := &reader{service: s, repo: target.Repository}
	var receipt Receipt
	var jobs []core.Job
	read := false
	err := s.untilStored(ctx, func() error {
		tx, err := s.beginFor(ctx, target)
		if err != nil {
			return err
		}
		observation, mute := core.Listed(run), s.noteStartEnded(ctx, tx.workflow, run)
		switch {
		case tx.workflow.WantsJobs(run):
			if !read {
				readCtx, cancel := lookContext(ctx, 0)
				defer cancel()
				if jobs, err = r.jobs(readCtx, run.ID); err != nil {
					return err
				}
				read = true
			}
			observation = tx.workflow.Observe(run, jobs)
		case !mute && !tx.workflow.Awaits(run):
			return nil
		}
		tx.workflow.Apply(observation, tx.now)
		err = tx.commit(ctx)
		receipt.Stored, receipt.BooksFault = err == nil, tx.missed
		return err
	})
	receipt.Calls = int(r.calls.Load())
	return receipt, err
}
