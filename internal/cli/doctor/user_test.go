package doctor

import (
	"strings"
	"testing"

	"duegate/internal/sandbox"
	"duegate/internal/testkit/shell"
)

// withOnlyAToken has a run of the audit, and a shell that knows nothing of any deployment.
func withOnlyAToken(t *testing.T) *doctorDeployment {
	d := doctorDeploy(t)
	d.env = map[string]string{"GH_TOKEN": sandbox.PlainToken, "GITHUB_API_URL": d.GitHub.URL}
	d.repo.Start(sandbox.Spec{}).Finish(doctorAudit("success"))
	return d
}

func (d *doctorDeployment) expectOfAudit(want string, args ...string) map[string]Finding {
	d.t.Helper()
	return d.expect(want, append([]string{"--repo", "acme/api", "--workflow", "audit.yml"}, args...)...)
}

func TestDoctorChecksNamesWithOnlyTheUsersToken(t *testing.T) {
	t.Chdir(t.TempDir())
	d := withOnlyAToken(t)
	if found := d.expectOfAudit("", "--job", "audit", "--step", "Audit"); len(found) != 1 || found["wiring"].Level != OK {
		t.Errorf("got %+v", found)
	}
	d.expectItems(d.expectOfAudit("fault wiring-step", "--job", "audit", "--step", "audit")["wiring-step"], "Audit", "Set up job")
	if found := d.expectOfAudit("", "--job", "audit", "--url", d.URL); len(found) != 2 || found["service"].Level != OK {
		t.Errorf("got %+v", found)
	}
	d.expect("fault wiring-no-workflow", "--repo", "acme/none", "--workflow", "audit.yml")
	shell.ExpectEmpty(t, ".")
}

func TestDoctorNamesWhatIsWrongWithTheUsersToken(t *testing.T) {
	d := withOnlyAToken(t)
	d.repo.Fail(sandbox.Fault{Status: 403, Times: 1})
	d.expectOfAudit("fault github-unreadable", "--job", "audit")
	d.env["GITHUB_API_URL"] = "github"
	d.expectOfAudit("fault settings-invalid", "--job", "audit")
	d.expectOfAudit("", "--job", "audit", "--github-api-url", d.GitHub.URL)
	d.env["GITHUB_API_URL"], d.env["GH_TOKEN"] = d.GitHub.URL, "expired"
	d.expectOfAudit("fault token-refused", "--job", "audit")
	d.env["GH_TOKEN"] = ""
	d.expectOfAudit("fault token-missing", "--job", "audit")
}

func TestDoctorTakesTheNamesFromTheWorkflowsFile(t *testing.T) {
	d := withOnlyAToken(t)
	declare := func(inputs ...string) {
		text := "on: push\njobs:\n  gate:\n    steps:\n"
		for _, with := range inputs {
			text += "      - {uses: acme/duegate@v1, with: {" + with + "}}\n"
		}
		d.repo.SetProfile(sandbox.Profile{Files: map[string]string{"audit.yml": text}})
	}
	expectRemedy := func(phrase string) {
		t.Helper()
		if remedy := d.expectOfAudit("fault wiring-job")["wiring-job"].Remedy; !strings.Contains(remedy, phrase) || !strings.Contains(remedy, "--job") {
			t.Errorf("the remedy is %q", remedy)
		}
	}
	expectRemedy("HTTP 404")
	declare(`job: "${{ inputs.job }}"`)
	expectRemedy("plain text")
	declare("job: audit, step: Audit", "mode: verify, workflows: ci.yml")
	d.expectOfAudit("")
	declare("job: audit, step: Audit", "job: audit, step: Review", `job: audit, step: "${{ vars.STEP }}"`)
	d.expectItems(d.expectOfAudit("skipped wiring-unread, fault wiring-step")["wiring-unread"], "line 7, in the job gate")
	d.expectOfAudit("", "--job", "audit")
}
