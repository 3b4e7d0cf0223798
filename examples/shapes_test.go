//go:build integration

package examples

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"duegate/internal/sandbox"
)

func TestIntegrationTheReadmesExample(t *testing.T) {
	file := filepath.Join(t.TempDir(), "audit.yml")
	if err := os.WriteFile(file, []byte(readmeExample(t)), 0o600); err != nil {
		t.Fatal(err)
	}
	p := newProject(t, texts{"audit.sh": script})
	p.withoutService(day)
	p.tick(file).did("with no service", "audit.sh")
	p.wait(day)
	p.tick(file).did("a day later")
	p.vars["DUEGATE_URL"] = p.rig.URL
	p.wait(6 * day)
	p.tick(file).did("a week later, with the service", "audit.sh")
}

func TestIntegrationAJobWithNeedsAndAnIf(t *testing.T) {
	const file = "needs-and-if.yml"
	p := newProject(t, texts{"build.sh": script, "benchmark.sh": script})
	p.failOn = "build.sh"
	p.tick(file).failed("when the build fails", "build.sh")
	p.failOn = ""
	p.wait(day)
	p.tick(file).did("on the next tick", "benchmark.sh", "build.sh")
	p.wait(day)
	p.tick(file).did("a day later")

	p.wait(6 * day)
	p.vars["BENCHMARKS"] = "off"
	p.tick(file).did("when its own condition says no", "build.sh")
	p.wait(time.Hour)
	p.start(file, manual).did("by hand", "benchmark.sh", "build.sh")

	delete(p.vars, "BENCHMARKS")
	p.unpublished = true
	p.tick(file).failed("with a broken gate", "benchmark.sh", "build.sh")
}

func TestIntegrationPushesAndPullRequests(t *testing.T) {
	const file = "pushes-and-pull-requests.yml"
	push, pull := sandbox.Spec{Event: "push"}, sandbox.Spec{Event: "pull_request", Branch: "topic"}
	p := newProject(t, texts{"scan.sh": script})
	p.tick(file).did("the first tick", "scan.sh")
	p.wait(3 * day)
	if pushed := p.start(file, push).did("a push within the interval", "scan.sh"); pushed.Job("gate") != nil {
		t.Error("the gate took a runner on a push")
	}

	p.wait(5 * day)
	p.tick(file).did("eight days after the tick, and five after the push")
	p.wait(time.Hour)
	p.start(file, pull).did("a pull request", "scan.sh")

	p.wait(2 * day)
	p.tick(file).did("a week after the push, whatever pull requests did", "scan.sh")
}

func TestIntegrationWorkInSeveralJobs(t *testing.T) {
	const file = "several-jobs.yml"
	all := []string{"fuzz.sh", "report.sh", "soak.sh mysql", "soak.sh postgres"}
	p := newProject(t, texts{"soak.sh": script, "fuzz.sh": script, "report.sh": script})
	p.failOn = "fuzz.sh"
	p.tick(file).failed("when one job fails", all...)
	p.wait(12 * time.Hour)
	p.tick(file).failed("on the spare cron, which repeats that")

	p.wait(12 * time.Hour)
	p.failOn = "report.sh"
	p.tick(file).failed("a day after the failure", all...)
	p.failOn = ""
	p.wait(day)
	p.tick(file).did("a day after only the report failed")
	p.wait(6 * day)
	p.tick(file).did("a week later", all...)
}

func TestIntegrationDirectoryFingerprint(t *testing.T) {
	const file = "directory-fingerprint.yml"
	p := newProject(t, texts{"fuzz.sh": script, "parser/lexer/a": "1"})
	p.tick(file).did("the first night", "fuzz.sh parser")
	p.wait(day)
	p.git.Commit(t, texts{"README": "new"})
	p.tick(file).did("after a commit elsewhere").said("gate", "code", "idle")
	p.wait(day)
	p.git.Commit(t, texts{"parser/lexer/a": "2"})
	p.tick(file).did("after a commit in the directory", "fuzz.sh parser")
	p.wait(30 * day)
	p.tick(file).did("30 quiet days later", "fuzz.sh parser")

	p.wait(day)
	p.git.Git(t, "mv", "parser", "reader")
	p.git.Commit(t, nil)
	p.tick(file).failed("when the directory is gone", "fuzz.sh parser")
}

func TestIntegrationMovingAReusableWorkflowFromTheOldGate(t *testing.T) {
	const file = "migrate-caller.yml"
	p := newProject(t, texts{"find.sh": script})
	oldGateRan := func(finder string, steps ...string) {
		job := sandbox.Job("groom / Audit — finder", finder)
		for _, name := range steps {
			job.Steps = append(job.Steps, sandbox.Step(name, finder))
		}
		p.github.Start(sandbox.Spec{File: file}).Finish(job)
		p.wait(day)
	}
	oldGateRan("success", "Run finder")
	oldGateRan("skipped")

	p.tick(file).did("two days after the old gate's last run").said("gate", "days_since", "2")
	p.wait(5 * day)
	p.tick(file).did("a week after it", "find.sh")
	p.wait(day)
	p.tick(file).did("a day later").said("gate", "days_since", "1")
	p.wait(day)
	p.vars["GROOM_INTERVAL_DAYS"] = "2"
	p.tick(file).did("with the caller's own interval", "find.sh")
}
