package fleet

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"duegate/core/money"
	"duegate/internal/cli"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

// spentFleet has two workflows that ran for ten minutes: one with a cost, and one on a runner that has no price.
func spentFleet(t *testing.T) *fleetFixture {
	f := fleetStart(t)
	f.env["DUEGATE_POOLS"] = "models=$300/month"
	for _, w := range []struct{ repository, file, label, cost string }{{"acme/shop", "audit.yml", "ubuntu-latest", "1234.5"}, {"-acme/gpu", "=SUM(1,2).yml", "big-gpu", ""}} {
		run, _ := f.ask(w.repository, w.file, rig.Fields{"job": "audit", "step": "Audit", "cost": w.cost})
		job := sandbox.Job("audit", "success", sandbox.Step("Audit", "success"))
		job.Labels = []string{w.label}
		if err := f.Deliver(run.Finish(job).Lasted(10 * time.Minute)); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

func TestTheReportShowsAnUnknownPriceAsUnknown(t *testing.T) {
	table, _ := spentFleet(t).cli(0, "report")
	t.Log("\n" + table)
	for _, want := range []string{
		"$1,234.56 $0.06 $1,234.50 -$0.002 $0.00 1 0 1 0 10 acme/shop audit.yml unknown unknown $0.00 unknown unknown 1 0 1 0 10 -acme/gpu",
		"$1,234.56+? $0.06+?", "or else one run every day", "[big-gpu]", "models has $300.00 of $300.00 left",
	} {
		if !strings.Contains(strings.Join(strings.Fields(table), " "), want) {
			t.Errorf("it lacks %q", want)
		}
	}
}

func TestTheReportKeepsNamesTextInASpreadsheet(t *testing.T) {
	out, _ := spentFleet(t).cli(0, "report", "--csv")
	rows, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	if err != nil || len(rows) != 3 || strings.Join(rows[2][1:], " ") != "'-acme/gpu '=SUM(1,2).yml 1 0 1 0 10 10 0 0 0 -0.002 1 0 0 " {
		t.Errorf("%v:\n%s", err, out)
	}
}

func TestTheReportFollowsARenameAndNamesADamagedBook(t *testing.T) {
	f := spentFleet(t)
	f.repos["acme/shop"].Rename("acme/store")
	f.ask("acme/shop", "other.yml", nil)
	f.store(fmt.Sprint("books/", f.repos["acme/shop"].ID), "2020-01/audit.yml", money.BookFormat)
	out, stderr := f.cli(cli.ExitFailure, "report", "--json", "--repo", "ACME/st*")
	var report struct {
		Workflows, Unreadable []any
		Totals                money.Figures
	}
	if err := json.Unmarshal([]byte(out), &report); err != nil || len(report.Workflows) != 2 || report.Totals.Dollars != 1_234_560_000 || len(report.Unreadable) != 1 {
		t.Errorf("%v:\n%s%s", err, out, stderr)
	}
	f.cli(0, "forget", "--damaged", "--yes")
	if _, stderr := f.cli(0, "report", "--repo", "acme/shop"); !strings.Contains(stderr, "check its spelling") {
		t.Errorf("the old name gave %q", stderr)
	}
}

func TestTheReportNamesABadFlag(t *testing.T) {
	f := fleetStart(t)
	for _, args := range [][]string{{"--month", "2026-13"}, {"--month", ""}, {"--repo", " "}, {"--baseline", "0"}, {"--baseline", "often"}, {"--csv", "--json"}, {"--by", "team"}} {
		if _, stderr := f.cli(cli.ExitUsage, append([]string{"report"}, args...)...); !strings.Contains(stderr, args[0]) {
			t.Errorf("%q gave %q", args, stderr)
		}
	}
}
