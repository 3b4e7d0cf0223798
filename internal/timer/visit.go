package timer

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"duegate/core"
	"duegate/core/start"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/store"
)

// longestDispatch covers the minting of its token too.
const longestDispatch = 20 * time.Second

// visit is the timer's work on one workflow, over as many tries as conflicts take.
type visit struct {
	*round
	entry   records.StartEntry
	allowed *allowance

	// What has been fetched or waited for is kept across a conflict.
	listing *core.Fact
	branch  string

	// target and claim are set by a try that claims a start.
	target records.Target
	claim  *start.Claim
}

func (v *visit) run(ctx context.Context) error {
	s := v.service
	if err := s.UntilStored(ctx, func() error { return v.try(ctx) }); err != nil || v.claim == nil {
		return err
	}
	// To stop now would leave the start in doubt for five minutes.
	ctx = context.WithoutCancel(ctx)
	result := v.dispatch(ctx)
	return s.UntilStored(ctx, func() error {
		tx, err := s.Begin(ctx, v.entry.Workflow)
		if err != nil || tx.Workflow.Starts == nil {
			return err
		}
		tx.Workflow.Starts.Settle(*v.claim, result, tx.Now)
		return tx.Commit(ctx, tx.Workflow.Effects(tx.Now))
	})
}

// try stores one of: a later entry, a time passed over, what a search found, or a claim.
func (v *visit) try(ctx context.Context) error {
	v.claim = nil
	tx, err := v.service.Begin(ctx, v.entry.Workflow)
	switch {
	case err != nil && !errors.Is(err, records.ErrDamaged):
		return err
	case err != nil || tx.Workflow.Starts == nil || tx.Workflow.Starts.Entry != v.entry.Key.Name:
		return errors.Join(err, v.service.DropEntry(ctx, v.entry))
	}
	w, state := tx.Workflow, tx.Workflow.Starts
	v.target = records.Target{Repository: history.Repository{ID: w.RepositoryID, OwnerID: state.Owner, Name: w.Repository, Starting: true}, File: v.entry.Workflow.Name}
	if !w.StartDue(tx.Now) {
		return v.commit(ctx, tx)
	}
	if w.PassOverStart(v.pauses(), v.pool, tx.Now) {
		if err = v.commit(ctx, tx); err == nil {
			v.count(func(done *Round) { done.PassedOver++ })
		}
		return err
	}
	if state.Bot = cmp.Or(v.bot(), state.Bot); state.WantsRuns() {
		v.search(ctx, state, tx.Now)
		if !w.StartDue(tx.Now) {
			return v.commit(ctx, tx)
		}
	}
	if !v.awaitTurn(ctx, state.Branch) {
		return nil
	}
	tx.Now, state.Branch = v.service.Now(), v.branch
	v.claim = new(state.Claim(tx.Now))
	return v.commit(ctx, tx)
}

// commit reads the entry again after a conflict, in case that is what has changed.
func (v *visit) commit(ctx context.Context, tx *records.Tx) error {
	tx.StartEntry, v.entry.Version = v.entry.Document, ""
	if tx.StartEntry.Version == "" {
		tx.StartEntry = store.Document{}
	}
	return tx.Commit(ctx, tx.Workflow.Effects(tx.Now))
}

// search looks among the newest runs for those of earlier starts.
func (v *visit) search(ctx context.Context, state *start.State, now time.Time) {
	if v.listing == nil {
		ctx, cancel := context.WithTimeout(ctx, records.Timeout)
		defer cancel()
		r := &history.Budget{Reader: v.service.History, Repository: v.target.Repository, Sleep: v.service.Sleep}
		v.listing = new(r.Fetch(ctx, v.target.File, core.Read{Kind: core.ReadPage, ID: 1}))
	}
	for _, run := range v.listing.Runs {
		if !state.Owns(run.ID, run.Event, run.Actor) {
			continue
		}
		if state.Listed(run.ID, run.CreatedAt); run.Status == "completed" {
			state.Finished(run.ID)
		}
	}
	state.Searched(v.listing.Fault == nil && state.Bot != "", now)
}

// awaitTurn tells whether the installation may have a dispatch now. It reads the default branch, which may have been renamed.
func (v *visit) awaitTurn(ctx context.Context, storedBranch string) bool {
	if v.branch != "" {
		return true
	}
	s := v.service
	turn, taken := v.allowed.take()
	if wait := turn.Sub(s.Now()); !taken || wait > 0 && s.Sleep(ctx, wait) != nil {
		return false
	}
	v.branch = history.DefaultBranchOr(ctx, s.History, v.target.Repository, s.Sleep, storedBranch)
	return true
}

func (v *visit) dispatch(ctx context.Context) start.Result {
	s := v.service
	sendCtx, cancel := context.WithTimeout(ctx, longestDispatch)
	defer cancel()
	run, err := s.Dispatcher.Dispatch(sendCtx, v.target.Repository, v.target.File, v.branch)
	result := resultOf(*v.claim, run, err, s.Now())
	v.allowed.spend(result, s.Now())
	v.count(func(done *Round) { done.Dispatches[result.Outcome]++ })
	level, attrs := slog.LevelInfo, []any{"repository", v.target.Repository.Name, "workflow", v.target.File, "code", result.Outcome, "run_id", run}
	if err != nil {
		level, attrs = slog.LevelWarn, append(attrs, "error", result.Message)
	}
	v.log.Log(ctx, level, "start", attrs...)
	return result
}

func resultOf(claim start.Claim, run int64, err error, now time.Time) start.Result {
	if err == nil {
		return start.Result{Outcome: start.Accepted, Run: run}
	}
	result, failure := start.Result{Outcome: start.Unknown, Message: err.Error()}, &history.Error{}
	errors.As(err, &failure)
	switch status := failure.Status; {
	case failure.RateLimited:
		result.Outcome, result.RetryAt = start.Unsent, cmp.Or(failure.RetryAt, now.Add(time.Minute))
	case status == http.StatusUnauthorized: // The service's key is at fault, and mending it should not mean a day's wait.
		result.Outcome = start.Unsent
	case failure.YoungToken && !claim.Deferred:
		result.Outcome = start.Deferred
	case status/100 == 3, status/100 == 4 && status != http.StatusRequestTimeout:
		result.Outcome = start.Refused
	case failure.Unsent:
		result.Outcome = start.Unsent
	}
	return result
}
