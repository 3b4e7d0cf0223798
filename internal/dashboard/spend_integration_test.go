//go:build integration

package dashboard

import (
	"fmt"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/fleet"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

// spendingFleet has three workflows tick daily from 30 March to 4 April. Each run takes 100 minutes, and each tick $0.002.
func spendingFleet(t *testing.T, selector fleet.Selector) Page {
	r, err := rig.Start(rig.Options{Start: time.Date(2026, time.March, 30, 3, 0, 0, 0, time.UTC), Settings: map[string]string{"DUEGATE_POOLS": "llm=$25/month"}})
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(err)
	defer r.Close()
	workflows := []struct {
		repo   *sandbox.Repo
		runner string
		fields rig.Fields
	}{
		{r.GitHub.AddRepo("acme/model"), "ubuntu-latest", rig.Fields{"job": "audit", "interval": "2d", "cost": 10, "pool": "llm"}},
		{r.GitHub.AddRepo("acme/daily"), "macos-15", rig.Fields{"job": "audit", "interval": "0"}},
		{r.GitHub.AddRepo("acme/own"), markup, rig.Fields{"job": "audit", "interval": "2d"}},
	}
	for range 6 {
		for _, w := range workflows {
			run, job := w.repo.Start(sandbox.Spec{File: "audit.yml"}), sandbox.Job("audit", "skipped")
			decision, err := r.Decide(run, w.fields)
			if check(err); decision.ShouldRun {
				job = sandbox.Job("audit", "success")
				job.Labels = []string{w.runner}
			}
			check(r.Deliver(run.Finish(job).Lasted(100 * time.Minute)))
		}
		r.Clock.Advance(core.Day)
	}
	selector.Spend = &fleet.Period{}
	return Page{Fleet: snapshot(t, r, selector), APIURL: "https://api.github.example"}
}

func TestIntegrationTheSpendIsRead(t *testing.T) {
	tab := Open(t, spendingFleet(t, fleet.Selector{}), 0)
	tab.ExpectSeen("#spend h2, .totals p", "Estimated spend in April 2026, so far",
		"$46.00+? spent $26.00+? on runners, $20.00 outside", "$21.18+? saved against each workflow’s baseline, by default a run a day")
	tab.ExpectSeen("li.cost",
		"acme/daily audit.yml 4 runs, 0 skips spent $24.80 saved -$0.01",
		"acme/model audit.yml 2 runs, 2 skips spent $21.20 saved $21.19",
		"acme/own audit.yml 2 runs, 2 skips spent unknown saved unknown")
	tab.ExpectSeen("#unpriced", "+? is the unknown cost of 200 minutes on ["+markup+"]: set a price in DUEGATE_PRICES.")
	tab.ExpectSeen(".pool", "llm Low: $3.80 left, $21.20 used of $25.00 per month · refills in 26d")
	tab.Expect(`[...document.querySelectorAll(".chart [role=img]")].map(e => e.ariaLabel).join("; ")`,
		"April 2026 so far: spent $46.00+?, saved $21.18+?; March 2026: spent $23.00+?, saved $10.59+?")
	tab.Expect(`(([april, march]) => [april.height / march.height, april.x > march.x])
		([...document.querySelectorAll("rect.paid")].map(e => e.getBoundingClientRect())).map(v => Math.round(v))`, "2,1")

	Open(t, spendingFleet(t, fleet.Selector{Repository: "ACME/model"}), 0).ExpectSeen(".totals b, .cost b, #unpriced", "$21.20", "$21.19", "acme/model")
}

func TestIntegrationAYearOfLargeSumsFitsAPhone(t *testing.T) {
	page, figures := largeFleet(2), money.Figures{Dollars: 98_765 * money.Dollar, SavedDollars: -12_345 * money.Dollar, UnpricedMinutes: 1}
	page.Spend = books.Report{Month: money.MonthOf(now), Totals: figures}
	for n := range 12 {
		page.Spend.Months = append(page.Spend.Months, books.MonthSpend{Month: page.Spend.Month - money.Month(11-n), Figures: figures})
		page.Spend.Workflows = append(page.Spend.Workflows, books.WorkflowSpend{Repository: fmt.Sprint("acme/", n), Workflow: markup, Figures: figures, BaselineDays: 7})
	}
	tab := Open(t, page, 0)
	tab.ExpectSeen("#spend :is(summary, li:first-child small)", "0 runs, 0 skips; against a run every 7d", "9 more workflows")
	tab.Resize(360)
	tab.ExpectSeen("#spend :is(summary, li b)", "By workflow")
	tab.Press("#spend summary")
	tab.ExpectSeen("#spend li:first-child b", "acme/0", "acme/3")
	tab.Expect(`[document.documentElement, ...document.querySelectorAll(".chart span, .cost > span")].filter(e => e.scrollWidth > e.clientWidth).length`, "0")
	tab.Expect(`document.querySelector(".chart > div").getBoundingClientRect().right <= innerWidth`, "true")
	tab.Expect(`document.querySelectorAll("#spend img").length`, "0")
}
