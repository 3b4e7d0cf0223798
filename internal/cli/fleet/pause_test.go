package fleet

import (
	"testing"
	"time"

	"duegate/core"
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
	stdout, _ := f.cli(0, "pause", "--repo=acme/api", "--for=2h", "--reason=quota\x1b[2J")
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
