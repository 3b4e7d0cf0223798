// Package server is HTTP in and out for the use cases. It writes one JSON log line a request, and never a secret.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"
	"time"

	"duegate/internal/config"
	"duegate/internal/oidc"
	"duegate/internal/request"
	"duegate/internal/usecases"
)

const (
	// The callers give up at 30 s (API Gateway) and 10 s (GitHub's webhooks).
	answerTimeout   = 24 * time.Second
	deliveryTimeout = 9 * time.Second
)

// Handler serves the routes of its role.
type Handler struct {
	Role     config.Role
	Service  *usecases.Set
	Verifier *oidc.Verifier
	OwnerIDs []int64
	// Settings are for the console, and for the links to it.
	Settings config.Settings
	Secrets  func(context.Context) (config.Secrets, error)
	Log      *slog.Logger
	// Function is the Lambda's name. If it is set, log lines carry CloudWatch metrics.
	Function string
	// Meter may be nil.
	Meter Meter

	readiness readiness
}

type route struct {
	method  string
	roles   []config.Role
	timeout time.Duration
	serve   func(*Handler, context.Context, *exchange) (reply any, err error)
}

var (
	deciders = []config.Role{config.Decide, config.Serve}
	routes   = map[string]route{
		"/v1/decide":  {http.MethodPost, deciders, answerTimeout, (*Handler).decide},
		"/v1/select":  {http.MethodPost, deciders, answerTimeout, (*Handler).selectMany},
		"/v1/verify":  {http.MethodPost, deciders, answerTimeout, (*Handler).verify},
		"/v1/spend":   {http.MethodPost, deciders, answerTimeout, (*Handler).spend},
		"/v1/status":  {http.MethodGet, deciders, answerTimeout, (*Handler).status},
		"/v1/webhook": {http.MethodPost, []config.Role{config.Record, config.Serve}, deliveryTimeout, (*Handler).webhook},
		"/healthz":    {http.MethodGet, []config.Role{config.Decide, config.Record, config.Serve}, deliveryTimeout, (*Handler).healthz},
		"/readyz":     {http.MethodGet, []config.Role{config.Decide, config.Record, config.Serve}, deliveryTimeout, (*Handler).readyz},
	}
)

// exchange is one request, and what its log line will say.
type exchange struct {
	request *http.Request
	route   string
	secrets config.Secrets
	attrs   []slog.Attr
	// degraded is true if the answer was made without GitHub or the store.
	degraded bool
	// expected is true if a 5xx is part of a correct first deployment, and so must raise no alarm.
	expected bool
	// release gives back the room that a large body took.
	release func()
}

func (x *exchange) log(attrs ...slog.Attr) { x.attrs = append(x.attrs, attrs...) }

// refusal is an error as the caller sees it. Its cause goes only to the log.
type refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	status  int
	cause   error
}

func (r *refusal) Error() string { return r.Message }

func refuse(status int, code, message string) *refusal {
	return &refusal{status: status, Code: code, Message: message}
}

func (r *refusal) because(cause error) *refusal {
	r.cause = cause
	return r
}

func refusalOf(err error) *refusal {
	var known *refusal
	var badField *request.Error
	switch {
	case errors.As(err, &known):
		return known
	case errors.As(err, &badField):
		return refuse(http.StatusBadRequest, "bad_request", err.Error())
	}
	return refuse(http.StatusInternalServerError, "internal", "duegate failed; its log has the cause").because(err)
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	began := time.Now()
	x := &exchange{request: r, attrs: make([]slog.Attr, 0, 16), release: func() {}}
	status := http.StatusOK
	reply, err := h.dispatch(w.Header(), x)
	x.release()
	var body []byte
	if err == nil {
		body, err = h.encode(reply)
	}
	if err != nil {
		refused := refusalOf(err)
		status = refused.status
		body, _ = h.encode(map[string]*refusal{"error": refused}) // Two strings always encode.
		x.log(slog.String("code", refused.Code), slog.String("message", refused.Message))
		if refused.cause != nil {
			x.log(slog.String("error", refused.cause.Error()))
		}
	}
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	// The line is logged first, so that whoever has the answer can find it.
	h.logExchange(x, status, time.Since(began))
	_, _ = w.Write(body) // A caller that has gone cannot be told.
}

func (h *Handler) dispatch(header http.Header, x *exchange) (reply any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	route, found := routes[x.request.URL.Path]
	if !found || !slices.Contains(route.roles, h.Role) {
		return nil, refuse(http.StatusNotFound, "not_found", "there is no such route here")
	}
	x.route = x.request.URL.Path
	x.log(slog.String("route", x.route))
	if method := x.request.Method; method != route.method && (method != http.MethodHead || route.method != http.MethodGet) {
		header.Set("Allow", route.method)
		return nil, refuse(http.StatusMethodNotAllowed, "method_not_allowed", "use "+route.method)
	}
	// A caller that hangs up must not cost a look its progress, nor a delivery its write.
	timeout := route.timeout
	if deadline, ok := x.request.Context().Deadline(); ok {
		timeout = min(timeout, time.Until(deadline)-time.Second/2)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(x.request.Context()), timeout)
	defer cancel()
	if x.secrets, err = h.Secrets(ctx); errors.Is(err, config.ErrNotConfigured) {
		x.expected = !bringsWork(x.request)
		return nil, refuse(http.StatusServiceUnavailable, "not_configured", "the service's secret is not filled yet: run `duegate setup`").because(err)
	} else if err != nil {
		return nil, refuse(http.StatusServiceUnavailable, "not_configured", "the service cannot read its secret").because(err)
	}
	return route.serve(h, ctx, x)
}

// bringsWork is false for a health check, and for what GitHub sends about the App itself: its first ping comes
// before anyone can have stored its secret.
func bringsWork(r *http.Request) bool {
	if r.URL.Path == "/v1/webhook" {
		return r.Header.Get("X-GitHub-Event") == "workflow_run"
	}
	return r.URL.Path != "/healthz" && r.URL.Path != "/readyz"
}

func (h *Handler) healthz(context.Context, *exchange) (any, error) {
	return map[string]string{"status": "ok"}, nil
}

func (h *Handler) logExchange(x *exchange, status int, took time.Duration) {
	if h.Meter != nil {
		h.Meter.Served(x.route, status, x.degraded, took)
	}
	level := slog.LevelInfo
	switch {
	case x.expected:
		level = slog.LevelWarn
	case status >= http.StatusInternalServerError:
		level = slog.LevelError
		x.log(h.metrics(map[string]int{"ServerErrors": 1})...)
	case x.degraded:
		level = slog.LevelWarn
		x.log(h.metrics(map[string]int{"DegradedAnswers": 1})...)
	}
	x.log(slog.Int("status", status), slog.Float64("duration_ms", float64(took.Microseconds())/1000))
	h.Log.LogAttrs(context.Background(), level, "request", x.attrs...)
}
