// Package past is a run history in memory, for tests that need no HTTP. The sandbox is the one that has it.
package past

import (
	"context"
	"net/http"
	"slices"

	"duegate/core/evidence"
	"duegate/internal/history"
)

// History serves the same runs for every repository and workflow. The zero History has none. Change it only between reads.
type History struct {
	// Listed is newest first.
	Listed []evidence.Run
	JobsOf map[int64][]evidence.Job
	// Before, if set, may hold up or fail a read: of a run or its jobs, or of the listing, whose run is 0.
	Before func(ctx context.Context, run int64) error
}

// Put lists a run as the newest, or replaces the run of that id, and gives it these jobs.
func (h *History) Put(run evidence.Run, jobs ...evidence.Job) {
	if i := h.find(run.ID); i >= 0 {
		h.Listed[i] = run
	} else {
		h.Listed = slices.Insert(h.Listed, 0, run)
	}
	if h.JobsOf == nil {
		h.JobsOf = map[int64][]evidence.Job{}
	}
	h.JobsOf[run.ID] = jobs
}

func (h *History) find(id int64) int {
	return slices.IndexFunc(h.Listed, func(run evidence.Run) bool { return run.ID == id })
}

func (h *History) begin(ctx context.Context, run int64) error {
	if h.Before != nil {
		if err := h.Before(ctx, run); err != nil {
			return err
		}
	}
	if _, known := h.JobsOf[run]; run != 0 && !known {
		return &history.Error{Status: http.StatusNotFound, Message: "Not Found"}
	}
	return nil
}

func pageOf[T any](items []T, page int) (_ []T, more bool) {
	const size = 100
	return slices.Clone(items[min((page-1)*size, len(items)):min(page*size, len(items))]), page*size < len(items)
}

// Runs implements history.Reader.
func (h *History) Runs(ctx context.Context, _ history.Repository, _ string, page int) ([]evidence.Run, bool, error) {
	runs, more := pageOf(h.Listed, page)
	return runs, more, h.begin(ctx, 0)
}

// Run implements history.Reader.
func (h *History) Run(ctx context.Context, _ history.Repository, id int64) (evidence.Run, error) {
	if err := h.begin(ctx, id); err != nil {
		return evidence.Run{}, err
	}
	return h.Listed[h.find(id)], nil
}

// Jobs implements history.Reader.
func (h *History) Jobs(ctx context.Context, _ history.Repository, run int64, page int) ([]evidence.Job, bool, error) {
	jobs, more := pageOf(h.JobsOf[run], page)
	return jobs, more, h.begin(ctx, run)
}

// DefaultBranch implements history.Reader.
func (h *History) DefaultBranch(context.Context, history.Repository) (string, error) {
	return "main", nil
}
