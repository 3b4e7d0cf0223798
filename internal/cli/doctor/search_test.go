package doctor

import (
	"strings"
	"testing"

	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

func TestDoctorChecksEveryPatternOfAList(t *testing.T) {
	d := withOnlyAToken(t)
	d.repo.Start(sandbox.Spec{}).Finish(sandbox.Job("Build arm", "success", sandbox.Step("Compile for arm", "success")), sandbox.Job("soak", "skipped"))
	for _, c := range []struct{ job, step, want, items string }{
		{"build *", "Compile*", "", ""},
		{"build *\naudit\n!build x86", "Compile*\nAudit", "", ""},
		{`["build *", "audit"]`, `["Compile*", "Audit"]`, "", ""},
		{"build *\naudti", "Compile*\nLink", "warning wiring-pattern-unseen", "audti|Link"},
		{"build *\n!* arm", "", "fault wiring-job", "Build arm|"},
		{"build *", "compile*", "fault wiring-step", "Compile for arm"},
		{"soak / *", "", "warning wiring-job-unseen", ""},
		{"nightly / review", "", "fault wiring-job", "nightly / audit (linux)|"},
	} {
		_, id, _ := strings.Cut(c.want, " ")
		if items := strings.Join(d.expectOfAudit(c.want, "--job", c.job, "--step", c.step)[id].Items, "|"); !strings.HasPrefix(items, c.items) {
			t.Errorf("%q and %q: got %q, want %q", c.job, c.step, items, c.items)
		}
	}
	// A call that has run shows its jobs, so that it was skipped at other times excuses nothing.
	d.repo.Start(sandbox.Spec{}).Finish(sandbox.Job("nightly", "skipped"))
	d.expectOfAudit("fault wiring-job", "--job", "nightly / review")
}

func TestDoctorChecksAListThatTheStoreRemembers(t *testing.T) {
	d := doctorDeploy(t)
	run := d.repo.Start(sandbox.Spec{})
	if _, err := d.Decide(run, rig.Fields{"job": []string{"audit", "absent"}, "step": "Aud*"}); err != nil {
		t.Fatal(err)
	}
	if err := d.Deliver(run.Finish(doctorAudit("success"))); err != nil {
		t.Fatal(err)
	}
	d.expectItems(d.expectOfAudit("warning wiring-pattern-unseen")["wiring-pattern-unseen"], "absent")
}
