package doctor

import (
	"strings"
	"testing"

	"duegate/internal/sandbox"
)

func TestDoctorChecksEachDestination(t *testing.T) {
	d := doctorDeploy(t)
	d.env["DUEGATE_NOTIFY"] = `[{"kind": "slack", "url": "http://127.0.0.1:1/hidden", "repositories": ["acme/ml-*"]}]`
	d.expect("")
	d.tick("", doctorAudit("success"))
	d.expect("warning notices-unmatched")
	if _, output := d.run(); strings.Contains(output, "hidden") || !strings.Contains(output, "destination 1 (slack)") {
		t.Errorf("got:\n%s", output)
	}
	d.env["DUEGATE_NOTIFY"] = `[{"kind": "webhook", "url": "https://hooks.slack.com/services/x", "secret": "whsec_` + strings.Repeat("A", 32) + `"}]`
	d.expect("fault notices-kind")
	d.env["DUEGATE_NOTIFY"] = `[{"kind": "pigeon"}]`
	d.expect("fault settings-invalid")

	d.env["DUEGATE_NOTIFY"] = `[{"kind": "issue"}]`
	d.expect("fault app-extras")
	d.app.Edit(func(s *sandbox.AppSettings) { s.Permissions["issues"] = "write" })
	d.expect("fault installation-extras")
	d.app.Edit(func(s *sandbox.AppSettings) { s.Installations[0].Permissions["issues"] = "write" })
	d.expect("")
	delete(d.env, "DUEGATE_NOTIFY")
	d.expect("warning app-surplus")
}
