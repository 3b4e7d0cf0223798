package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"

	"duegate/internal/app"
	"duegate/internal/cli"
	"duegate/internal/config"
	"duegate/internal/dashboard"
	"duegate/internal/fleet"
	"duegate/internal/links"
	"duegate/internal/records"
	"duegate/internal/store"
	"duegate/internal/store/sqlite"
	"duegate/internal/usecases"
)

// fleetStore is the service's store, opened by an operator's command.
type fleetStore struct {
	*usecases.Set
	settings config.Settings
	// place names the table or the file, so that nobody steers the wrong fleet unawares.
	place string
	close func()
}

// openFleet never creates a store: an empty one would look like a healthy fleet, and take a pause that holds nothing.
func openFleet(ctx context.Context, p *cli.Process) (*fleetStore, error) {
	settings, err := config.Load(p.Getenv, config.Operator)
	if err != nil {
		return nil, err
	}
	f := &fleetStore{settings: settings, place: "the table " + settings.Table, close: func() {}}
	db, err := app.OpenStore(ctx, settings, func(path string) (store.Store, error) {
		if f.place, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		embedded, err := sqlite.OpenExisting(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the store %s does not exist: name the file that duegate serve uses, or set DUEGATE_TABLE", f.place)
		}
		f.close = func() { _ = embedded.Close() }
		return embedded, err
	})
	if err != nil {
		return nil, err
	}
	f.Set = &usecases.Set{Console: links.Console(settings.PublicURL), DB: records.DB{Store: db, Pools: settings.Pools, Prices: settings.Prices, Operator: true, Now: p.Now, Sleep: p.Sleep}}
	return f, nil
}

// opened is the fleet that a command shows or steers.
type opened struct {
	service interface {
		Snapshot(context.Context, fleet.Selector) (fleet.Snapshot, error)
		Apply(context.Context, fleet.Control) (fleet.Outcome, error)
	}
	place string
	// apiURL is the GitHub that pages link to.
	apiURL   func(context.Context) (string, error)
	actor    fleet.Actor
	process  *cli.Process
	progress *cli.Progress
}

func withFleet(ctx context.Context, p *cli.Process, use func(*opened) error) error {
	if service, err := remoteOf(p); err != nil {
		return err
	} else if service != nil {
		return use(&opened{service: service, place: service.url, process: p, apiURL: func(ctx context.Context) (string, error) {
			app, err := service.app(ctx)
			return app.GitHubAPIURL, err
		}})
	}
	db, err := openFleet(ctx, p)
	if err != nil {
		return err
	}
	defer db.close()
	service := db.Fleet()
	f := &opened{service: service, place: db.place, actor: localActor(p), process: p}
	f.apiURL = func(context.Context) (string, error) { return db.settings.GitHubAPIURL, nil }
	service.OnWorkflow = func() { f.progress.Step() }
	return use(f)
}

// localActor is whoever runs a command straight on the store, by their own account of it.
func localActor(p *cli.Process) fleet.Actor {
	name := cmp.Or(p.Getenv("GITHUB_ACTOR"), p.Getenv("SUDO_USER"), p.Getenv("USER"), p.Getenv("USERNAME"))
	if current, err := user.Current(); name == "" && err == nil {
		name = current.Username
	}
	host, _ := os.Hostname()
	return fleet.Actor{Operator: true, Name: cmp.Or(name, "somebody") + "@" + cmp.Or(host, "unknown")}
}

func (f *opened) snapshot(ctx context.Context, selector fleet.Selector) (dashboard.Fleet, error) {
	f.progress = f.process.StartProgress("workflow", "workflows")
	defer f.progress.End()
	snapshot, err := f.service.Snapshot(ctx, selector)
	return dashboard.Fleet(snapshot), err
}

func (f *opened) apply(ctx context.Context, control fleet.Control) (fleet.Outcome, error) {
	f.progress = f.process.StartProgress("workflow", "workflows")
	defer f.progress.End()
	control.Actor = f.actor
	return f.service.Apply(ctx, control)
}

// warnOfFaults names the records that could not be opened. Each may hold clocks that the command was meant for.
func warnOfFaults(p *cli.Process, faults []fleet.Fault) {
	for _, fault := range faults {
		fmt.Fprintf(p.Stderr, "duegate: cannot open %s: %s\n", cli.Plain(fault.Name()), cli.Plain(fault.Error))
	}
	if len(faults) > 0 {
		fmt.Fprintln(p.Stderr, "duegate: `duegate forget --damaged` removes the records that are damaged")
	}
}

// reportFaults is warnOfFaults, and fails the command if there are any.
func reportFaults(p *cli.Process, faults []fleet.Fault) error {
	if warnOfFaults(p, faults); len(faults) > 0 {
		return cli.ExitCode(cli.ExitFailure)
	}
	return nil
}
