// Package rig runs the real service against the sandbox, on loopback and on a clock that its user moves.
package rig

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"duegate/internal/app"
	"duegate/internal/config"
	"duegate/internal/sandbox"
	"duegate/internal/server"
	"duegate/internal/store"
	"duegate/internal/store/memory"
)

// Clock stands still until it is moved.
type Clock struct{ nanoseconds atomic.Int64 }

// Now is the clock's time.
func (c *Clock) Now() time.Time { return time.Unix(0, c.nanoseconds.Load()).UTC() }

// Set moves the clock to a time.
func (c *Clock) Set(t time.Time) { c.nanoseconds.Store(t.UnixNano()) }

// Advance moves the clock on.
func (c *Clock) Advance(d time.Duration) { c.nanoseconds.Add(int64(d)) }

// Sleep moves the clock on, and returns at once.
func (c *Clock) Sleep(ctx context.Context, d time.Duration) error {
	c.Advance(d)
	return ctx.Err()
}

// Options are all optional.
type Options struct {
	// Start is the clock's first time: by default, a Monday in 2026.
	Start time.Time
	// Store is in memory by default.
	Store store.Store
	// Settings add to the sandbox's, or replace them.
	Settings map[string]string
	Log      io.Writer
	// WaitsPass makes the service's waits move the clock on.
	WaitsPass bool
	// Console, if it is set, makes the console, which is then on with the operator olga.
	Console func(*server.Handler) (http.Handler, error)
	// Wrap puts something in front of the handler.
	Wrap func(http.Handler) http.Handler
}

// Rig is a service, its GitHub and their clock.
type Rig struct {
	Client
	Clock   *Clock
	GitHub  *sandbox.GitHub
	Handler *server.Handler
	// Operator is nil unless there is a console.
	Operator *sandbox.Person

	server *http.Server
}

// Start brings a rig up. The service's waits between retries take no time.
func Start(options Options) (*Rig, error) {
	r := &Rig{Clock: &Clock{}}
	r.Clock.Set(cmp.Or(options.Start, time.Date(2026, time.March, 2, 3, 17, 0, 0, time.UTC)))
	var err error
	if r.GitHub, err = sandbox.Start(r.Clock.Now); err != nil {
		return nil, err
	}
	if err := r.serve(options); err != nil {
		r.GitHub.Close()
		return nil, err
	}
	return r, nil
}

func (r *Rig) serve(options Options) (err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = listener.Close()
		}
	}()
	r.Client = NewClient("http://" + listener.Addr().String())
	settings := r.GitHub.Settings()
	if options.Console != nil {
		r.Operator = r.GitHub.People().Add("olga", "An operator of the whole fleet")
		maps.Copy(settings, r.GitHub.ConsoleSettings(r.URL, r.Operator))
	}
	maps.Copy(settings, options.Settings)
	sleep := func(ctx context.Context, _ time.Duration) error { return ctx.Err() }
	if options.WaitsPass {
		sleep = r.Clock.Sleep
	}
	r.Handler, err = app.Process{
		Role:         config.Serve,
		Getenv:       func(name string) string { return settings[name] },
		OpenEmbedded: func(string) (store.Store, error) { return cmp.Or[store.Store](options.Store, memory.New()), nil },
		Log:          slog.New(slog.NewJSONHandler(cmp.Or(options.Log, io.Discard), nil)),
		Now:          r.Clock.Now,
		Sleep:        sleep,
	}.Start(context.Background())
	if err != nil {
		return err
	}
	var routes http.Handler = r.Handler
	if options.Console != nil {
		if routes, err = options.Console(r.Handler); err != nil {
			return err
		}
	}
	r.server = &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}
	if options.Wrap != nil {
		r.server.Handler = options.Wrap(routes)
	}
	go r.server.Serve(listener) //nolint:errcheck // It returns only when closed.
	return nil
}

// Timer runs the timer once, at the clock's time. It starts nothing unless the settings have DUEGATE_STARTS.
func (r *Rig) Timer() error { return r.Handler.Timer(context.Background()) }

// Close stops the service and its GitHub.
func (r *Rig) Close() {
	_ = r.server.Close()
	r.GitHub.Close()
}
