package fleet

import (
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

// strainedFleet has had two days of three daily jobs: one that spent $60 of $100, one that waits for $70, and one whose gate matches nothing.
func strainedFleet(t *testing.T) *fleetFixture {
	f := fleetStart(t)
	f.Handler.Service.Pools = map[string]money.Pool{"llm": {Budget: 100 * money.Dollar, Window: 30 * core.Day, Monthly: true}}
	for range 2 {
		for _, w := range []struct{ repository, job, pool, cost, interval string }{
			{"acme/first", "audit", "llm", "60", "7d"}, {"acme/late", "audit", "llm", "70", "1d"}, {"acme/typo", "audti", "", "", "1d"},
		} {
			run, d := f.ask(w.repository, "audit.yml", rig.Fields{"job": w.job, "pool": w.pool, "cost": w.cost, "interval": w.interval})
			job := sandbox.Job("audit", map[bool]string{true: "success", false: "skipped"}[d.ShouldRun])
			if err := f.Deliver(run.Finish(job).Lasted(10 * time.Minute)); err != nil {
				t.Fatal(err)
			}
		}
		f.Clock.Advance(core.Day)
	}
	return f
}

func (f *fleetFixture) expectAll(command string, wanted ...string) {
	f.t.Helper()
	out, _ := f.cli(0, strings.Fields(command)...)
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(out), " "), want) {
			f.t.Errorf("%s lacks %q:\n%s", command, want, out)
		}
	}
}

func TestTheReportShowsWhatWasWithheldAndWhatIsUnknown(t *testing.T) {
	f := strainedFleet(t)
	f.expectAll("report", "-$0.004 $140.00 0 0 2 2 0 acme/late", "unknown unknown unknown unknown unknown 0 0 2 0 0 acme/typo",
		"The cost of 2 granted runs is unknown", "1 job waits for $70.00.")
	f.expectAll("report --csv", "baseline_days,withheld_dollars,unseen_runs,pool", ",1,140,0,llm", ",unknown,unknown,unknown,-0.004,1,unknown,2,")
	f.expectAll("report --json --repo=acme/typo", `"unseen_runs":2`, `"spend_unknown":true`)
}

func TestTheReportByPool(t *testing.T) {
	f := strainedFleet(t)
	f.expectAll("report --by=pool", "MINUTES POOL $60.06 $0.06 $60.00", "$140.00 1 0 4 3 10 llm", "0 0 2 0 0 (no pool)")
	f.expectAll("report --by=pool --csv", "month,pool,runs,", "2026-03,llm,1,0,4,3,10,0,0.06,60,60.06,")
	f.expectAll("report --by=pool --json", `"by_pool":[{"pool":"llm","runs":1,`)
}

func TestAPastMonthsReportHasThatMonthsBudget(t *testing.T) {
	f := strainedFleet(t)
	f.Clock.Advance(31 * core.Day)
	f.Handler.Service.Pools = map[string]money.Pool{"llm": {Budget: 500 * money.Dollar, Window: 30 * core.Day, Monthly: true}}
	if err := f.Handler.Service.TendPools(t.Context()); err != nil {
		t.Fatal(err)
	}
	f.expectAll("report --month=2026-03", "The pool llm used $60.06 of $100.00 in the window that ended at 2026-04-01 00:00 UTC.")
	f.expectAll("report --month=2026-03 --json", `"limit_dollars":100,"used_dollars":60.06`)
	f.expectAll("report", "The pool llm has $500.00 of $500.00 left")
}

func TestEveryViewGivesAWaitingJobsPlaceAndNeed(t *testing.T) {
	const place = `It waits for $70.00 of the pool "llm", and was number 1 in the line.`
	f := strainedFleet(t)
	f.expectAll("status", place, "1 job waits for $70.00.")
	f.expectAll("why --repo=acme/late", place, "runs once its pool has room")
	f.expectAll("status --json", `"pool_place":1,"pool_needs_dollars":70`, `"waiting":1,"waiting_dollars":70,"refusing":true`)

	f.Clock.Advance(2 * core.Day) // It has missed two ticks, and so lost its place.
	if out, _ := f.cli(0, "status", "--json"); strings.Contains(out, `"pool_place":1`) || strings.Contains(out, "It waits for") {
		t.Errorf("a job that has stopped asking still has a place: %s", out)
	}
}
