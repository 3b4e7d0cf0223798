package doctor

import (
	"strings"
	"testing"
	"time"

	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

func TestDoctorFindsAPermissionToStartThatIsMissingOrUnaccepted(t *testing.T) {
	d := doctorDeploy(t)
	d.expect("fault app-extras", "--starts")
	d.env["DUEGATE_STARTS"] = "true"
	if _, output := d.run(); !strings.Contains(output, `lacks the permission "Actions: write"`) {
		t.Errorf("got:\n%s", output)
	}
	d.app.Edit(func(s *sandbox.AppSettings) { s.Permissions["actions"] = "write" })
	d.expect("fault installation-extras")
	d.app.Edit(func(s *sandbox.AppSettings) { s.Installations[0].Permissions["actions"] = "write" })
	d.expect("")
	delete(d.env, "DUEGATE_STARTS")
	d.expect("warning app-surplus")
}

func TestDoctorFindsATimerThatHasStopped(t *testing.T) {
	d := doctorDeploy(t)
	service, err := rig.Start(rig.Options{Store: d.db, Settings: map[string]string{"DUEGATE_STARTS": "true"}})
	if err != nil {
		t.Fatal(err)
	}
	defer service.Close()
	run := service.GitHub.AddRepo("acme/web").Start(sandbox.Spec{File: "soak.yml"})
	if _, err := service.Decide(run, rig.Fields{"job": "soak", "interval": "0", "start_cron": "0 4 * * *"}); err != nil {
		t.Fatal(err)
	}
	d.Clock.Advance(time.Hour)
	d.expect("")
	d.Clock.Advance(time.Hour)
	d.expectItems(d.expect("fault starts-late")["starts-late"], "acme/web soak.yml, since 2026-03-02T04:00:00Z")
}

func TestDoctorSaysThatStartsNeedAnApp(t *testing.T) {
	d := doctorDeploy(t)
	d.env["DUEGATE_GITHUB_TOKEN"] = sandbox.PlainToken
	if code, output := d.run("--starts"); code != 1 || !strings.Contains(output, "starts-token") {
		t.Errorf("got exit code %d:\n%s", code, output)
	}
}
