package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"duegate/core"
	"duegate/internal/logbook"
	"duegate/internal/records"
	"duegate/internal/store"
	"duegate/internal/store/dynamo"
	"duegate/internal/usecases"
)

// census is what one pass over the store has seen.
type census struct {
	workflows, clocks int
	unhealthy         map[core.Health][]string
	unreadable        []string
	asked             map[Expected]bool
	// assigned has the entries of DUEGATE_POOL_OF that decide some clock's pool.
	assigned map[string]bool
}

func (e *exam) checkStore(ctx context.Context) {
	name := cmp.Or(e.settings.Table, e.settings.DB)
	unreadable := func(err error) {
		remedy := "Check DUEGATE_DB. serve creates the file when it starts."
		if e.settings.Table != "" {
			remedy = "Check --table and AWS_REGION, and that your AWS credentials allow dynamodb:GetItem and dynamodb:Scan."
		}
		e.fault("store-unreadable", fmt.Sprintf("The store cannot be read: %v.", err), remedy)
	}
	db, err := e.OpenStore(ctx, e.settings)
	if errors.Is(err, ErrNoStore) {
		e.skip("store", "The store was not checked.", "Pass --table, or set DUEGATE_DB to serve's file.")
		return
	} else if err != nil {
		unreadable(err)
		return
	}
	if closer, ok := db.(io.Closer); ok {
		defer closer.Close()
	}
	service := &usecases.Set{DB: records.DB{Store: db, Pools: e.settings.Pools, Prices: e.settings.Prices, Operator: true, Now: e.Now}}
	pauses, err := service.Pauses(ctx)
	if err != nil {
		unreadable(err)
		return
	}
	seen, err := e.takeCensus(ctx, service)
	if err != nil {
		unreadable(err)
		return
	}
	if e.asked = seen.asked; seen.clocks == 0 {
		e.unmatched = nil // A new fleet says nothing about a pattern.
	}
	e.ok("store", fmt.Sprintf("%s holds %s of %s.", name, count(seen.clocks, "clock"), count(seen.workflows, "workflow")))
	e.checkWrite(ctx, db)
	if len(seen.unreadable) > 0 {
		e.fault("store-records", "These records cannot be opened, so their gates are answered from history alone.",
			"For a newer format, upgrade duegate. Remove a damaged record with `duegate forget --damaged`, and the next ask rebuilds it.", seen.unreadable...)
	}
	e.judgeHealth(seen.unhealthy)
	e.checkPoolOf(seen)
	var held []string
	for _, pause := range pauses.Sorted() {
		held = append(held, fmt.Sprintf("%s, until %s: %s", logbook.PlaceName(pause), core.Moment(pause.Until), pause.Reason))
	}
	if len(held) > 0 {
		e.warn("paused", "A pause holds jobs back.", "`duegate resume` ends it sooner.", held...)
	}
	if err := e.checkSpend(ctx, service); err != nil {
		e.warn("prices-unchecked", fmt.Sprintf("The books cannot be read: %v.", err), "On DynamoDB, your AWS credentials must allow dynamodb:Query.")
	}
}

func (e *exam) checkWrite(ctx context.Context, db store.Store) {
	switch err := store.Probe(ctx, db, e.Now()); {
	case err == nil:
		e.ok("store-write", "The store takes a write.")
	case errors.Is(err, store.ErrHalfImported):
		e.fault("store-half-imported", "An import into the store has not finished, so clocks, pauses and budgets may be missing.", "Run the same `duegate import` again.")
	case errors.Is(err, dynamo.ErrDenied):
		e.skip("store-write", "Your AWS credentials may not write to the table, so no write was tried.",
			"Pass --url, and the service tries one itself. Or allow dynamodb:PutItem and dynamodb:DeleteItem.")
	default:
		e.fault("store-unwritable", fmt.Sprintf("The store cannot be written: %v.", err),
			"Check for a full disk, the file's owner, and a program that holds its lock. Until then no grant is stored, and no start or notice is sent.")
	}
}

func (e *exam) takeCensus(ctx context.Context, service *usecases.Set) (census, error) {
	seen := census{unhealthy: map[core.Health][]string{}, asked: map[Expected]bool{}, assigned: map[string]bool{}}
	expected := map[Expected]bool{}
	for _, gate := range e.Expected {
		expected[gate.key()] = true
	}
	for report, err := range service.Fleet().Survey(ctx) {
		if err != nil {
			return seen, err
		}
		if report.Fault != nil {
			seen.unreadable = append(seen.unreadable, fmt.Sprintf("%v: %v", report.Key, report.Fault))
		} else if len(report.Clocks) > 0 {
			seen.workflows++
		}
		for _, clock := range report.Clocks {
			seen.clocks++
			e.matchDestinations(clock.Repository)
			e.noteStart(clock)
			if entry, found := e.settings.PoolOf.For(clock.Repository); found {
				seen.assigned[entry.String()] = true
			}
			place := Expected{clock.Repository, clock.Workflow, clock.Scope}
			if expected[place.key()] {
				seen.asked[place.key()] = true
			}
			if clock.Health.Unhealthy() && clock.Hint != nil {
				seen.unhealthy[clock.Health] = append(seen.unhealthy[clock.Health], fmt.Sprintf("%v: %s", place, *clock.Hint))
			}
			if w := e.Wiring; w != nil && strings.EqualFold(w.Repository, clock.Repository) && w.Workflow == clock.Workflow {
				e.wired = append(e.wired, clock)
			}
		}
	}
	return seen, nil
}

// judgeHealth takes a failing job for its owners' trouble: its gate works.
func (e *exam) judgeHealth(unhealthy map[core.Health][]string) {
	for _, health := range core.Healths() {
		clocks, level := unhealthy[health], Fault
		if health == core.HealthFailing {
			level = Warning
		}
		if slices.Sort(clocks); len(clocks) > 0 {
			e.add(level, "clocks-"+string(health), fmt.Sprintf("The store shows %s.", count(len(clocks), string(health)+" clock")),
				"Follow each one's hint. `duegate status` shows more.", clocks)
		}
	}
}
