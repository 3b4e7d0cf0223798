package workflows

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/internal/sandbox"
	"duegate/internal/testkit/shell"
)

const nightly = `on:
  schedule: [{cron: 17 3 * * *}]
jobs:
  build:
    runs-on: ubuntu-latest
    steps: [{name: Fetch, run: ./fetch}, {name: Compile, run: make}]
  upload:
    needs: build
    runs-on: ubuntu-latest
    steps: [{name: Send, run: ./send}]
`

func runAdopt(t *testing.T, sh shell.Shell, path string, flags ...string) (code int, stdout, stderr string) {
	return sh.Run(t, &Commands{}, append([]string{"adopt", path, "--action", "acme/duegate@v1"}, flags...)...)
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("there is no %q in:\n%s", part, text)
		}
	}
}

func TestWithoutWriteOnlyTheDiffIsPrinted(t *testing.T) {
	windows := strings.ReplaceAll(nightly, "\n", "\r\n")
	t.Chdir(filepath.Dir(shell.WriteFile(t, "nightly.yml", windows)))
	code, stdout, stderr := runAdopt(t, shell.Shell{}, "./nightly.yml", "--interval", "2w", "--idle-interval", "${{ vars.IDLE }}", "--counted-events", "push")
	if code != 0 || textOf(t, "nightly.yml") != windows {
		t.Fatalf("exit %d, or the file changed: %s", code, stderr)
	}
	expectAll(t, stdout, "--- a/nightly.yml\n+++ b/nightly.yml\n@@", "+          interval: 2w\r\n", "+          idle-interval: ${{ vars.IDLE }}\r\n", "+          counted-events: push\r\n")
	expectAll(t, stderr, `The work is "build", "upload", chosen from the file alone`, "No step is named, since there is no GH_TOKEN", "Add --write")
}

func TestWriteKeepsTheModeAndALink(t *testing.T) {
	path := shell.WriteFile(t, "nightly.yml", nightly)
	link := filepath.Join(t.TempDir(), "link.yml")
	must(t, os.Chmod(path, 0o660))
	must(t, os.Symlink(path, link))
	for _, want := range []string{"Wrote", "has a gate already"} {
		code, _, stderr := runAdopt(t, shell.Shell{}, link, "--write")
		info, err := os.Stat(path)
		must(t, err)
		if code != 0 || !strings.Contains(stderr, want) || info.Mode() != 0o660 || strings.Count(textOf(t, path), "acme/duegate@v1") != 1 {
			t.Errorf("exit %d, mode %v: %s\n%s", code, info.Mode(), stderr, textOf(t, path))
		}
	}
}

func TestARefusalNamesThePlaceAndLeavesTheFile(t *testing.T) {
	for _, c := range []struct {
		text  string
		mode  os.FileMode
		flags []string
		want  []string
	}{
		{nightly, 0o444, nil, []string{"nightly.yml: not adopted", "read-only"}},
		{nightly, 0o644, []string{"--job", "biuld\x1b[2J"}, []string{"nightly.yml:4: ", `\x1b[2J`, `nearest is "build"`}},
		{nightly + "\t- x", 0o644, nil, []string{"nightly.yml:11: ", "not valid YAML"}},
		{"", 0o644, nil, []string{"empty"}},
		{nightly + strings.Repeat("#\n", 1<<20), 0o644, nil, []string{"2 MiB"}},
		{"\xff\xfe" + strings.Join(strings.Split(nightly, ""), "\x00") + "\x00", 0o644, nil, []string{"UTF-16"}},
		{strings.Replace(nightly, "build:", "build: &build", 1), 0o644, nil, []string{"nightly.yml:4: ", "&build", "To gate it by hand"}},
	} {
		path := shell.WriteFile(t, "nightly.yml", c.text)
		must(t, os.Chmod(path, c.mode))
		code, stdout, stderr := runAdopt(t, shell.Shell{}, path, append(c.flags, "--write")...)
		if code != 1 || stdout != "" || textOf(t, path) != c.text {
			t.Errorf("%s: exit %d, or the file changed: %s", c.want, code, stdout)
		}
		expectAll(t, stderr, c.want...)
	}
	for path, want := range map[string]string{t.TempDir(): "it is a folder", "absent.yml": "cannot be opened"} {
		if code, _, stderr := runAdopt(t, shell.Shell{}, path); code != 1 || !strings.Contains(stderr, want) {
			t.Errorf("exit %d: %s", code, stderr)
		}
	}
}

func TestABadFlagIsNamed(t *testing.T) {
	path := shell.WriteFile(t, "nightly.yml", nightly)
	for _, flag := range []string{"--action=acme/duegate", "--interval=soon", "--interval=-1", "--interval=1m", "--gated-events=cron", "--counted-events=pushes", "--max-retries=99", "--cron=daily", "--cron=* * * * *", "--repo=acme", "--job=", "--step= "} {
		name, _, _ := strings.Cut(flag, "=")
		if code, _, stderr := runAdopt(t, shell.Shell{}, path, flag); code != 2 || !strings.Contains(stderr, name+": ") {
			t.Errorf("%s: exit %d: %s", flag, code, stderr)
		}
	}
}

func lasting(name string, d time.Duration, step string) evidence.Job {
	start := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	job := sandbox.Job(name, "success", sandbox.Step(step, "success"))
	job.StartedAt, job.CompletedAt = start, start.Add(d)
	job.Steps[0].StartedAt, job.Steps[0].CompletedAt = job.StartedAt, job.CompletedAt
	return job
}

func TestRepoChoosesByTheScheduledRuns(t *testing.T) {
	hub, err := sandbox.Start(func() time.Time { return time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC) })
	must(t, err)
	t.Cleanup(hub.Close)
	sh := shell.Shell{Env: map[string]string{"GITHUB_API_URL": hub.URL, "GH_TOKEN": sandbox.PlainToken}}
	repo, path := hub.AddRepo("acme/widgets"), shell.WriteFile(t, "nightly.yml", nightly)
	for range 8 {
		repo.Start(sandbox.Spec{File: "nightly.yml"}).Ungated().Finish(lasting("build", time.Hour, "Compile"), lasting("upload", time.Minute, "Send"))
		repo.Start(sandbox.Spec{File: "nightly.yml", Event: "push"}).Ungated().Finish(lasting("upload", time.Hour, "Send"))
	}
	_, stdout, stderr := runAdopt(t, sh, path, "--repo", "acme/widgets")
	expectAll(t, stdout+stderr, `The work is "build", "upload", chosen from the file and recent runs`, " step: Compile\n", `"build" (98% of the time)`)
	if calls := repo.TakeCalls(); len(calls) != 1+sampledRuns {
		t.Errorf("it made the calls %q", calls)
	}

	for status, want := range map[int]string{http.StatusForbidden: "Actions: read", http.StatusNotFound: "can see it", http.StatusTooManyRequests: "rate limit", 0: "no finished scheduled run"} {
		other := hub.AddRepo("acme/other")
		if status != 0 {
			other.Fail(sandbox.Fault{Status: status})
		}
		if code, _, stderr := runAdopt(t, sh, path, "--repo", other.Name); code != 1 || !strings.Contains(stderr, want) {
			t.Errorf("after a %d, exit %d: %s", status, code, stderr)
		}
	}
}
