package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"

	"duegate/internal/github"
	"duegate/internal/history"
	"duegate/internal/records"
)

// receipt is what GitHub's page of deliveries shows.
type receipt struct {
	Result string `json:"result"`
	Reason string `json:"reason,omitempty"`
}

func (h *Handler) webhook(ctx context.Context, x *exchange) (any, error) {
	body, err := x.body(ctx, deliveryLimit)
	if err != nil {
		return nil, err
	}
	header := x.request.Header
	if !github.Signed(body, header.Get("X-Hub-Signature-256"), x.secrets.WebhookSecrets) {
		return nil, refuse(http.StatusUnauthorized, "bad_signature", "X-Hub-Signature-256 is missing, or was made with another secret")
	}
	x.log(slog.String("delivery", header.Get("X-GitHub-Delivery")))
	answer := func(r receipt) (any, error) {
		x.log(slog.String("code", r.Result))
		return r, nil
	}

	delivery, err := github.ParseDelivery(header.Get("X-GitHub-Event"), body)
	if err != nil {
		return answer(receipt{"ignored", err.Error()})
	}
	x.log(slog.String("repository", delivery.Repository.Name), slog.String("workflow", delivery.File), slog.Int64("run_id", delivery.Run.ID))
	if !slices.Contains(h.OwnerIDs, delivery.Repository.OwnerID) {
		return answer(receipt{"ignored", "the owner is not in DUEGATE_OWNER_IDS"})
	}
	done, err := h.Service.Gate().Record(ctx, records.Target{Repository: delivery.Repository, File: delivery.File, Public: delivery.Public}, delivery.Run)
	x.log(slog.Int("github_calls", done.Calls))
	x.logBooksFault(done.BooksFault)
	var unread *history.Error
	switch {
	case errors.As(err, &unread):
		return nil, refuse(http.StatusBadGateway, "github_unavailable", err.Error())
	case err != nil:
		return nil, refuse(http.StatusServiceUnavailable, "not_recorded", "nothing was stored; the service's log has the cause").because(err)
	case !done.Stored:
		return answer(receipt{"ignored", "no gate has anything to learn from this run"})
	}
	return answer(receipt{Result: "recorded"})
}
