package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/request"
)

type spendReply struct {
	Dollars money.Amount `json:"dollars"`
	Scope   string       `json:"scope"`
	Key     string       `json:"key"`
	// OutsideDollars is the attempt's outside cost so far.
	OutsideDollars money.Amount `json:"outside_dollars"`
	Warnings       []string     `json:"warnings"`
}

func (h *Handler) spend(ctx context.Context, x *exchange) (any, error) {
	claims, fields, err := h.receive(ctx, x)
	if err != nil {
		return nil, err
	}
	report, err := request.Spend(fields)
	if err != nil {
		return nil, err
	}
	x.log(slog.String("scope", report.Scope), slog.Float64("dollars", report.Dollars.Dollars()))
	caller := core.Caller{RunID: claims.RunID, RunAttempt: claims.RunAttempt}
	receipt, err := h.Service.Books().Spend(ctx, targetOf(claims), core.Spend{Caller: caller, Scope: report.Scope, Key: report.Key, Dollars: report.Dollars})
	_, badRequest := errors.AsType[*request.Error](err)
	switch {
	case errors.Is(err, books.ErrNoGrant):
		return nil, refuse(http.StatusConflict, "no_grant", err.Error())
	case badRequest:
		return nil, err
	case err != nil:
		return nil, refuse(http.StatusServiceUnavailable, "not_recorded", "the cost was not stored, so send it again; the service's log has the cause").because(err)
	}
	return spendReply{report.Dollars, report.Scope, report.Key, receipt.Outside, receipt.Warnings}, nil
}

func (x *exchange) logBooksFault(fault error) {
	if fault != nil {
		x.log(slog.String("books_error", fault.Error()))
	}
}
