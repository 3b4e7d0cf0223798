//go:build integration

package dashboard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"duegate/core"
	"duegate/internal/cli/demo"
	"duegate/internal/dashboard"
)

// The demo's fleet has been played through the real service, so these hold the rules and the page together.
func TestIntegrationAnUntidyFleetIsToldTruly(t *testing.T) {
	page, err := demo.Fleet(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	tab := dashboard.Open(t, page, 0)
	row := func(place string) string {
		return fmt.Sprintf(`tbody:has(.clock a[href$="%s"]) `, strings.Replace("/acme/"+place, " ", "/actions/workflows/", 1))
	}

	// Sixteen daily runs, then none for 41 days, fill the first quarter of the picture.
	stopped := row("billing audit.yml")
	tab.Expect(fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.getAttribute("d"))`, stopped+".runs :is(.ran, .waited)"), "M53 12H176,M6 12H51")
	tab.ExpectSeen(stopped+".command", "duegate forget --repo=acme/billing --workflow=audit.yml --job=audit --step=Audit --branch=main --scope=''")
	tab.Expect(`[...new Set([...document.querySelectorAll(".runs svg [class]")].flatMap(e => [...e.classList]))]
		.filter(kind => !document.querySelector(".legend ." + kind))`, "")

	legs := row("mobile devices.yml") + ":is([data-label=Ran] small, .job)"
	tab.ExpectSeen(legs, "e2e", "android | ios", "still running")
	tab.Expect(`[...document.querySelectorAll(".runs a:has(.running, .partial) title")].map(e => e.textContent.split(": ")[1]).join("\n")`,
		"still running when last seen\nstill running when last seen") // A stuck run, and a last leg. The leg run by hand does not count.

	tab.Expect(fmt.Sprintf(`document.querySelector(%q).textContent.includes('"audits"')`, row("search audit.yml")+".hint"), "true")
	for _, place := range []string{"infra drill.yml", "docs links.yml", "parser fuzz.yml", "payments soak.yml"} {
		tab.Expect(fmt.Sprintf(`(a => a.href.endsWith("/actions/runs/" + a.text.slice(4)))(document.querySelector(%q))`, row(place)+".hint a"), "true")
	}

	tab.Press("th [value=next]")
	tab.ExpectSeen("tbody:nth-of-type(-n+4) :is(.clock b, .next), .is-late",
		"acme/billing", "due 41d ago", "acme/payments", "due 11d ago", "acme/search", "due 10d ago", "acme/infra", "due 5d ago")
	tab.ExpectSeen(row("shop review.yml")+".next", "in 17h")
	tab.ExpectSeen(row("ledger replay.yml")+".next", "in 3d")

	tab.Resize(360)
	tab.ExpectSeen(row("ledger replay.yml")+".note", "Paused until 2026-04-29 15:17 UTC: The staging database is being migrated")
	starved := row("search audit.yml")
	tab.ExpectSeen(starved+":is(summary, .answers b)", `Skipped 6h ago. Due, but the pool "audits" ($35.00 a month) has $14.99 left until it refills at 2026-05-01 00:00 UTC, `+
		"and this run would reserve $20.01. It is number 1 in the line.")
	tab.Press(starved + "summary")
	tab.ExpectSeen(starved+".answers li:first-child b", "Skipped 10 times since 2026-04-18 03:53 UTC.")

	pause := core.Pause{Repository: core.Everything, Reason: "drill", Until: page.At.Add(core.Day)}
	page.Pauses, page.Clocks = []core.Pause{pause}, slices.Clone(page.Clocks)
	for i := range page.Clocks {
		page.Clocks[i].Health, page.Clocks[i].Pause = core.HealthPaused, &pause
	}
	tab = dashboard.Open(t, page, 0)
	tab.ExpectSeen("h1", "The fleet is paused. 7 clocks need attention. The pool audits is refusing 1 job")
	tab.Press(".tally.silent")
	tab.ExpectSeen(".healths, .clock b", "silent paused", "acme/billing")
	tab.Expect(`document.querySelector(".hint.silent").checkVisibility()`, "true")
}
