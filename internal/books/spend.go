// Package books holds the use cases about what was spent: taking a run's report, catching up, and reporting a month.
// core/money has their rules.
package books

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/store"
	"duegate/internal/wait"
)

// Service keeps the books.
type Service struct{ *records.DB }

// ErrNoGrant is the answer to a report that no book can take.
var ErrNoGrant = errors.New("the run has no grant")

// Receipt says what a report came to.
type Receipt struct {
	// Outside is the attempt's outside cost so far.
	Outside  money.Amount
	Warnings []string
}

// Spend takes an attempt's report of an outside cost. If it fails it has changed nothing, and it may be repeated in any case.
func (s *Service) Spend(ctx context.Context, target records.Target, spend core.Spend) (receipt Receipt, err error) {
	err = s.UntilStored(ctx, func() error {
		// The legs of a matrix end together.
		endTurn, _ := s.AwaitTurn(ctx, target.Key())
		defer endTurn()
		tx, err := s.BeginFor(ctx, target)
		if err != nil {
			return err
		}
		entry := tx.Workflow.EnterSpend(spend, tx.Now)
		if entry == nil {
			return fmt.Errorf("%w, and its workflow has no gate", ErrNoGrant)
		}
		entry, complete := tx.WholeOf(ctx, entry)
		if entry == nil {
			return fmt.Errorf("%w any more, since its books are closed", ErrNoGrant)
		}
		if entry.Overreported() {
			return &request.Error{Field: "key", Cause: fmt.Errorf("an attempt may report under %d keys a scope, and %d in all", money.MostKeys, money.MostReports)}
		}
		receipt = Receipt{entry.Outside(), append([]string{}, tx.Workflow.NoteSpend(spend, entry, complete)...)}
		return tx.Commit(ctx, tx.Workflow.Effects(tx.Now))
	})
	return receipt, err
}

// CatchUp does for these workflows what no tick may come to do: it lets reservations lapse, and folds what is left of an
// old month or of a fault. On the first of a month that is every workflow, so what there is no time for waits an hour.
func (s *Service) CatchUp(ctx context.Context, behind []store.Key, log *slog.Logger) {
	const longest = 3 * time.Minute
	ctx, cancel := wait.Share(ctx, 3, longest)
	defer cancel()
	for ; len(behind) > 0 && ctx.Err() == nil; behind = behind[1:] {
		var missed error
		err := s.UntilStored(ctx, func() error {
			tx, err := s.Begin(ctx, behind[0])
			if err != nil || !records.BooksAreBehind(tx.Workflow, tx.Now) {
				return err
			}
			tx.Thorough = true
			err = tx.Commit(ctx, tx.Workflow.Effects(tx.Now))
			missed = tx.BooksFault
			return err
		})
		if err = errors.Join(err, missed); err != nil {
			log.ErrorContext(ctx, "books not written", "partition", behind[0].Partition, "workflow", behind[0].Name, "error", err.Error())
		}
	}
}
