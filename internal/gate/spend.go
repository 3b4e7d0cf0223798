package gate

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"duegate/core"
	"duegate/internal/rules/money"
	"duegate/internal/store"
)

// ErrNoGrant is the answer to a report from a run that was not told to run.
var ErrNoGrant = errors.New("the run has no grant")

// Spend takes an attempt's report of an outside cost, in place of any with the same scope and key. It returns the
// attempt's outside cost so far. If it fails it has changed nothing, and it may be repeated in any case.
func (s *Service) Spend(ctx context.Context, target Target, caller core.Caller, scope, key string, dollars money.Amount) (outside money.Amount, err error) {
	err = s.untilStored(ctx, func() error {
		// The legs of a matrix end together.
		endTurn, _ := s.awaitTurn(ctx, target.key())
		defer endTurn()
		tx, err := s.beginFor(ctx, target)
		if err != nil {
			return err
		}
		entry := tx.workflow.EnterSpend(caller, scope, key, dollars, tx.now)
		if entry == nil {
			return ErrNoGrant
		}
		if entry, err = tx.wholeOf(ctx, entry); err != nil {
			return err
		}
		if entry.Overreported() {
			return RequestError(fmt.Sprintf("key: an attempt may report under %d keys a scope, and %d in all", money.MostKeys, money.MostReports))
		}
		outside = entry.Outside()
		return tx.commit(ctx)
	})
	return outside, err
}

// wholeOf adds what the books have of a journal's entry. While they are out of reach, the journal's part must do.
func (tx *transaction) wholeOf(ctx context.Context, entry *money.Entry) (*money.Entry, error) {
	if entry.HeldUntil != 0 {
		return entry, nil
	}
	ctx, cancel := share(ctx, 3, storeTimeout)
	defer cancel()
	switch whole, known := tx.shelf(ctx).Whole(*entry, tx.now); {
	case !known:
		return entry, nil
	case whole == nil:
		return nil, fmt.Errorf("%w any more, since its books are closed", ErrNoGrant)
	default:
		return whole, nil
	}
}

// catchUp does for these workflows what no tick may come to do: it lets reservations lapse, and folds what is left of an
// old month or of a fault. On the first of a month that is every workflow, so what there is no time for waits an hour.
func (s *Service) catchUp(ctx context.Context, behind []store.Key, log *slog.Logger) {
	const longest = 3 * time.Minute
	ctx, cancel := share(ctx, 3, longest)
	defer cancel()
	for ; len(behind) > 0 && ctx.Err() == nil; behind = behind[1:] {
		var missed error
		err := s.untilStored(ctx, func() error {
			tx, err := s.begin(ctx, behind[0])
			if err != nil || !booksAreBehind(tx.workflow, tx.now) {
				return err
			}
			tx.thorough = true
			err = tx.commit(ctx)
			missed = tx.missed
			return err
		})
		if err = errors.Join(err, missed); err != nil {
			log.ErrorContext(ctx, "books not written", "partition", behind[0].Partition, "workflow", behind[0].Name, "error", err.Error())
		}
	}
}

func booksAreBehind(w *core.Workflow, now time.Time) bool {
	return w.Journal.Overdue(now) || !w.Gated() && !w.Journal.IsZero()
}
