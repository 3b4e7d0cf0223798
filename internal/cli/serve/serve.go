// Package serve runs both handlers, the sweep and the timer in one process.
package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"duegate/internal/app"
	"duegate/internal/cli"
	"duegate/internal/config"
	"duegate/internal/console"
	"duegate/internal/links"
	"duegate/internal/metrics"
	"duegate/internal/server"
	"duegate/internal/store"
	"duegate/internal/store/sqlite"
)

// longestRequest is a little more than the service ever takes to answer.
const longestRequest = 30 * time.Second

// Commands is this package's part of the command line.
type Commands struct {
	Serve command `cmd:"" help:"Run the service in one process. The DUEGATE_ variables configure it."`
}

type command struct {
	Listen string `default:"127.0.0.1:8080" placeholder:"ADDR" help:"The address to listen on (default: ${default}). Put TLS in front of any other."`
}

func (c *command) Run(ctx context.Context, p *cli.Process) error {
	log := slog.New(slog.NewJSONHandler(p.Stdout, nil))
	slog.SetDefault(log)
	settings, err := config.Load(p.Getenv, config.Serve)
	if err != nil {
		return err
	}
	var embedded *sqlite.Store
	where := []any{"table", settings.Table}
	meter := metrics.New(p.Now)
	handler, err := app.Process{
		Role: config.Serve, Getenv: p.Getenv, Log: log, Meter: meter, Now: p.Now, Sleep: p.Sleep,
		OpenEmbedded: func(path string) (_ store.Store, err error) {
			embedded, err = sqlite.Open(path)
			return embedded, err
		},
	}.Start(ctx)
	if err != nil {
		return err
	}
	if embedded != nil {
		defer embedded.Close()
		where = []any{"store", embedded.Path}
	}
	routes, err := console.Beside(handler)
	if err != nil {
		return err
	}
	if settings.PublicURL != "" {
		where = append(where, "console", links.Console(settings.PublicURL).To(""))
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer listener.Close()
	servers := map[net.Listener]*http.Server{listener: newServer(routes, log)}
	if settings.MetricsListen != "" {
		scrapes, err := net.Listen("tcp", settings.MetricsListen)
		if err != nil {
			return fmt.Errorf("DUEGATE_METRICS_LISTEN: %w", err)
		}
		servers[scrapes] = newServer(meter.Handler(metrics.State{Ready: handler.Ready, Pools: handler.Service.PoolUses, Starts: settings.Starts}), log)
		where = append(where, "metrics", "http://"+scrapes.Addr().String()+"/metrics")
	}
	// Before any answer, so that a changed limit is in every view at once. The sweep logs a fault, and tries again.
	_ = handler.Service.TendPools(ctx)
	log.Info("listening", append([]any{"url", "http://" + listener.Addr().String(), "version", p.Version}, where...)...)
	if embedded != nil && embedded.Created {
		log.Warn("created a new, empty store: if there should be one already, check DUEGATE_DB and the working directory", "store", embedded.Path)
	}

	group, ctx := errgroup.WithContext(ctx)
	for listener, server := range servers {
		group.Go(func() error {
			if err := server.Serve(listener); ctx.Err() == nil {
				return err
			}
			return nil
		})
	}
	group.Go(func() error {
		sweepHourly(ctx, p, handler, embedded)
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestRequest)
		defer cancel()
		log.Info("stopping once the requests in hand are answered")
		var faults []error
		for _, server := range servers {
			faults = append(faults, server.Shutdown(grace))
		}
		return errors.Join(faults...)
	})
	if handler.Service.Dispatcher != nil {
		group.Go(func() error {
			startEachMinute(ctx, p, handler)
			return nil
		})
	}
	return group.Wait()
}

func newServer(handler http.Handler, log *slog.Logger) *http.Server {
	return &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 15 * time.Second, WriteTimeout: longestRequest, IdleTimeout: 2 * time.Minute,
	}
}

// startEachMinute returns when ctx ends. It runs the timer at once, for what was missed, and then just after each whole minute.
func startEachMinute(ctx context.Context, p *cli.Process, handler *server.Handler) {
	for {
		next := p.Now().Truncate(time.Minute).Add(time.Minute + time.Second)
		_ = handler.Timer(ctx) // It logs its own failure, and the next minute tries again.
		if p.Sleep(ctx, next.Sub(p.Now())) != nil || ctx.Err() != nil {
			return
		}
	}
}

// sweepHourly returns when ctx ends. It also does for the embedded store what TTL does for a table.
func sweepHourly(ctx context.Context, p *cli.Process, handler *server.Handler, embedded *sqlite.Store) {
	for {
		_ = handler.Sweep(ctx) // It logs its own failure, and the next hour tries again.
		if embedded != nil {
			if _, err := embedded.Purge(ctx, p.Now()); err != nil && ctx.Err() == nil {
				handler.Log.Error("cannot drop expired records", "error", err.Error())
			}
		}
		if p.Sleep(ctx, time.Hour) != nil {
			return
		}
	}
}
