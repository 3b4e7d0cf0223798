//go:build integration

package action

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"duegate/internal/testkit/act"
)

// emptyHistory is an Actions API in which the workflow has never run. Only the real program answers first_run to it.
func emptyHistory(t *testing.T) texts {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/repos/acme/widgets/actions/workflows/test.yml/runs" || r.Header.Get("Authorization") != "Bearer "+githubToken {
			http.NotFound(w, r)
			return
		}
		_, _ = w.Write([]byte(`{"total_count": 0, "workflow_runs": []}`))
	}))
	t.Cleanup(server.Close)
	return texts{"GITHUB_API_URL": server.URL}
}

// stubsUsed lists what the stand-ins for actions/cache and actions/setup-go did.
func stubsUsed(o outcome) string {
	var used []string
	for _, match := range regexp.MustCompile(`stub: (\w+)`).FindAllStringSubmatch(o.Printed, -1) {
		used = append(used, match[1])
	}
	return strings.Join(used, " ")
}

var audit = texts{"job": "audit", "step": "Audit"}

func TestIntegrationWithNeitherDuegateNorGoItIsBuiltOnce(t *testing.T) {
	w := act.Workflow{Env: emptyHistory(t), CacheDir: t.TempDir()}
	for _, want := range []string{"installed saved", "restored"} {
		got := use{Workflow: w, with: audit}.run(t)
		got.want(t, passes, texts{"should_run": "true", "code": "first_run", "degraded": "false"})
		if used := stubsUsed(got); used != want {
			t.Errorf("the stubs say %q, want %q", used, want)
		}
	}
}

func TestIntegrationTheRunnersOwnGoBuildsItWhateverElseIsWrong(t *testing.T) {
	goProgram, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	env := emptyHistory(t)
	env["STUB_CACHE_BROKEN"], env["GOOS"], env["GOFLAGS"] = "yes", "windows", "-mod=vendor"
	got := use{Workflow: act.Workflow{Env: env, Programs: texts{"go": goProgram}}, with: audit}.run(t)
	got.want(t, passes, texts{"code": "first_run"})
	if used := stubsUsed(got); used != "" {
		t.Errorf("the stubs say %q, want nothing", used)
	}
}

func TestIntegrationWithNoWayToAProgramTheActionStillAnswers(t *testing.T) {
	each(t, map[string]act.Workflow{
		"Go cannot be installed": {Env: texts{"STUB_GO_DIR": t.TempDir()}},
		"the build fails":        {Programs: texts{"go": act.Script(t, "exit 1")}},
		"nothing can hash":       {Programs: texts{"sha256sum": "", "shasum": ""}},
	}, func(t *testing.T, w act.Workflow) {
		got := use{Workflow: w, with: audit}.run(t)
		got.want(t, passes, texts{"should_run": "true", "code": "unavailable"})
		wantMention(t, "warnings", got.Warnings, "building one failed")

		got = use{Workflow: w, with: inputs("verify", "run")}.run(t)
		got.want(t, fails, texts{"verdict": "not_measured"})
	})
}

func TestIntegrationTheCacheKeyFollowsTheSource(t *testing.T) {
	source := act.NewRepo(t, texts{
		"go.mod": "module m\n\ngo 1.99.1\n", "go.sum": "", "cmd/a.go": "", "core/a.go": "", "internal/a.go": "",
	})
	if err := os.CopyFS(filepath.Join(source.Dir, "action"), os.DirFS(".")); err != nil {
		t.Fatal(err)
	}
	key := func() string {
		temp := t.TempDir()
		outputs := filepath.Join(temp, "outputs")
		cmd := exec.Command("bash", filepath.Join(source.Dir, "action", "program.sh"), "locate")
		cmd.Env = []string{"PATH=" + act.Path(t, nil), "GITHUB_OUTPUT=" + outputs, "RUNNER_TEMP=" + temp, "RUNNER_OS=Linux", "RUNNER_ARCH=X64"}
		cmd.Stderr = os.Stderr
		if err := cmd.Run(); err != nil {
			t.Fatal(err)
		}
		text := readFile(t, outputs)
		wantMention(t, "the outputs", []string{text}, "\n1.99.1\n")
		return regexp.MustCompile(`(?m)^duegate-Linux-X64-[0-9a-f]{32}$`).FindString(text)
	}
	for file, matters := range map[string]bool{
		"go.sum": true, "action/program.sh": true, "cmd/a.go": true, "core/b.go": true, "internal/page.html": true, "core/a_test.go": false, "README.md": false,
	} {
		before := key()
		old, _ := os.ReadFile(filepath.Join(source.Dir, file))
		source.Commit(t, texts{file: string(old) + "# changed\n"})
		if after := key(); (after != before) != matters {
			t.Errorf("after a change to %s the key went from %q to %q", file, before, after)
		}
	}
}

func TestIntegrationTheRealProgramTakesEveryInput(t *testing.T) {
	duegate := program{file: act.Duegate(t)}
	type call struct {
		with    texts
		failed  bool
		outputs texts
		mention string
	}
	each(t, map[string]call{
		"decide": {texts{
			"job": "audit\n!lint", "step": `["Audit", "Fuzz"]`, "interval": "36h", "scope": "./api/", "branch": "*", "tick": "0 6 * * *\n0 18 * * *",
			"gated-events": "schedule", "failure-interval": "7d", "failure-limit": "2",
			"bypass-events": "push\nrelease", "force": "false", "peek": "true", "retry-interval": "1h", "max-retries": "2",
			"idle-interval": "2h after 1d, 1d after 7d", "changed-at": "1700000000", "fingerprint": "-abc", "pool": "llm",
		}, passes, texts{"code": "first_run", "scope": "api", "interval_days": "1.5"}, ""},
		"other names": {texts{"job": "audit", "interval-days": "3", "path": "web", "force": "TRUE"},
			passes, texts{"code": "bypassed", "scope": "web", "interval_days": "3"}, ""},
		"a bad interval": {texts{"job": "audit", "step": "Audit", "interval": "-3"}, passes, texts{"interval_days": "7"}, "-3"},
		"a bad scope":    {texts{"job": "audit", "scope": "../api"}, passes, texts{"should_run": "true", "code": "bad_input"}, "scope"},
		"a bad boolean":  {texts{"job": "audit", "force": "maybe"}, passes, texts{"should_run": "true", "code": "bad_input"}, "force"},
		"verify": {texts{"mode": "verify", "workflows": `[{"file": "test.yml", "job": "audit"}]`, "events": "push\nschedule", "max-age": "2d", "ancestors": "3"},
			fails, texts{"verdict": "refuse"}, "test.yml"},
		"a bad age": {texts{"mode": "verify", "workflows": "test.yml", "max-age": "soon"}, fails, texts{"code": "bad_input"}, "soon"},
	}, func(t *testing.T, c call) {
		got := use{program: duegate, Workflow: act.Workflow{Env: emptyHistory(t)}, with: c.with}.run(t)
		got.want(t, c.failed, c.outputs)
		wantMention(t, "annotations", append(got.Warnings, got.Errors...), c.mention)
	})
}
