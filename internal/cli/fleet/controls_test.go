package fleet

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/cli"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
)

var audit = rig.Fields{"job": "audit", "step": "Audit"}

// tick asks an hour later, expects a code, and ends the run with the job as it was told, or as given.
func (f *fleetFixture) tick(repository, file string, want core.Code, ending ...evidence.Job) core.Decision {
	f.t.Helper()
	f.Clock.Advance(time.Hour)
	run, decision := f.ask(repository, file, audit)
	if decision.Code != want {
		f.t.Errorf("%s of %s was told %s, not %s: %s", file, repository, decision.Code, want, decision.Reason)
	}
	if ending == nil {
		if ending = []evidence.Job{sandbox.Job("audit", "skipped")}; decision.ShouldRun {
			ending = []evidence.Job{sandbox.Job("audit", "success", sandbox.Step("Audit", "success"))}
		}
	}
	if err := f.Deliver(run.Finish(ending...)); err != nil {
		f.t.Fatal(err)
	}
	return decision
}

func TestDueHoldsUntilARunGrantedSinceHasDoneTheWork(t *testing.T) {
	f := fleetStart(t)
	f.tick("acme/api", "fuzz.yml", core.FirstRun)
	earlier, _ := f.ask("acme/api", "audit.yml", audit)
	stdout, _ := f.cli(0, "due", "--repo=acme/api", "--workflow=audit.yml")
	f.has(stdout, "audit.yml", "Made 1 clock due")

	f.tick("acme/api", "audit.yml", core.InFlight)
	if err := f.Deliver(earlier.Finish(sandbox.Job("audit", "success", sandbox.Step("Audit", "success")))); err != nil {
		t.Fatal(err)
	}
	f.tick("acme/api", "fuzz.yml", core.NotDue)
	f.tick("acme/api", "audit.yml", core.Requested, sandbox.Job("audit", "failure", sandbox.Step("Audit", "skipped")))
	f.cli(0, "pause", "--for=90m", "--reason=drill")
	f.tick("acme/api", "audit.yml", core.Paused)
	f.tick("acme/api", "audit.yml", core.Requested)
	f.tick("acme/api", "audit.yml", core.NotDue)

	f.cli(0, "due", "--repo=acme/api")
	f.tick("acme/api", "audit.yml", core.Requested)
}

func TestAnOverrideReplacesTheIntervalOfWhatMatchesNow(t *testing.T) {
	f := fleetStart(t)
	for _, repository := range []string{"acme/ml-a", "acme/web"} {
		f.tick(repository, "audit.yml", core.FirstRun)
	}
	stdout, _ := f.cli(0, "override", "--repo=ACME/ml-*", "--interval=200d", "--reason=tight quarter", "--for=150d")
	f.has(stdout, "acme/ml-a", "1 clock", "200 days")
	f.tick("acme/ml-b", "audit.yml", core.FirstRun)

	f.Clock.Advance(100 * core.Day) // Longer than a clock lives under its own interval.
	d := f.tick("acme/ml-a", "audit.yml", core.NotDue)
	if d.IntervalDays != 7 || d.EffectiveIntervalDays != 200 || d.Source != core.FromCache {
		t.Errorf("got %+v", d)
	}
	stdout, _ = f.cli(0, "status", "--json", "--repo=acme/ml-a")
	f.has(d.Reason+stdout, "days. An operator has set the interval to 200 days until", `"hint":"An operator has set`, `"effective_interval_days":200`)
	f.tick("acme/ml-b", "audit.yml", core.Due)

	f.Clock.Advance(50 * core.Day)
	f.tick("acme/ml-a", "audit.yml", core.Due)
	f.cli(0, "override", "--repo=*", "--workflow=a*", "--interval=1h", "--reason=release week")
	f.tick("acme/ml-a", "audit.yml", core.Due)
	stdout, _ = f.cli(0, "override", "--repo=acme/ml-a", "--clear")
	f.has(stdout, "Ended the override of 1 clock")
	f.tick("acme/ml-a", "audit.yml", core.NotDue)
	stdout, _ = f.cli(0, "override", "--repo=acme/ml-a", "--clear")
	f.has(stdout, "None of these")
}

func TestAnOverrideWithNoEndOutlivesItsClocksAndCanStillBeCleared(t *testing.T) {
	f := fleetStart(t)
	f.tick("acme/web", "audit.yml", core.FirstRun)
	f.cli(0, "override", "--repo=acme/web", "--interval=10d", "--reason=tight quarter")
	stored := func() (all []store.Document) {
		for doc, err := range f.db.List(t.Context(), "") {
			if err == nil && doc.Key.Name == "audit.yml" {
				all = append(all, doc)
			}
		}
		return all
	}
	f.Clock.Advance(200 * core.Day)
	f.cli(0, "sweep")
	if docs := stored(); len(docs) != 1 || !docs[0].ExpiresAt.IsZero() {
		t.Fatalf("the store may drop the override: %+v", docs)
	}
	stdout, _ := f.cli(0, "override", "--repo=acme/web", "--clear")
	if f.has(stdout, "1 workflow whose clocks have expired"); len(stored()) > 0 {
		t.Error("the record is still there")
	}
}

func TestAControlThatMatchesNothingOrIsMistypedChangesNothing(t *testing.T) {
	f := fleetStart(t)
	f.tick("acme/api", "audit.yml", core.FirstRun)
	for line, code := range map[string]int{
		"due --repo=acme/apy":                                        cli.ExitFailure,
		"due --repo=acme/api --job=other":                            cli.ExitFailure,
		"due --repo=acme/api --step=":                                cli.ExitFailure,
		"due --repo=acme/api --branch=next":                          cli.ExitFailure,
		"due --repo=acme/api --job=":                                 cli.ExitUsage,
		"override --repo=other/* --interval=0 --reason=x":            cli.ExitFailure,
		"override --repo=* --workflow=fuzz* --interval=0 --reason=x": cli.ExitFailure,
		"override --repo= --interval=0 --reason=x":                   cli.ExitUsage,
		"override --repo=* --interval= --reason=x":                   cli.ExitUsage,
		"override --repo=* --interval=soon --reason=x":               cli.ExitUsage,
		"override --repo=* --interval=0":                             cli.ExitUsage,
		"override --repo=* --interval=0 --reason=x --for=0":          cli.ExitUsage,
		"override --repo=* --interval=0 --reason=x --clear":          cli.ExitUsage,
		"pause --workflow=audit.yml --for=1d --reason=x":             cli.ExitUsage,
		"pause --repo=acme/api --workflow=audit --for=1d --reason=x": cli.ExitUsage,
		"forget --damaged --repo=acme/api --yes":                     cli.ExitUsage,
		"forget --damaged --workflow=audit.yml --yes":                cli.ExitUsage,
	} {
		f.cli(code, strings.Fields(line)...)
	}
	f.tick("acme/api", "audit.yml", core.NotDue)
}

func TestAPauseOfOneWorkflowFollowsARename(t *testing.T) {
	f := fleetStart(t)
	f.tick("acme/api", "audit.yml", core.FirstRun)
	f.Clock.Advance(7 * core.Day)
	stdout, _ := f.cli(0, "pause", "--repo=acme/api", "--workflow=audit.yml", "--for=1d", "--reason=drill")
	f.has(stdout, "audit.yml of acme/api is paused")
	f.tick("acme/api", "fuzz.yml", core.FirstRun)

	f.repos["acme/core"] = f.repos["acme/api"]
	f.repos["acme/core"].Rename("acme/core")
	delete(f.repos, "acme/api")
	f.tick("acme/core", "audit.yml", core.Paused)
	f.tick("acme/api", "audit.yml", core.FirstRun)

	f.cli(0, "pause", "--repo=acme/api", "--workflow=audit.yml", "--for=1d", "--reason=its successor")
	f.tick("acme/core", "audit.yml", core.Paused)
	stdout, _ = f.cli(0, "resume", "--repo=acme/core")
	f.has(stdout, "There is no pause of acme/core", "These pauses remain", "drill")
	stdout, _ = f.cli(0, "resume", "--repo=acme/core", "--workflow=audit.yml")
	f.has(stdout, "Ended the pause of audit.yml of acme/core")
	f.tick("acme/core", "audit.yml", core.Due)
}

func TestWhyTellsLastNightsAnswerAfterTheNextAsk(t *testing.T) {
	f := fleetStart(t)
	f.tick("acme/api", "audit.yml", core.FirstRun)
	f.tick("acme/api", "audit.yml", core.NotDue)
	f.Clock.Advance(7 * core.Day)
	f.cli(0, "pause", "--for=150m", "--reason=moving\x1b[2J house")
	f.tick("acme/api", "audit.yml", core.Paused)
	f.tick("acme/api", "audit.yml", core.Paused)
	f.tick("acme/api", "audit.yml", core.Due, sandbox.Job("audit", "failure", sandbox.Step("Audit", "failure")))

	stdout, _ := f.cli(0, "why", "--repo=acme/api")
	rest := stdout
	for _, part := range []string{
		"acme/api, audit.yml, job audit, on main, is failing.", "was told to run. Running, because no earlier", "did the work, and succeeded",
		"was told to skip. Not due", "2 asks were told to skip", `moving\x1b[2J house`, "was told to run. Due", "did the work, and ended in failure",
		"Next: the first tick after 2026-03-15 20:",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, stdout)
		}
	}

	stdout, _ = f.cli(0, "why", "--repo=acme/api", "--json")
	var reply struct{ Clocks []core.Published }
	if err := json.Unmarshal([]byte(stdout), &reply); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range reply.Clocks[0].Answers {
		got = append(got, fmt.Sprint(s.Code, s.Count, s.ShouldRun, s.LastAt.Sub(s.FirstAt).Truncate(time.Hour)))
	}
	if want := "due1 true 0s; paused2 false 1h0m0s; not_due1 false 0s; first_run1 true 0s"; strings.Join(got, "; ") != want {
		t.Errorf("the answers are %q, want %q", got, want)
	}
}

func TestAClockKeepsAtLeastTenStretches(t *testing.T) {
	f := fleetStart(t)
	f.tick("acme/api", "audit.yml", core.FirstRun)
	for range 15 {
		f.tick("acme/api", "audit.yml", core.NotDue)
		f.Clock.Advance(7 * core.Day)
		f.tick("acme/api", "audit.yml", core.Due)
	}
	if stdout, _ := f.cli(0, "why", "--repo=acme/api", "--json"); strings.Count(stdout, `"first_at"`) != 12 {
		t.Errorf("it does not keep 12 stretches: %s", stdout)
	}
}

func TestForgetDamagedSparesSoundAndNewerRecords(t *testing.T) {
	f := fleetStart(t)
	f.tick("acme/api", "audit.yml", core.FirstRun)
	f.damage("repository/7", "torn.yml")
	f.store("repository/7", "newer.yml", core.Format+1)
	f.store("fleet", "pool/llm", 1)
	f.store("fleet", "pauses", 1)
	_, stderr := f.cli(cli.ExitFailure, "status")
	f.has(stderr, "torn.yml", "newer.yml", "pool/llm", "pauses", "forget --damaged")

	stdout, _ := f.cli(cli.ExitFailure, "forget", "--damaged")
	f.has(stdout, "Nothing was removed")
	stdout, stderr = f.cli(0, "forget", "--damaged", "--yes")
	f.has(stdout+stderr, "Removed 3 records", "keeping repository/7/newer.yml")
	if _, stderr = f.cli(cli.ExitFailure, "status"); strings.Count(stderr, "cannot open") != 1 {
		t.Errorf("only the newer record should be left:\n%s", stderr)
	}
	f.tick("acme/api", "audit.yml", core.NotDue)
}

func TestACapitalMIsRefusedAsAmbiguous(t *testing.T) {
	f := fleetStart(t)
	for _, command := range []string{
		"override --repo=* --reason=x --interval=6M", "override --repo=* --reason=x --interval=1d --for=6M", "pause --reason=x --for=6M", "report --baseline=6M",
	} {
		if _, stderr := f.cli(cli.ExitUsage, strings.Fields(command)...); !strings.Contains(stderr, `"6M" is ambiguous: write 6mo for months, or 6m for minutes`) {
			t.Errorf("%s says %s", command, stderr)
		}
	}
}
