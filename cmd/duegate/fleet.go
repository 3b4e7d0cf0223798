package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"duegate/internal/app"
	"duegate/internal/cli/dashboard"
	"duegate/internal/config"
	"duegate/internal/gate"
	"duegate/internal/request"
	"duegate/internal/store"
	"duegate/internal/store/sqlite"
)

// fleetStore is the service's store, opened by an operator's command.
type fleetStore struct {
	*gate.Service
	settings config.Settings
	// place names the table or the file, so that nobody steers the wrong fleet unawares.
	place string
	close func()
}

// openFleet never creates a store: an empty one would look like a healthy fleet, and take a pause that holds nothing.
func openFleet(ctx context.Context, p *process) (*fleetStore, error) {
	settings, err := config.Load(p.getenv, config.Operator)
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
	fleet.Service = &gate.Service{Store: db, Pools: settings.Pools, Now: p.now, Sleep: p.sleep}
	return fleet, nil
}

// optionalFlag parses a flag, or returns absent if it was not given. A blank one is parsed like any other, so that an
// unset shell variable cannot widen a command to the whole fleet.
func optionalFlag(name string, text *string, parse func(string) (string, error), absent string) (string, error) {
	if text == nil {
		return absent, nil
	}
	value, err := parse(*text)
	if err != nil {
		return "", usageError{fmt.Errorf("%s: %w", name, err)}
	}
	return value, nil
}

func repositoryFlag(text *string, absent string) (string, error) {
	return optionalFlag("--repo", text, request.ParseRepository, absent)
}

func (f *fleetStore) warnUnknown(p *process, repository string) {
	fmt.Fprintf(p.stderr, "duegate: warning: no clock in %s belongs to %s: check its spelling\n", f.place, repository)
}

// reportFaults names the records that could not be opened, and fails the command if there are any.
func reportFaults(p *process, faults []dashboard.Fault) error {
	for _, fault := range faults {
		fmt.Fprintf(p.stderr, "duegate: cannot open %s: %s\n", dashboard.Plain(fault.Record), dashboard.Plain(fault.Error))
	}
	if len(faults) > 0 {
		return exitCode(exitFailure)
	}
	return nil
}
