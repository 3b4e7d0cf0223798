package server

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"duegate/internal/store"
)

// probeEvery bounds the writes that anybody can cause, since /readyz takes no token.
const probeEvery = 10 * time.Second

// readiness is what the last probe of the store found.
type readiness struct {
	mu    sync.Mutex
	at    time.Time
	fault error
}

// Ready says why the store cannot be written, or nil if it can. Callers that come during a probe share its result.
func (h *Handler) Ready(ctx context.Context) error {
	r := &h.readiness
	r.mu.Lock()
	defer r.mu.Unlock()
	if now := h.Service.Now(); now.Sub(r.at).Abs() >= probeEvery {
		r.at, r.fault = now, store.Probe(ctx, h.Service.Store, now)
	}
	return r.fault
}

func (h *Handler) readyz(ctx context.Context, _ *exchange) (any, error) {
	switch err := h.Ready(ctx); {
	case errors.Is(err, store.ErrHalfImported):
		return nil, refuse(http.StatusServiceUnavailable, "not_ready", err.Error())
	case err != nil:
		return nil, refuse(http.StatusServiceUnavailable, "not_ready", "the store cannot be written; the service's log has the cause").because(err)
	}
	return map[string]string{"status": "ok"}, nil
}
