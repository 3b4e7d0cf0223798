package scan

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"duegate/core/evidence"
	"duegate/internal/history"
)

const (
	// parallelReads stays far below the hundred requests at once that GitHub allows.
	parallelReads = 8
	mostAttempts  = 3
	retryWait     = 500 * time.Millisecond
	// callTimeout is twice the time after which GitHub itself gives a request up.
	callTimeout = 20 * time.Second
	// longestWait covers a secondary rate limit, which is a minute as a rule, but not a spent hourly quota.
	longestWait = 90 * time.Second
	// mostPages ends a listing that would spend a large part of the token's 5,000 calls an hour.
	mostPages = 400
)

var (
	errTooLong  = fmt.Errorf("the listing goes on past %d pages", mostPages)
	errNoAnswer = fmt.Errorf("GitHub did not answer within %v", callTimeout)
)

// reader makes the calls of one scan: a few at once, tried again where that may help. It is safe for concurrent use.
type reader struct {
	Scanner
	slots chan struct{}

	mu       sync.Mutex
	progress Progress
	// limitedSince is when the first rate limit came since a call last succeeded.
	limitedSince time.Time
}

func newReader(s Scanner) *reader {
	return &reader{Scanner: s, slots: make(chan struct{}, parallelReads)}
}

func (r *reader) advance(change func(*Progress)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if change(&r.progress); r.Progress != nil {
		r.Progress(r.progress)
	}
}

// call tries a read until it succeeds, or until neither waiting nor trying again would help.
func (r *reader) call(ctx context.Context, read func(context.Context) error) error {
	for sent := 0; ; {
		err := r.attempt(ctx, read)
		refusal, ok := errors.AsType[*history.Error](err)
		if !ok {
			return err
		}
		if !refusal.Unsent {
			sent++
		}
		wait, worthIt := retryWait*time.Duration(sent), refusal.Transient
		if refusal.RateLimited {
			wait, worthIt = r.restOfLimit()
		}
		if !worthIt || sent == mostAttempts {
			return err
		}
		if err := r.Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

func (r *reader) attempt(ctx context.Context, read func(context.Context) error) error {
	r.slots <- struct{}{}
	defer func() { <-r.slots }()
	ctx, cancel := context.WithTimeoutCause(ctx, callTimeout, errNoAnswer)
	defer cancel()
	switch err := read(ctx); {
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return err
	}
	r.advance(func(p *Progress) {
		if p.Calls++; !r.Now().Before(p.WaitsUntil) {
			p.WaitsUntil, r.limitedSince = time.Time{}, time.Time{}
		}
	})
	return nil
}

// restOfLimit counts from the first of a row of limits, so that one that is renewed again and again ends the scan too.
func (r *reader) restOfLimit() (wait time.Duration, short bool) {
	now, until := r.Now(), r.GitHub.RestsUntil()
	r.advance(func(p *Progress) {
		if r.limitedSince.IsZero() {
			r.limitedSince = now
		}
		if short = until.Sub(r.limitedSince) <= longestWait; short {
			p.WaitsUntil = until
		}
	})
	return max(until.Sub(now), retryWait), short
}

// pages yields a listing a page at a time. An error ends it.
func pages[T any](ctx context.Context, r *reader, read func(ctx context.Context, page int) ([]T, bool, error)) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		for page := 1; page <= mostPages; page++ {
			var items []T
			var more bool
			err := r.call(ctx, func(ctx context.Context) (err error) {
				items, more, err = read(ctx, page)
				return err
			})
			if !yield(items, err) || err != nil || !more {
				return
			}
		}
		yield(nil, errTooLong)
	}
}

// jobs returns all of a run's jobs or none: a part would pass for a cheap run.
func (r *reader) jobs(ctx context.Context, repository string, run int64) (all []evidence.Job, err error) {
	for jobs, err := range pages(ctx, r, func(ctx context.Context, page int) ([]evidence.Job, bool, error) {
		return r.GitHub.Jobs(ctx, history.Repository{Name: repository}, run, page)
	}) {
		if err != nil {
			return nil, err
		}
		all = append(all, jobs...)
	}
	return all, nil
}
