//go:build integration

package workflows

import (
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"duegate/internal/sandbox"
	"duegate/internal/testkit/act"
	"duegate/internal/testkit/shell"
)

func TestIntegrationTheCheckoutsRunsAreReadByDefault(t *testing.T) {
	hub, err := sandbox.Start(func() time.Time { return time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC) })
	must(t, err)
	t.Cleanup(hub.Close)
	repo := hub.AddRepo("acme/widgets")
	repo.Start(sandbox.Spec{File: "nightly.yml"}).Ungated().Finish(lasting("build", time.Hour, "Compile"), lasting("upload", time.Minute, "Send"))
	checkout := act.NewRepo(t, map[string]string{".github/workflows/nightly.yml": nightly})
	expect := func(token string, parts ...string) {
		t.Helper()
		sh := shell.Shell{Env: map[string]string{"GITHUB_API_URL": hub.URL, "GH_TOKEN": token}}
		code, stdout, stderr := runAdopt(t, sh, filepath.Join(checkout.Dir, ".github/workflows/nightly.yml"))
		if code != 0 {
			t.Fatalf("exit %d: %s", code, stderr)
		}
		expectAll(t, stdout+stderr, parts...)
	}
	checkout.Git(t, "remote", "add", "elsewhere", "https://git.example.com/acme/widgets.git")
	expect(sandbox.PlainToken, "No step is named, since it is in no checkout with a remote on this GitHub")

	checkout.Git(t, "remote", "add", "fork", hub.URL+"/"+hub.AddRepo("me/widgets").Name)
	checkout.Git(t, "remote", "add", "upstream", hub.URL+"/acme/widgets.git")
	expect("", "No step is named, since there is no GH_TOKEN")
	if calls := repo.TakeCalls(); len(calls) != 0 {
		t.Errorf("with no token or no remote, it made the calls %q", calls)
	}
	expect(sandbox.PlainToken, " step: Compile\n", "from recent runs in acme/widgets")

	repo.Fail(sandbox.Fault{Status: http.StatusForbidden})
	expect(sandbox.PlainToken, "No step is named, since me/widgets has no finished scheduled run")
}
