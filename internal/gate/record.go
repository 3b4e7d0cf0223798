package gate

import (
	"context"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/history"
	"duegate/internal/records"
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
func (s *Service) Record(ctx context.Context, target records.Target, run evidence.Run) (Receipt, error) {
	r := s.budget(target.Repository)
	var receipt Receipt
	var jobs []evidence.Job
	read := false
	err := s.UntilStored(ctx, func() error {
		tx, err := s.BeginFor(ctx, target)
		if err != nil {
			return err
		}
		observation, mute := core.Listed(run), s.noteStartEnded(ctx, tx.Workflow, run)
		switch {
		case tx.Workflow.WantsJobs(run):
			if !read {
				readCtx, cancel := history.LookContext(ctx, 0)
				defer cancel()
				if jobs, err = r.Jobs(readCtx, run.ID); err != nil {
					return err
				}
				read = true
			}
			observation = tx.Workflow.Observe(run, jobs)
		case !mute && !tx.Workflow.Awaits(run):
			return nil
		}
		tx.Workflow.Apply(observation, tx.Now)
		err = tx.Commit(ctx, tx.Workflow.Effects(tx.Now))
		receipt.Stored, receipt.BooksFault = err == nil, tx.BooksFault
		return err
	})
	receipt.Calls = r.Calls()
	return receipt, err
}
