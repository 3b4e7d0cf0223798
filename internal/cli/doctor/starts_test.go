package doctor

import (
	"strings"
	"testing"

	"duegate/internal/sandbox"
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
