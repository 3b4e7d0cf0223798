package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"duegate/core"
	"duegate/core/release"
	"duegate/internal/fleet"
	"duegate/internal/history"
	"duegate/internal/links"
	"duegate/internal/oidc"
	"duegate/internal/records"
	"duegate/internal/request"
)

// authenticate is the only source of a caller's identity: none of it is ever read from a body.
func (h *Handler) authenticate(ctx context.Context, x *exchange) (oidc.Claims, error) {
	scheme, token, _ := strings.Cut(x.request.Header.Get("Authorization"), " ")
	if token = strings.TrimSpace(token); !strings.EqualFold(scheme, "Bearer") || token == "" {
		return oidc.Claims{}, refuse(http.StatusUnauthorized, "bad_token", "send the workflow's OIDC token as `Authorization: Bearer`")
	}
	claims, err := h.Verifier.Verify(ctx, token)
	switch {
	case errors.Is(err, oidc.ErrUnavailable):
		return claims, refuse(http.StatusServiceUnavailable, "keys_unreachable", oidc.ErrUnavailable.Error()).because(err)
	case err != nil:
		return claims, refuse(http.StatusUnauthorized, "bad_token", err.Error())
	}
	x.log(slog.String("repository", claims.Repository), slog.String("workflow", claims.Workflow), slog.Int64("run_id", claims.RunID))
	if !slices.Contains(h.OwnerIDs, claims.OwnerID) {
		return claims, refuse(http.StatusForbidden, "owner_not_allowed", fmt.Sprintf("the owner id %d is not in DUEGATE_OWNER_IDS", claims.OwnerID))
	}
	return claims, nil
}

func (h *Handler) receive(ctx context.Context, x *exchange) (oidc.Claims, request.Fields, error) {
	claims, err := h.authenticate(ctx, x)
	if err != nil {
		return claims, nil, err
	}
	body, err := x.body(ctx, requestLimit)
	if err != nil {
		return claims, nil, err
	}
	fields, err := request.DecodeBody(body)
	return claims, fields, err
}

func repositoryOf(claims oidc.Claims) history.Repository {
	return history.Repository{ID: claims.RepositoryID, OwnerID: claims.OwnerID, Name: claims.Repository}
}

func targetOf(claims oidc.Claims) records.Target {
	return records.Target{Repository: repositoryOf(claims), File: claims.Workflow, Public: claims.Public}
}

func (h *Handler) ask(ctx context.Context, x *exchange, parse func(request.Fields, core.Caller) (core.Ask, error)) (core.Selection, error) {
	claims, fields, err := h.receive(ctx, x)
	if err != nil {
		return core.Selection{}, err
	}
	ask, err := parse(fields, core.Caller{
		Repository: claims.Repository, RunID: claims.RunID, RunAttempt: claims.RunAttempt, Actor: claims.Actor,
		Event: claims.Event, Branch: request.BranchOf(claims.HeadRef, claims.Ref), SHA: claims.SHA, Ref: claims.Ref, Attested: true,
	})
	if err != nil {
		return core.Selection{}, err
	}
	answer, err := h.Service.Gate().Decide(ctx, targetOf(claims), ask)
	if err != nil {
		return core.Selection{}, err
	}
	x.log(slog.Int("github_calls", answer.Calls), slog.Bool("degraded", answer.Degraded))
	if x.degraded = answer.Degraded; x.degraded {
		x.log(slog.Any("warnings", answer.Warnings))
	}
	if answer.StoreFault != nil {
		x.log(slog.String("error", answer.StoreFault.Error()))
	}
	x.logBooksFault(answer.BooksFault)
	if h.Meter != nil {
		for _, decision := range answer.Decisions {
			h.Meter.Answered(decision.Code)
		}
	}
	if console := links.Console(h.Settings.PublicURL); console != "" {
		answer.DetailsURL = console.Job(claims.RepositoryID, claims.Workflow, "")
		for i, d := range answer.Decisions {
			answer.Decisions[i].DetailsURL = console.Job(claims.RepositoryID, claims.Workflow, fleet.Digest(core.ClockOf(ask.Gate, d.Scope)))
		}
	}
	return answer.Selection, nil
}

func (h *Handler) decide(ctx context.Context, x *exchange) (any, error) {
	selection, err := h.ask(ctx, x, request.Decide)
	if err != nil {
		return nil, err
	}
	d := selection.Only()
	x.log(slog.String("scope", d.Scope), slog.String("code", string(d.Code)), slog.String("source", string(d.Source)))
	return d, nil
}

func (h *Handler) selectMany(ctx context.Context, x *exchange) (any, error) {
	selection, err := h.ask(ctx, x, request.Select)
	if err != nil {
		return nil, err
	}
	codes, source := map[core.Code]int{}, core.FromNothing
	for _, d := range selection.Decisions {
		if codes[d.Code]++; source != core.FromGitHub && d.Source != core.FromNothing {
			source = d.Source
		}
	}
	x.log(slog.Any("codes", codes), slog.String("source", string(source)))
	return selection, nil
}

func (h *Handler) verify(ctx context.Context, x *exchange) (any, error) {
	claims, fields, err := h.receive(ctx, x)
	if err != nil {
		return nil, err
	}
	asked, err := request.Verify(fields, request.ReleaseBranchOf(claims.HeadRef, claims.Ref), claims.SHA)
	if err != nil {
		return nil, err
	}
	verification, calls, err := h.Service.Gate().Verify(ctx, repositoryOf(claims), asked)
	if err != nil {
		return nil, err
	}
	x.log(slog.String("code", string(verification.Verdict)), slog.String("source", string(core.FromGitHub)), slog.Int("github_calls", calls))
	if x.degraded = verification.Verdict == release.NotMeasured; x.degraded {
		x.log(slog.String("error", verification.Reason))
	}
	return verification, nil
}
