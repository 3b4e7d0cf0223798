package history

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"duegate/core"
	"duegate/core/evidence"
)

// The budget of one decision, release or delivery.
const (
	mostRequests = 300
	mostRetries  = 4
	longestLook  = 20 * time.Second
	// timeToSave is kept back from a look, so that its progress can be stored.
	timeToSave = 2 * time.Second
)

// retryLadder has the waits before a read's second and third attempts.
var retryLadder = []time.Duration{500 * time.Millisecond, time.Second}

var (
	errOutOfRequests = fmt.Errorf("the budget of %d requests is spent", mostRequests)
	errOutOfTime     = errors.New("GitHub did not answer in the time allowed")
)

// Budget reads one repository's history within the limits of one use case. It is safe for concurrent use.
type Budget struct {
	Reader     Reader
	Repository Repository
	Sleep      func(context.Context, time.Duration) error

	requests, retries, calls atomic.Int32
}

// Calls counts the requests that were sent.
func (b *Budget) Calls() int { return int(b.calls.Load()) }

// LookContext ends when the look's time is up, or early enough before the whole answer's that it can be saved.
func LookContext(ctx context.Context, saving time.Duration) (context.Context, context.CancelFunc) {
	allowed := longestLook
	if deadline, ok := ctx.Deadline(); ok {
		allowed = min(allowed, time.Until(deadline)-max(saving, timeToSave))
	}
	return context.WithTimeout(ctx, allowed)
}

// retry climbs the ladder for one read. Its error names the last status and the attempts.
func (b *Budget) retry(ctx context.Context, what string, read func() error) error {
	for attempt := 1; ; attempt++ {
		if ctx.Err() != nil {
			return fmt.Errorf("%s: %w", what, errOutOfTime)
		}
		if b.requests.Add(1) > mostRequests {
			return fmt.Errorf("%s: %w", what, errOutOfRequests)
		}
		failure := &Error{}
		err := WhileYoung(ctx, b.Sleep, func() error {
			err := read()
			if failure = new(Error); !errors.As(err, &failure) || !failure.Unsent {
				b.calls.Add(1)
			}
			return err
		})
		budget := ""
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			err = errOutOfTime
		case failure.YoungToken:
			budget = ", though its new token was given time"
		case !failure.Transient:
			budget = ", which is not retried"
		case attempt > len(retryLadder) && b.retries.Load() < mostRetries:
			budget = ", though the retry budget is not spent"
		case attempt > len(retryLadder) || b.retries.Add(1) > mostRetries:
			budget = fmt.Sprintf(", and the budget of %d retries is spent", mostRetries)
		case b.Sleep(ctx, retryLadder[attempt-1]) == nil:
			continue
		}
		return fmt.Errorf("%s failed after %s: %w%s", what, attempts(attempt), err, budget)
	}
}

func attempts(n int) string {
	if n == 1 {
		return "1 attempt"
	}
	return fmt.Sprintf("%d attempts", n)
}

// Fetch makes one of the reads of history that the rules ask for.
func (b *Budget) Fetch(ctx context.Context, file string, read core.Read) core.Fact {
	fact := core.Fact{Read: read}
	var err error
	switch read.Kind {
	case core.ReadPage:
		fact.Runs, fact.More, err = b.runs(ctx, file, int(read.ID))
	case core.ReadRun:
		fact.Runs = make([]evidence.Run, 1)
		fact.Runs[0], err = b.run(ctx, read.ID)
	default:
		fact.Jobs, err = b.Jobs(ctx, read.ID)
	}
	if err != nil {
		return core.Fact{Read: read, Fault: &core.Fault{Kind: faultKindOf(err), Cause: err.Error()}}
	}
	return fact
}

func faultKindOf(err error) core.FaultKind {
	failure := &Error{}
	errors.As(err, &failure)
	switch {
	case errors.Is(err, errOutOfRequests), errors.Is(err, errOutOfTime):
		return core.FaultOutOfBudget
	case failure.RateLimited:
		return core.FaultRateLimited
	case NotFound(err):
		return core.FaultNotFound
	case failure.Status == http.StatusUnauthorized, failure.Status == http.StatusForbidden, failure.Status == http.StatusNotFound:
		return core.FaultDenied
	}
	return core.FaultPassing
}

func (b *Budget) runs(ctx context.Context, file string, page int) (runs []evidence.Run, more bool, err error) {
	err = b.retry(ctx, "listing the runs of "+file, func() (err error) {
		runs, more, err = b.Reader.Runs(ctx, b.Repository, file, page)
		return err
	})
	return runs, more, err
}

func (b *Budget) run(ctx context.Context, id int64) (run evidence.Run, err error) {
	err = b.retry(ctx, fmt.Sprintf("reading run %d", id), func() (err error) {
		run, err = b.Reader.Run(ctx, b.Repository, id)
		return err
	})
	return run, err
}

// Jobs returns all of a run's jobs or none: a part could pass for the whole.
func (b *Budget) Jobs(ctx context.Context, run int64) ([]evidence.Job, error) {
	var all []evidence.Job
	for page, more := 1, true; more; page++ {
		var jobs []evidence.Job
		err := b.retry(ctx, fmt.Sprintf("reading the jobs of run %d", run), func() (err error) {
			jobs, more, err = b.Reader.Jobs(ctx, b.Repository, run, page)
			return err
		})
		if err != nil {
			return nil, err
		}
		all = append(all, jobs...)
	}
	return all, nil
}

// DefaultBranch reads the name of the default branch.
func (b *Budget) DefaultBranch(ctx context.Context) (branch string, err error) {
	err = b.retry(ctx, "reading the default branch", func() (err error) {
		branch, err = b.Reader.DefaultBranch(ctx, b.Repository)
		return err
	})
	return branch, err
}
