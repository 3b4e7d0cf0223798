// Package history is the contract between the use cases and the Actions API.
//
// A reader makes one request a call. A [Budget] adds the paging, the retries and their limits.
package history

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"duegate/core/evidence"
)

// Repository identifies a repository. The ids are zero where there is no token to give them.
type Repository struct {
	ID, OwnerID int64
	// Name is owner/name.
	Name string
	// Starting marks the reads that come before a dispatch. They share its token, since minting counts towards a limit.
	Starting bool
}

// Reader reads run history. Pages count from 1 and hold up to 100 items; more is true if another follows.
type Reader interface {
	// Runs lists a workflow's runs, newest first.
	Runs(ctx context.Context, repo Repository, file string, page int) (runs []evidence.Run, more bool, err error)
	Run(ctx context.Context, repo Repository, id int64) (evidence.Run, error)
	// Jobs lists the jobs of every attempt of a run.
	Jobs(ctx context.Context, repo Repository, run int64, page int) (jobs []evidence.Job, more bool, err error)
	DefaultBranch(ctx context.Context, repo Repository) (string, error)
}

// Error is a read that failed.
type Error struct {
	// Status is the HTTP status, or zero if there was no response.
	Status  int
	Message string
	// Transient is true if another attempt may succeed.
	Transient bool
	// Unsent is true if the read itself was never sent, as when it had no token.
	Unsent bool
	// RateLimited is true if GitHub refused for a rate limit, as a 403 or a 429, or if the read was held back after one.
	RateLimited bool
	// YoungToken is true of a 401, 403 or 404 that may only mean that a new token is not yet known everywhere.
	YoungToken bool
	// RetryAt is when a dispatch that was rate limited may be tried again, if that is known.
	RetryAt time.Time
}

func (e *Error) Error() string {
	if e.Status == 0 {
		return e.Message
	}
	return fmt.Sprintf("HTTP %d (%s)", e.Status, e.Message)
}

// NotFound tells whether GitHub said that the thing read does not exist.
func NotFound(err error) bool {
	var failure *Error
	return errors.As(err, &failure) && failure.Status == http.StatusNotFound && !failure.Unsent
}
