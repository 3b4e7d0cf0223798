package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/config"
	"duegate/internal/usecases"
)

// checkSpend reads last month too, or it would find no runner on the first.
func (e *exam) checkSpend(ctx context.Context, service *usecases.Set) error {
	report, err := service.Books().Report(ctx, books.Query{})
	if err != nil {
		return err
	}
	e.checkBudgetsAreHeard(report.Pools)
	workflows := report.Workflows
	if slices.ContainsFunc(report.Months, func(m books.MonthSpend) bool { return m.Month == report.Month-1 && m.UnpricedMinutes > 0 }) {
		earlier, err := service.Books().Report(ctx, books.Query{Month: report.Month - 1})
		if err != nil {
			return err
		}
		workflows = append(workflows, earlier.Workflows...)
	}
	if unpriced := e.unpriced(workflows); len(unpriced) > 0 {
		e.warn("prices-missing", "These runners have no price, so their cost is unknown and a budget can only guess it.",
			"Add a label of each to DUEGATE_PRICES, as in gpu-*=0.052, or to Terraform's prices. If you have, give doctor that variable too.", unpriced...)
	} else if len(report.Months) > 0 {
		e.ok("prices", "Every runner that was used this month or last has a price.")
	}
	return nil
}

// unpriced leaves out the runners that have been given a price since they ran.
func (e *exam) unpriced(workflows []books.WorkflowSpend) (lines []string) {
	users := map[string][]string{}
	for _, w := range workflows {
		for _, labels := range w.UnpricedLabels {
			if _, known := e.settings.Prices.Minute(strings.Split(labels, ","), false); !known {
				users[labels] = append(users[labels], w.Repository+" "+w.Workflow)
			}
		}
	}
	for _, labels := range slices.Sorted(maps.Keys(users)) {
		names := slices.Compact(slices.Sorted(slices.Values(users[labels])))
		line := fmt.Sprintf("[%s], in %s", labels, names[0])
		if len(names) > 1 {
			line += " and " + count(len(names)-1, "other workflow")
		}
		lines = append(lines, line)
	}
	return lines
}

func (e *exam) checkBudgetsAreHeard(pools []money.PoolUse) {
	onlyIssues := len(e.destinations) > 0 && !slices.ContainsFunc(e.destinations, func(d config.Destination) bool { return d.Kind != config.Issue })
	if onlyIssues && slices.ContainsFunc(pools, func(pool money.PoolUse) bool { return pool.Budget > 0 }) {
		e.warn("notices-budgets", "Nobody will hear that a budget runs low, since a pool has no repository to open an issue in.",
			"Add a slack or webhook destination to DUEGATE_NOTIFY.")
	}
}

// checkPoolOf finds a misspelt or shadowed entry, whose repositories would escape their budget.
func (e *exam) checkPoolOf(seen census) {
	var unused []string
	for _, entry := range e.settings.PoolOf {
		if !seen.assigned[entry.String()] {
			unused = append(unused, entry.String())
		}
	}
	switch {
	case len(e.settings.PoolOf) == 0 || seen.clocks == 0:
	case len(unused) > 0:
		e.warn("pools-unmatched", "These entries of DUEGATE_POOL_OF decide the pool of no clock.",
			"Compare each with the repositories in `duegate status`, and with the entries before it, since the first match decides.", unused...)
	default:
		e.ok("pools", "Every entry of DUEGATE_POOL_OF decides the pool of some clock.")
	}
}
