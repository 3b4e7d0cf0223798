package fleet

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/sandbox"
	"duegate/internal/wait"
)

func (f *fleetFixture) sweep(wantCode int, wantOutput string, flags ...string) string {
	f.t.Helper()
	var out bytes.Buffer
	code := cli.Run(f.t.Context(), &Commands{}, append([]string{"sweep"}, flags...), &cli.Process{
		Stdout: &out, Stderr: &out, Now: f.Clock.Now, Sleep: wait.Sleep, Getenv: func(name string) string { return f.env[name] },
	})
	if code != wantCode || !strings.Contains(out.String(), wantOutput) || strings.Contains(out.String(), "hidden") {
		f.t.Errorf("sweep %v exited with %d, want %d and %q:\n%s", flags, code, wantCode, wantOutput, &out)
	}
	return out.String()
}

func TestSweepSaysWhatItSent(t *testing.T) {
	var status, posts atomic.Int32
	slack := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		posts.Add(1)
		w.WriteHeader(int(status.Load()))
	}))
	defer slack.Close()
	f := fleetStart(t)
	f.ran("acme/api", "success")
	f.Clock.Advance(4 * core.Day)
	f.sweep(0, "Clocks: 1 silent.\nduegate: warning: there is no destination")
	f.sweep(1, "there is no destination", "--test")
	f.sweep(2, "--repo is for --test", "--repo", "acme/api")

	f.env["DUEGATE_NOTIFY"] = fmt.Sprintf(`[{"kind": "slack", "url": "%s/hidden"}]`, slack.URL)
	if f.sweep(0, "destination 1 (slack): would send 1 notice:\n  acme/api audit.yml audit is silent. ", "--dry-run"); posts.Load() != 0 {
		t.Error("a dry run posted")
	}
	status.Store(http.StatusInternalServerError)
	f.sweep(1, "could not send 1 notice.\nduegate: destination 1 (slack): it answered HTTP 500")
	f.sweep(1, "could not send a sample", "--test")
	status.Store(http.StatusOK)
	f.sweep(0, "sent a sample", "--test")
	var report struct {
		Clocks       map[string]int
		Destinations []struct {
			Sent []struct{ Kind, Repository string }
		}
	}
	if err := json.Unmarshal([]byte(f.sweep(0, `"unsent":[]`, "--json")), &report); err != nil ||
		fmt.Sprint(report) != "{map[silent:1] [{[{unhealthy acme/api}]}]}" {
		t.Errorf("got %v, %v", report, err)
	}
	f.sweep(0, "nothing to tell")
}

func TestSweepFindsARepositoryForTheSampleIssue(t *testing.T) {
	f := fleetStart(t)
	issues := f.GitHub.ServeIssues()
	f.env["DUEGATE_GITHUB_API_URL"], f.env["DUEGATE_NOTIFY"] = f.GitHub.URL, `[{"kind": "issue", "repositories": ["*/web"]}]`
	f.ran("acme/api", "success")
	f.sweep(1, "with --repo: none of its repositories has a clock yet", "--test")
	f.ran("acme/web", "success")
	f.sweep(1, "takes the App's id and key", "--test")
	f.env["DUEGATE_GITHUB_TOKEN"] = sandbox.PlainToken
	f.sweep(0, "a sample for acme/web", "--test")
	f.env["DUEGATE_DB"] += ".absent"
	f.sweep(0, "a sample for acme/api", "--test", "--repo", "acme/api")
	for name, repo := range f.repos {
		if got := issues.Of(repo); len(got) != 1 || got[0].State != "closed" {
			t.Errorf("%s has %+v", name, got)
		}
	}
}
