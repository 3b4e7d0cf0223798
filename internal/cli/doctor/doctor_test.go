package doctor

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/cli"
	"duegate/internal/sandbox"
	"duegate/internal/store"
	"duegate/internal/testkit/shell"
)

func doctorAudit(conclusion string) evidence.Job {
	return sandbox.Job("nightly / audit (linux)", conclusion, sandbox.Step("Set up job", "success"), sandbox.Step("Audit", conclusion))
}

func TestDoctorPassesAGoodDeploymentAndChangesNothing(t *testing.T) {
	d := doctorDeploy(t)
	d.tick("", doctorAudit("success"))
	state := func() (all []any) {
		for doc, err := range d.db.List(t.Context(), "") {
			all = append(all, doc, err)
		}
		return append(all, fmt.Sprint(d.app.Settings()))
	}
	before := state()
	d.stdin = `[{"repository": "acme/api", "workflow": "audit.yml", "scope": ""}]`
	found := d.expect("", "--expected", "-", "--repo", "acme/api", "--workflow", "audit.yml")
	for _, id := range strings.Fields("settings secret service service-webhook app webhook deliveries installation quota store expected wiring") {
		if _, checked := found[id]; !checked {
			t.Errorf("%s was not checked", id)
		}
	}
	if !reflect.DeepEqual(before, state()) {
		t.Error("doctor changed the store or the App")
	}
	for _, token := range d.GitHub.MintedTokens() {
		if fmt.Sprint(token.Permissions) != "map[actions:read]" {
			t.Errorf("a token may %v", token.Permissions)
		}
	}
}

func TestDoctorFindsWhatIsWrongOnGitHub(t *testing.T) {
	type app = sandbox.AppSettings
	for _, c := range []struct {
		want string
		edit func(*app)
	}{
		{"fault app-access", func(s *app) { s.Events = nil }},
		{"fault app-access", func(s *app) { delete(s.Permissions, "actions") }},
		{"warning app-surplus", func(s *app) { s.Permissions["actions"] = "write" }},
		{"fault github-unreadable", func(s *app) { s.Failing["GET /app"] = 503 }},
		{"fault github-unreadable", func(s *app) { s.Failing["/deliveries"] = 500 }},
		{"fault webhook-missing", func(s *app) { s.HookURL = "" }},
		{"fault webhook-url", func(s *app) { s.HookURL = "https://u:" + sandbox.WebhookSecret + "@old.example/v1/webhook" }},
		{"fault webhook-unsigned", func(s *app) { s.HookSecret = "" }},
		{"warning webhook-insecure", func(s *app) { s.HookInsecure = true }},
		{"skipped deliveries", func(s *app) { s.Attempts = []sandbox.HookAttempt{{GUID: "g", Event: "ping", Code: 503}} }},
		{"fault installation-missing", func(s *app) { s.Installations = nil }},
		{"fault installation-missing, warning installation-not-allowed", func(s *app) { s.Installations[0].OwnerID++ }},
		{"fault installation-suspended", func(s *app) { s.Installations[0].Suspended = true }},
		{"fault installation-access", func(s *app) { s.Installations[0].Events = nil }},
		{"warning quota-low", func(s *app) { s.QuotaLeft = 499 }},
		{"fault quota-spent", func(s *app) { s.QuotaLeft = 0 }},
		{"", func(s *app) { s.QuotaLimit = 0 }},
	} {
		t.Run(c.want, func(t *testing.T) {
			d := doctorDeploy(t)
			d.app.Edit(c.edit)
			d.expect(c.want)
		})
	}
}

func TestDoctorFindsWhatIsWrongInTheSettings(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"DUEGATE_POOLS", "llm", "fault settings-invalid"},
		{"DUEGATE_OWNER_IDS", "", "fault settings-missing"},
		{"DUEGATE_APP_PRIVATE_KEY", "", "fault secret-invalid, skipped app"},
		{"DUEGATE_APP_ID", "32", "fault app-refused"},
		{"DUEGATE_WEBHOOK_SECRET", "another", "fault service-other-secret"},
		{"DUEGATE_WEBHOOK_SECRET", sandbox.WebhookSecret + ",new", "warning secret-rotating, fault service-other-secret"},
		{"DUEGATE_GITHUB_TOKEN", sandbox.PlainToken, "warning settings-unused, skipped app"},
		{"DUEGATE_GITHUB_TOKEN", "revoked", "warning settings-unused, fault token-refused"},
		{"DUEGATE_URL", "", "skipped service"},
		{"DUEGATE_DB", "", "skipped store"},
		{"DUEGATE_DB", "misspelt.db", "fault store-unreadable"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Chdir(t.TempDir())
			d := doctorDeploy(t)
			d.env[c.name] = c.value
			d.expect(c.want)
			shell.ExpectEmpty(t, ".")
		})
	}
}

func TestDoctorFindsWhatIsWrongWithTheService(t *testing.T) {
	d := doctorDeploy(t)
	d.front("/v1/webhook", 500, "")
	d.expect("fault service-webhook-failing")
	d.front("/healthz", 503, `{"error": {"code": "not_configured", "message": "not filled"}}`)
	d.expect("fault service-not-configured")
	d.front("/healthz", 200, "<html>another site</html>")
	d.expect("fault service-unhealthy")
	gone := doctorDeploy(t)
	gone.Close()
	d.expect("fault service-unreachable, fault webhook-url", "--url", gone.URL)
}

func TestDoctorTellsAFailingWebhookFromOneThatRecovered(t *testing.T) {
	d := doctorDeploy(t)
	d.delivered("a", 0)
	d.delivered("b", 401)
	d.delivered("b", 401)
	failing := d.expect("fault deliveries-failing")["deliveries-failing"]
	if d.expectItems(failing, "HTTP 401: 1", "timed out: 1"); !strings.Contains(failing.Remedy, "another secret") || !strings.Contains(failing.Message, "2 of 3") {
		t.Errorf("got %+v", failing)
	}
	d.delivered("b", 200)
	d.expectItems(d.expect("warning deliveries-failed")["deliveries-failed"], "timed out: 1")
	d.delivered("a", 200)
	d.expect("")
}

func TestDoctorReadsTheFleetsHealth(t *testing.T) {
	d := doctorDeploy(t)
	d.tick("", doctorAudit("failure"))
	d.expect("warning clocks-failing")
	d.Clock.Advance(10 * core.Day)
	d.expect("fault clocks-silent")
	if err := d.Handler.Service.Fleet().Pause(t.Context(), core.Pause{Repository: core.Everything, Reason: "freeze\x1b[2J", Until: d.Clock.Now().Add(time.Hour)}); err != nil {
		t.Fatal(err)
	}
	if err := d.db.Commit(t.Context(), store.Write{Document: store.Document{Key: store.Key{Partition: "repository/1", Name: "a.yml"}, Format: 1, Body: []byte("junk")}}); err != nil {
		t.Fatal(err)
	}
	d.expect("fault store-records, warning paused")
	code, text := d.run()
	if code != 1 || strings.Contains(text, "\x1b") || !strings.Contains(text, "FAULT    store-records") || !strings.Contains(text, "1 fault, 1 warning, 0 checks skipped.") {
		t.Errorf("exit code %d:\n%s", code, text)
	}
}

func TestDoctorListsTheGatesThatHaveNeverAsked(t *testing.T) {
	const gates = `[{"repository": "Acme/API", "workflow": "audit.yml", "scope": "./lib/"},
		{"repository": "acme/api", "workflow": "audit.yml", "scope": null}, {"repository": "acme/web", "workflow": "audit.yml"}]`
	utf16 := []byte{0xff, 0xfe}
	for _, c := range []byte(gates) {
		utf16 = append(utf16, c, 0)
	}
	d := doctorDeploy(t)
	d.tick("lib")
	for _, text := range []string{gates, "\ufeff" + gates + "\r\n", string(utf16), `{"url": {"value": "x"}, "expected_gates": {"value": ` + gates + `}}`} {
		found := d.expect("fault expected-never-asked", "--expected", shell.WriteFile(t, "expected.json", text))
		d.expectItems(found["expected-never-asked"], "acme/api audit.yml", "acme/web audit.yml")
	}

	d.stdin = gates
	d.app.Edit(func(s *sandbox.AppSettings) { s.Installations[0].Selected = []string{"acme/api"} })
	d.expectItems(d.expect("fault installation-partial, fault expected-never-asked", "--expected", "-")["installation-partial"], "acme/web")
	d.stdin = "[]"
	d.expect("", "--expected", "-")
	d.env["DUEGATE_DB"] = ""
	d.expect("skipped store, fault expected-unchecked", "--expected", "-")
}

func TestDoctorChecksAGatesNames(t *testing.T) {
	d := doctorDeploy(t)
	check := func(want, job, step string) []string {
		t.Helper()
		_, id, _ := strings.Cut(want, " ")
		return d.expect(want, "--repo", "acme/api", "--workflow", "audit.yml", "--job", job, "--step", step)[id].Items
	}
	check("warning wiring-no-runs", "audit", "")
	d.repo.Start(sandbox.Spec{}).Finish(sandbox.Job("audit", "skipped"), sandbox.Job("lint", "success"))
	d.repo.Start(sandbox.Spec{Fork: true}).Finish(doctorAudit("success"))
	check("", "audit", "")
	check("warning wiring-step-unseen", "audit", "Audit")

	d.tick("", doctorAudit("success"))
	if nearest := check("fault wiring-job", "audti", ""); fmt.Sprint(nearest[:2]) != "[audit nightly / audit (linux)]" {
		t.Errorf("the nearest jobs are %q", nearest)
	}
	if nearest := check("fault wiring-step", "audit", "audit"); fmt.Sprint(nearest) != "[Audit Set up job]" {
		t.Errorf("the nearest steps are %q", nearest)
	}

	// The store knows the names, and the real run that a page of skipped ticks hides.
	for range 100 {
		d.repo.Start(sandbox.Spec{}).Finish(sandbox.Job("audit", "skipped"))
	}
	d.repo.TakeCalls()
	if check("", "", ""); len(d.repo.TakeCalls()) != 2 {
		t.Error("it took more than a listing and one run's jobs")
	}
	d.repo.Fail(sandbox.Fault{Path: "/workflows/", Status: 404})
	check("fault wiring-no-workflow", "audit", "")
	d.expect("fault wiring-not-installed", "--repo", "acme/none", "--workflow", "audit.yml")
}

func TestDoctorRefusesBadInputByName(t *testing.T) {
	d := doctorDeploy(t)
	for _, c := range []struct{ args, stdin, phrase string }{
		{"--expected -", "", "not a JSON list"},
		{"--expected -", "null", "not a JSON list"},
		{"--expected -", `[{"repository": "api", "workflow": "a.yml"}]`, "entry 1: repository"},
		{"--expected -", `[{"repository": "acme/api", "workflow": "a.yml"}, 7]`, "entry 2"},
		{"--expected=", "", "--expected"},
		{"--expected " + os.TempDir(), "", "--expected"},
		{"--url duegate.example", "", "--url"},
		{"--repo acme/api", "", "--workflow"},
		{"--repo api --workflow audit.yml", "", "--repo"},
		{"--job audit", "", "--repo"},
	} {
		d.stdin = c.stdin
		if code, output := d.run(strings.Fields(c.args)...); code != cli.ExitUsage || !strings.Contains(output, c.phrase) {
			t.Errorf("%s with %q: exit code %d: %s", c.args, c.stdin, code, output)
		}
	}
}
