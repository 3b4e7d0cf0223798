package fleet

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"duegate/internal/app"
	"duegate/internal/cli"
	"duegate/internal/cli/dashboard"
	"duegate/internal/config"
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
	fleet := &fleetStore{settings: settings, place: "the table " + settings.Table, close: func() {}}
	db, err := app.OpenStore(ctx, settings, func(path string) (store.Store, error) {
		if fleet.place, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		embedded, err := sqlite.OpenExisting(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the store %s does not exist: name the file that duegate serve uses, or set DUEGATE_TABLE", fleet.place)
		}
		fleet.close = func() { _ = embedded.Close() }
		return embedded, err
	})
	if err != nil {
		return nil, err
	}
	fleet.Set = &usecases.Set{DB: records.DB{Store: db, Pools: settings.Pools, Now: p.Now, Sleep: p.Sleep}}
	return fleet, nil
}

func (f *fleetStore) warnUnknown(p *cli.Process, repository string) {
	fmt.Fprintf(p.Stderr, "duegate: warning: no clock in %s belongs to %s: check its spelling\n", f.place, repository)
}

// warnOfFaults names the records that could not be opened. Each may hold clocks that the command was meant for.
func warnOfFaults(p *cli.Process, faults []dashboard.Fault) {
	for _, fault := range faults {
		fmt.Fprintf(p.Stderr, "duegate: cannot open %s: %s\n", cli.Plain(fault.Record), cli.Plain(fault.Error))
	}
	if len(faults) > 0 {
		fmt.Fprintln(p.Stderr, "duegate: `duegate forget --damaged` removes the records that are damaged")
	}
}

// reportFaults is warnOfFaults, and fails the command if there are any.
func reportFaults(p *cli.Process, faults []dashboard.Fault) error {
	if warnOfFaults(p, faults); len(faults) > 0 {
		return cli.ExitCode(cli.ExitFailure)
	}
	return nil
}
