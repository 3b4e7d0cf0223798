//go:build integration

package examples

import (
	"fmt"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/testkit/act"
)

const day = core.Day

var manual = sandbox.Spec{Event: "workflow_dispatch"}

func TestIntegrationWeeklyAudit(t *testing.T) {
	const file = "weekly-audit.yml"
	p := newProject(t, texts{"audit.sh": script})
	p.tick(file).did("the first tick", "audit.sh")

	p.wait(day)
	p.github.TakeCalls()
	p.tick(file).did("a day later").said("gate", "source", "cache")
	if calls := p.github.TakeCalls(); len(calls) != 0 {
		t.Errorf("a skip and its webhook called GitHub: %q", calls)
	}

	p.wait(6*day - 2*time.Hour)
	p.tick(file).did("a week later, a little early", "audit.sh")

	p.wait(2 * day)
	p.vars["AUDIT_INTERVAL"] = "2d"
	p.tick(file).did("with a shorter interval", "audit.sh")

	p.wait(time.Hour)
	p.start(file, manual).did("by hand", "audit.sh")

	p.wait(time.Hour)
	p.unpublished = true
	p.tick(file).failed("with a broken gate", "audit.sh")
}

func TestIntegrationWeeklyAuditWithoutTheService(t *testing.T) {
	const file = "weekly-audit.yml"
	p := newProject(t, texts{"audit.sh": script})
	p.withoutService(8 * day)
	p.tick(file).did("eight days ago", "audit.sh")
	p.wait(8*day - time.Hour)
	p.start(file, manual).did("by hand, which puts nothing off", "audit.sh")
	p.wait(time.Hour)
	p.tick(file).did("today", "audit.sh").said("gate", "code", "due")
	p.tick(file).did("the second tick").said("gate", "code", "not_due")

	p.vars["DUEGATE_URL"] = p.rig.URL
	p.tick(file).did("the first tick with the service").said("gate", "code", "not_due")
}

func TestIntegrationNightlyBuild(t *testing.T) {
	const file = "nightly-build.yml"
	p := newProject(t, texts{"build.sh": script})
	first := p.git.Head(t)
	p.tick(file).did("the first night", "build.sh")
	p.wait(day)
	p.tick(file).did("with no new commit").said("gate", "code", "idle")

	p.wait(day)
	second := p.git.Commit(t, nil)
	p.failOn = "build.sh"
	p.tick(file).failed("after a commit", "build.sh --since "+first)
	p.wait(day)
	p.failOn = ""
	p.tick(file).did("after a failure", "build.sh --since "+first)

	p.wait(29 * day)
	p.tick(file).did("29 quiet days later")
	p.wait(day)
	p.tick(file).did("30 quiet days later", "build.sh --since "+second)

	p.wait(day)
	p.git.Git(t, "commit", "--quiet", "--amend", "--allow-empty", "--message", "Rewrite history")
	p.tick(file).did("after a force push", "build.sh")
}

func TestIntegrationMonorepoMatrix(t *testing.T) {
	const file = "monorepo-matrix.yml"
	files := texts{"audit.sh": script}
	var audits []string
	for i := range 40 {
		files[fmt.Sprintf("services/s%02d/README", i)] = ""
		audits = append(audits, fmt.Sprintf("audit.sh services/s%02d", i))
	}
	p := newProject(t, files)
	p.rig.Clock.Set(time.Now().Add(-2 * day)) // The action reads the real time.

	p.failOn = "s00"
	p.tick(file).failed("the first night, with one leg failing", audits[:5]...)
	p.failOn = ""
	p.wait(day)
	p.tick(file).did("the second night", audits[5:10]...)

	p.wait(day)
	p.vars = nil
	p.tick(file).warned("the third run, without the service", "no url", audits[20:25]...)
}

func TestIntegrationMonorepoMatrixWithNothingDue(t *testing.T) {
	const file = "monorepo-matrix.yml"
	p := newProject(t, texts{"audit.sh": script, "services/api/README": ""})
	p.tick(file).did("the first night", "audit.sh services/api")
	p.wait(day)
	p.tick(file).did("the second night").said("gate", "selected", "[]")
}

func TestIntegrationPullRequestSweeper(t *testing.T) {
	const file = "pull-request-sweeper.yml"
	p := newProject(t, texts{"sweep.sh": script})
	open := func(pulls string) { p.programs["gh"] = act.Script(t, "echo '"+pulls+"'") }
	heads := func(first, second string) {
		open(fmt.Sprintf(`[{"number": 1, "headRefOid": %q}, {"number": 2, "headRefOid": %q}]`, first, second))
	}
	both := []string{"sweep.sh 1", "sweep.sh 2"}

	heads("a", "b")
	p.failOn = "sweep.sh 1"
	p.tick(file).failed("when the first visit fails", both...)
	p.failOn = ""
	p.wait(time.Hour)
	p.tick(file).did("an hour later", both...)

	p.wait(day)
	heads("a", "b2")
	p.tick(file).did("a day later", both...)
	p.wait(time.Hour)
	p.tick(file).did("with 1 idle for a day", "sweep.sh 2")
	p.wait(5 * time.Hour)
	p.tick(file).did("six hours after its last visit", both...)

	p.wait(7 * day)
	p.tick(file).did("a week later", both...)
	p.wait(7 * time.Hour)
	p.tick(file).did("with both idle for a week")
	p.wait(time.Hour)
	heads("a2", "b2")
	p.tick(file).did("after a push to 1", "sweep.sh 1")

	p.wait(time.Hour)
	open("[]")
	p.tick(file).did("with none open")
	p.programs["gh"] = act.Script(t, "exit 1")
	p.tick(file).failed("when they cannot be listed")
}

var tag = sandbox.Spec{Event: "push", Branch: "v1.0.0", Tag: true}

func TestIntegrationRelease(t *testing.T) {
	const suite, release = "nightly-suite.yml", "release.yml"
	p := newProject(t, texts{"suite.sh": script, "publish.sh": script})
	p.start(release, tag).failed("before any suite").said("verify", "verdict", "refuse")

	p.failOn = "suite.sh"
	p.tick(suite).failed("the first night", "suite.sh")
	p.wait(time.Hour)
	p.tick(suite).failed("a tick that skips, and repeats that")
	p.start(release, tag).failed("after a failed suite and a skip").said("verify", "verdict", "refuse")

	p.failOn = ""
	p.wait(day)
	p.tick(suite).did("the night after a failure", "suite.sh")
	p.wait(day)
	p.tick(suite).did("the night after a success")
	for range 10 {
		p.git.Commit(t, nil)
	}
	p.start(release, tag).did("ten commits after a pass", "publish.sh v1.0.0")

	p.github.Fail(sandbox.Fault{Status: 502})
	p.start(release, tag).failed("with GitHub down").said("verify", "verdict", "not_measured")
	p.github.Mend()

	p.git.Commit(t, nil)
	p.start(release, tag).failed("eleven commits after a pass")
	p.start(suite, manual).did("by hand", "suite.sh")
	p.start(release, tag).did("after a suite run by hand", "publish.sh v1.0.0")
	p.wait(8 * day)
	p.start(release, tag).failed("eight days later")
}

func TestIntegrationReleaseWithoutTheService(t *testing.T) {
	const suite, release = "nightly-suite.yml", "release.yml"
	p := newProject(t, texts{"suite.sh": script, "publish.sh": script})
	p.withoutService(time.Hour)
	p.failOn = "suite.sh"
	p.tick(suite).failed("the first night", "suite.sh")
	p.wait(time.Minute)
	p.tick(suite).failed("a tick that skips, and repeats that")
	p.start(release, tag).failed("after a failed suite and a skip").said("verify", "verdict", "refuse")

	p.failOn = ""
	p.wait(time.Minute)
	p.start(suite, manual).did("by hand", "suite.sh")
	p.git.Commit(t, nil)
	p.start(release, tag).did("a commit after a pass", "publish.sh v1.0.0")
}

func TestIntegrationMovingFromTheOldGate(t *testing.T) {
	const peek, switched = "migrate-1-peek.yml", "migrate-2-switch.yml"
	groom := sandbox.Spec{File: "groom.yml"}
	p := newProject(t, texts{"find.sh": script})
	// The old gate's last argument is the file for its answer.
	oldGateSays := func(run bool) {
		p.programs["python3"] = act.Script(t, fmt.Sprintf(`echo '{"should_run": %v}' >"${!#}"`, run))
	}

	oldGateSays(true)
	p.start(peek, groom).did("when both say run", "find.sh")
	p.wait(day)
	p.start(peek, groom).warned("when only the old gate says run", "Not due until", "find.sh")
	p.wait(day)
	oldGateSays(false)
	p.start(peek, groom).did("when both say skip")

	clocks, err := p.rig.Status(p.github.Start(sandbox.Spec{File: "other.yml"}))
	if err != nil || len(clocks) != 0 {
		t.Fatalf("peeking stored %+v (%v)", clocks, err)
	}

	p.wait(day)
	p.start(switched, groom).did("two days after the old gate's last run").said("gate", "days_since", "2")
	p.wait(5 * day)
	p.start(switched, groom).did("a week after it", "find.sh")
}
