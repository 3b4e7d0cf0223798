// Package console is HTTP in and out for people: the pages under /console/, sign-in, and the API behind DUEGATE_REMOTE.
//
// It learns from GitHub who somebody is, and leaves to package fleet what they may see and do. It writes one JSON log line
// a request, with no query, cookie or token.
package console

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"runtime/debug"
	"strings"
	"time"

	"github.com/klauspost/compress/gzhttp"

	"duegate/internal/config"
	"duegate/internal/fleet"
	"duegate/internal/github"
	"duegate/internal/links"
	"duegate/internal/request"
	"duegate/internal/server"
)

const (
	// API Gateway gives up at 30 s.
	timeout     = 25 * time.Second
	largestBody = 1 << 20
)

// Console serves every path under /console.
type Console struct {
	// MadeUp marks the demo's pages.
	MadeUp bool

	service *server.Handler
	links   links.Console
	site    string
	people  *people
	routes  http.Handler
	// forgery refuses a form that another site's page has sent.
	forgery *http.CrossOriginProtection
	// wide has room for one request that may hold the whole fleet in memory. Its holder may use the cache.
	wide  chan struct{}
	cache fleet.Cache
}

// Beside puts the console beside a service's own routes, if its settings have one.
func Beside(service *server.Handler) (http.Handler, error) {
	if service.Settings.PublicURL == "" {
		return service, nil
	}
	return New(service)
}

// New is the console of a service, to which it passes every other path.
func New(service *server.Handler) (*Console, error) {
	settings := service.Settings
	client, err := github.New(settings.GitHubAPIURL, nil, service.Service.Now) // It never acts as the App.
	if err != nil {
		return nil, err
	}
	c := &Console{
		service: service, links: links.Console(settings.PublicURL), site: github.SiteURL(settings.GitHubAPIURL),
		people:  &people{github: client, operators: settings.Operators, owners: settings.OwnerIDs, now: service.Service.Now},
		forgery: http.NewCrossOriginProtection(), wide: make(chan struct{}, 1),
	}
	public, err := url.Parse(settings.PublicURL)
	if err == nil {
		err = c.forgery.AddTrustedOrigin(public.Scheme + "://" + public.Host)
	}
	c.routes = c.route()
	return c, err
}

func (c *Console) route() http.Handler {
	mux := http.NewServeMux()
	for pattern, serve := range map[string]func(*visit) error{
		"GET /console/{$}":       signedIn(c.fleetPage),
		"GET /console/job":       signedIn(c.jobPage),
		"GET /console/pools":     signedIn(c.poolsPage),
		"GET /console/pool":      signedIn(c.poolPage),
		"GET /console/spend":     signedIn(c.spendPage),
		"GET /console/spend.csv": signedIn(c.spendCSV),
		"GET /console/log":       signedIn(c.logPage),
		"GET /console/control":   signedIn(c.controlPage),
		"POST /console/control":  c.control,
		"GET /console/sign-in":   func(v *visit) error { return v.beginSignIn(v.FormValue("to")) },
		"GET /console/callback":  c.endSignIn,
		"POST /console/sign-out": c.signOut,
		"/console":               func(v *visit) error { return v.redirect(c.links.To("")) },
		"/console/":              func(*visit) error { return errNotFound },
	} {
		mux.Handle(pattern, c.handle(serve, (*visit).showRefusal))
	}
	for pattern, serve := range map[string]func(*visit) (any, error){
		"GET /console/v1/app":       c.describeApp,
		"GET /console/v1/user":      withBearer(c.describeUser),
		"DELETE /console/v1/user":   c.revoke,
		"POST /console/v1/snapshot": withBearer(c.snapshot),
		"POST /console/v1/controls": withBearer(c.apply),
		"/console/v1/":              func(*visit) (any, error) { return nil, errNotFound },
	} {
		// A large fleet's snapshot would not fit Lambda's 6 MB as it is. Pages have a form's token, and so stay uncompressed.
		mux.Handle(pattern, gzhttp.GzipHandler(c.handle(replying(serve), (*visit).replyRefusal)))
	}
	return mux
}

func (c *Console) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path+"/", links.Root) {
		c.routes.ServeHTTP(w, r)
	} else {
		c.service.ServeHTTP(w, r)
	}
}

// visit is one request, and who has made it.
type visit struct {
	*http.Request
	console *Console
	w       http.ResponseWriter
	app     github.OAuthApp
	session session
	actor   fleet.Actor
	status  int
}

func (c *Console) handle(serve func(*visit) error, refuse func(*visit, *refusal)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		// A browser that leaves must not stop a control halfway, nor waste a scan that others wait for.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), timeout)
		defer cancel()
		r.Body = http.MaxBytesReader(w, r.Body, largestBody)
		v := &visit{Request: r.WithContext(ctx), console: c, w: w}
		for name, value := range map[string]string{"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"} {
			w.Header().Set(name, value)
		}
		level, attrs := slog.LevelInfo, []any{"route", r.Pattern}
		if err := v.run(serve); err != nil {
			refused := refusalOf(err)
			refuse(v, refused)
			if attrs = append(attrs, "code", refused.Code); refused.cause != nil {
				level, attrs = slog.LevelWarn, append(attrs, "error", refused.cause.Error())
			}
		}
		if v.status >= http.StatusInternalServerError {
			level = slog.LevelError
		}
		c.service.Log.Log(ctx, level, "console", append(attrs, "user", v.actor.Name, "status", v.status, "duration_ms", time.Since(began).Milliseconds())...)
	})
}

func (v *visit) run(serve func(*visit) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	secrets, err := v.console.service.Secrets(v.Context())
	if v.app = (github.OAuthApp{ClientID: secrets.ClientID, ClientSecret: secrets.ClientSecret}); err == nil && (v.app.ClientID == "" || v.app.ClientSecret == "") {
		err = config.ErrNotConfigured
	}
	if err != nil {
		return &refusal{"not_configured", "the console cannot read its Client ID and secret: an operator can store them with `duegate setup --console`", http.StatusServiceUnavailable, err, ""}
	}
	return serve(v)
}

func (v *visit) fleet() *fleet.Service { return v.console.service.Service.Fleet() }

func (v *visit) now() time.Time { return v.console.service.Service.Now() }

// goWide waits for the room to read many repositories. One repository, or the few that most people see, needs none.
func (v *visit) goWide(selector fleet.Selector) (leave func(), err error) {
	if !fleet.Scans(v.actor, selector) {
		return func() {}, nil
	}
	select {
	case v.console.wide <- struct{}{}:
		return func() { <-v.console.wide }, nil
	case <-v.Context().Done():
		return nil, refuse(http.StatusServiceUnavailable, "busy", "the console is busy: try again in a moment")
	}
}

// snapshot is read afresh, and must be followed by leave once it is no longer in use.
func (v *visit) snapshot(service *fleet.Service, selector fleet.Selector) (snapshot fleet.Snapshot, leave func(), err error) {
	if leave, err = v.goWide(selector); err != nil {
		return snapshot, func() {}, err
	}
	if selector.Spend != nil && fleet.Scans(v.actor, selector) {
		v.console.cache = fleet.Cache{} // A large fleet's report takes as much memory again.
	}
	snapshot, err = service.SnapshotFor(v.Context(), v.actor, selector)
	return snapshot, leave, err
}

func (v *visit) send(status int, contentType string, body []byte) {
	v.w.Header().Set("Content-Type", contentType)
	v.w.WriteHeader(status)
	v.status = status
	_, _ = v.w.Write(body) // Somebody who has gone cannot be told.
}

func (v *visit) redirect(to string) error {
	v.w.Header().Set("Location", to)
	v.send(http.StatusSeeOther, "text/plain", nil)
	return nil
}

// refusal is an error as a person sees it. Its cause goes only to the log.
type refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	status  int
	cause   error
	// retry is where to go after a new sign-in, if one would help.
	retry string
}

func (r *refusal) Error() string { return r.Message }

func refuse(status int, code, message string) *refusal {
	return &refusal{Code: code, Message: message, status: status}
}

// errNotFound is the one answer for what does not exist and for what the viewer may not see.
var errNotFound = refuse(http.StatusNotFound, fleet.NotFound, "there is nothing here that you can see")

var statuses = map[string]int{
	fleet.NotFound: http.StatusNotFound, fleet.Forbidden: http.StatusForbidden, fleet.CutsShort: http.StatusConflict, fleet.Repeated: http.StatusConflict,
}

func refusalOf(err error) *refusal {
	if known, ok := errors.AsType[*refusal](err); ok {
		return known
	}
	if denied, ok := errors.AsType[*fleet.Refusal](err); ok {
		return refuse(statuses[denied.Code], denied.Code, denied.Message)
	}
	if _, ok := errors.AsType[*request.Error](err); ok {
		return refuse(http.StatusBadRequest, "bad_request", err.Error())
	}
	return &refusal{Code: "internal", Message: "duegate failed, or could not reach its store; its log has the cause", status: http.StatusInternalServerError, cause: err}
}
