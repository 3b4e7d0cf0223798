package fleet

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

func (f *fleetFixture) expectPaused(repository string, want bool) {
	f.t.Helper()
	run, decision := f.ask(repository, "audit.yml", rig.Fields{"job": "audit", "step": "Audit"})
	run.Finish(sandbox.Job("audit", "skipped"))
	if (decision.Code == core.Paused) != want {
		f.t.Errorf("%s was told %s", repository, decision.Code)
	}
}

func TestAPauseHoldsUntilItEnds(t *testing.T) {
	f := fleetStart(t)
	f.cli(0, "pause", "--repo=acme/api", "--for=1d", "--reason=first")
	_, stderr := f.cli(cli.ExitFailure, "pause", "--repo=acme/api", "--for=2h", "--reason=x")
	f.has(stderr, "cut a longer pause short by 22 hours", "first", "--yes")
	stdout, _ := f.cli(0, "pause", "--repo=acme/api", "--for=2h", "--reason=quota\x1b[2J", "--yes")
	f.has(stdout, `acme/api is paused until 2026-03-02 05:17 UTC (in 2h): quota\x1b[2J`, "replaces its earlier pause", f.env["DUEGATE_DB"])
	f.Clock.Advance(2*time.Hour - time.Second)
	f.expectPaused("acme/api", true)
	f.expectPaused("acme/web", false)
	f.Clock.Advance(time.Second)
	f.expectPaused("acme/api", false)
}

func TestResumeSaysWhatIsStillPaused(t *testing.T) {
	f := fleetStart(t)
	f.cli(0, "pause", "--for=3h", "--reason=incident")
	f.cli(0, "pause", "--repo=acme/web", "--for=1d", "--reason=migration")
	stdout, _ := f.cli(0, "pause", "--repo=acme/api", "--for=1h", "--reason=drill")
	f.has(stdout, "holds it for longer", "incident")

	stdout, _ = f.cli(0, "resume", "--repo=acme/api")
	f.has(stdout, "Ended the pause of acme/api", "still covers it", "incident")
	f.expectPaused("acme/api", true)

	stdout, _ = f.cli(0, "resume")
	f.has(stdout, "Ended the pause of the whole fleet", "acme/web is paused", "migration")
	f.expectPaused("acme/api", false)
	f.expectPaused("acme/web", true)

	stdout, _ = f.cli(0, "resume")
	f.has(stdout, "There is no pause of the whole fleet", "acme/web is paused")
}

func TestAPatternOrAPoolIsPausedAndResumedAsOne(t *testing.T) {
	f := fleetStart(t)
	f.ran("acme/ml-a", "success")
	stdout, _ := f.cli(0, "pause", "--repo=ACME/ml-*", "--for=1d", "--reason=drill")
	f.has(stdout, "ACME/ml-* is paused", "paused  acme/ml-a")
	f.expectPaused("acme/ml-new", true)
	f.expectPaused("acme/web", false)
	stdout, _ = f.cli(0, "resume", "--repo=acme/ml-a")
	f.has(stdout, "There is no pause of acme/ml-a", "`duegate resume --repo='ACME/ml-*'` ends that one")
	f.cli(0, "resume", "--repo=acme/ML-*")
	f.expectPaused("acme/ml-new", false)

	stdout, _ = f.cli(0, "pause", "--pool=llm", "--for=1d", "--reason=the vendor is down")
	f.has(stdout, "The pool llm is paused", "paused  acme/ml-a")
	f.expectPaused("acme/docs", false)
	if _, d := f.ask("acme/shop", "audit.yml", rig.Fields{"job": "audit", "pool": "llm"}); d.Code != core.Paused {
		t.Errorf("a job of the pool was told %s", d.Code)
	}
	stdout, _ = f.cli(0, "status", "--repo=acme/docs")
	if strings.Contains(stdout, "paused") {
		t.Errorf("the pool's pause is shown over a repository that does not use it:\n%s", stdout)
	}
	f.cli(0, "resume", "--pool=llm")
	f.expectClocks([]string{"--health=paused"})
	_, stderr := f.cli(0, "pause", "--pool=lln", "--for=1d", "--reason=x")
	f.has(stderr, "draws on the pool lln")
}

func TestTheLogHasEachControlNewestFirst(t *testing.T) {
	f := fleetStart(t)
	f.env["USER"] = "olga"
	f.ran("acme/api", "success")
	f.ran("acme/web", "success")
	for _, line := range []string{
		"pause --for=1h --reason=incident", "resume --reason=over", "resume", "due --repo=acme/api",
		"override --repo=acme/api --interval=30d --reason=lean", "override --repo=acme/* --clear", "forget --repo=acme/web --yes",
	} {
		f.cli(0, strings.Fields(line)...)
	}
	stdout, _ := f.cli(0, "log")
	want := `forgot job audit in audit.yml of acme/web.
ended the override of audit.yml of acme/api.
That ended an interval of 30 days by olga: lean.
set the interval of audit.yml of acme/api to 30 days: lean.
made job audit in audit.yml of acme/api due.
resumed the whole fleet: over.
That ended a pause by olga until 2026-03-02 04:17 UTC: incident.
paused the whole fleet until 2026-03-02 04:17 UTC: incident.
`
	if got := regexp.MustCompile(`(?m)^2026.*?olga@\S+ |^ +|@\S*[^\s:]`).ReplaceAllString(stdout, ""); got != want {
		t.Errorf("got\n%s\nwant\n%s", stdout, want)
	}
	stdout, stderr := f.cli(0, "log", "--repo=acme/web", "--limit=2", "--json")
	f.has(stdout+stderr, `"action":"forget","repository":"acme/web"`, `"action":"resume"`, `"more":true`, "older entries")
	stdout, _ = f.cli(0, "why", "--repo=acme/api")
	f.has(stdout, "paused the whole fleet", "made job audit in audit.yml of acme/api due")

	f.Clock.Advance(401 * core.Day)
	stdout, _ = f.cli(0, "log", "--json")
	f.has(stdout, `"entries":[]`)
}
