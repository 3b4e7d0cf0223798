package doctor

import (
	"database/sql"
	"net/http"
	"testing"
	"time"

	"duegate/internal/store"
)

func TestDoctorWarnsWhenNobodyWouldBeTold(t *testing.T) {
	d := doctorDeploy(t)
	delete(d.env, "DUEGATE_METRICS_LISTEN")
	d.expect("warning notices-nobody")
	d.expect("", "--alarm-topic", "arn:aws:sns:eu-west-1:123456789012:alarms")
	d.env["DUEGATE_NOTIFY"] = `[{"kind": "slack", "url": "http://127.0.0.1:1/hook"}]`
	d.expect("")
}

func TestDoctorFindsAStoreThatTakesNoWrite(t *testing.T) {
	d := doctorDeploy(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	raw, err := sql.Open("sqlite", d.env["DUEGATE_DB"])
	must(err)
	defer raw.Close()
	_, err = raw.Exec("CREATE TRIGGER full BEFORE INSERT ON documents BEGIN SELECT RAISE(FAIL, 'the disk is full'); END")
	must(err)
	d.expect("fault service-not-ready, fault store-unwritable")
	_, err = raw.Exec("DROP TRIGGER full")
	must(err)
	d.Clock.Advance(time.Minute)
	d.expect("")
	must(d.db.Commit(t.Context(), store.Write{Document: store.Document{Key: store.ImportKey, Format: 1}}))
	d.expect("fault store-half-imported")
}

func TestDoctorWaitsForANewToken(t *testing.T) {
	d := doctorDeploy(t)
	d.tick("", doctorAudit("success"))
	for _, status := range []int{http.StatusUnauthorized, http.StatusNotFound} {
		d.GitHub.SetTokenLag(3*time.Second, status)
		d.expect("", "--repo", d.repo.Name, "--workflow", "audit.yml")
	}
}

// Only the settings are examined, so that no request goes to these hosts.
func TestDoctorComparesTheIssuerWithTheAPI(t *testing.T) {
	const public = "https://token.actions.githubusercontent.com"
	for _, c := range []struct {
		api, issuer string
		want        Level
	}{
		{"https://api.acme.ghe.com", "", OK},
		{"https://api.acme.ghe.com", public, Fault},
		{"https://api.acme.ghe.com", "https://token.actions.other.ghe.com", Fault},
		{"", public + "/acme", OK},
		{"", "https://token.actions.acme.ghe.com", Fault},
		{"https://git.example/api/v3", public, Fault},
		{"https://git.internal/api/v3", "https://git.example/_services/token", Warning},
	} {
		env := map[string]string{"DUEGATE_OWNER_IDS": "1", "DUEGATE_GITHUB_API_URL": c.api, "DUEGATE_OIDC_ISSUER": c.issuer}
		e := &exam{Doctor: Doctor{Getenv: func(name string) string { return env[name] }}}
		if e.checkSettings(); e.findings[len(e.findings)-1].Level != c.want {
			t.Errorf("%+v: got %+v", c, e.findings)
		}
	}
}
