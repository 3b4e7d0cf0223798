package fleet

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"duegate/internal/cli"
	"duegate/internal/records"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
)

func TestStatusListsTheWorstFirstAndFilters(t *testing.T) {
	f := fleetStart(t)
	stdout, _ := f.cli(0, "status", "--json")
	f.has(stdout, `{"clocks":[],"pauses":[],"pools":[],"unreadable":[]}`)
	f.ran("acme/api", "success")
	f.ran("acme/web", "failure")
	const api, web = "acme/api audit.yml audit", "acme/web audit.yml audit"
	f.expectClocks(nil, web, api)
	f.expectClocks([]string{"--repo", "Acme/API"}, api)
	f.expectClocks([]string{"--health", "silent, Failing"}, web)
	f.expectClocks([]string{"--health", "failing", "--repo", "acme/api"})

	f.Clock.Advance(3 * time.Hour)
	stdout, _ = f.cli(0, "status")
	f.has(stdout, "3h ago", "Read its log.", "llm has 3 left, 2 used of 5", "2 clocks in 2 repositories: 1 failing, 1 ok.")
}

func TestStatusNamesWhatItCannotOpenAndShowsTheRest(t *testing.T) {
	f := fleetStart(t)
	f.ran("acme/api", "success")
	f.damage(records.RepositoryPartition(f.repos["acme/api"].ID), "bad\u202e.yml")
	f.damage("fleet", "pool/gpu")
	for _, args := range [][]string{{"status"}, {"status", "--json"}, {"forget", "--repo=acme/api", "--yes"}} {
		stdout, stderr := f.cli(cli.ExitFailure, args...)
		f.has(stdout, "acme/api")
		f.has(stderr, `bad\u202e.yml of acme/api (repository/`, "damaged record")
	}
	_, stderr := f.cli(cli.ExitFailure, "status")
	f.has(stderr, "pool/gpu")
}

func TestStatusHasColourAndProgressOnlyOnATerminal(t *testing.T) {
	f := fleetStart(t)
	f.ran("acme/api", "success")
	f.ran("acme/web", "success")
	for _, c := range []struct {
		terminal         bool
		noColor, term    string
		slowness         time.Duration
		colour, progress bool
	}{
		{slowness: time.Second},
		{terminal: true, colour: true},
		{terminal: true, slowness: time.Second, colour: true, progress: true},
		{terminal: true, slowness: time.Second, noColor: "1", progress: true},
		{terminal: true, slowness: time.Second, term: "dumb"},
	} {
		f.terminal = c.terminal
		f.env["NO_COLOR"], f.env["TERM"] = c.noColor, c.term
		f.now = func() time.Time {
			f.Clock.Advance(c.slowness)
			return f.Clock.Now()
		}
		stdout, stderr := f.cli(0, "status")
		if strings.Contains(stdout, "\x1b") != c.colour || (stderr != "") != c.progress ||
			c.progress && !strings.HasSuffix(stderr, "Read 2 workflows...\r\x1b[K") {
			t.Errorf("%+v: stdout %q, stderr %q", c, stdout, stderr)
		}
	}
}

func TestStatusReplacesThePageWholeOrNotAtAll(t *testing.T) {
	f, dir := fleetStart(t), t.TempDir()
	f.ran("acme/api", "success")
	f.env["DUEGATE_GITHUB_API_URL"] = "https://git.example/api/v3"
	path := filepath.Join(dir, "fleet.html")
	if err := os.WriteFile(path, []byte("the old page"), 0o600); err != nil {
		t.Fatal(err)
	}
	content := func() string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	if err := cli.WritePage(path, halfAPage{}); err == nil || content() != "the old page" {
		t.Errorf("a page that cannot be made gave %v, and left %q", err, content())
	}
	f.cli(0, "status", "--html", path)
	f.has(content(), "https://git.example/acme/api/actions/runs/", "</html>")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("a private page became %v, %v", info, err)
	}
	if files, err := os.ReadDir(dir); err != nil || len(files) != 1 {
		t.Errorf("the directory holds %v, %v", files, err)
	}
}

type halfAPage struct{}

func (halfAPage) Write(w io.Writer) error {
	_, _ = w.Write(make([]byte, 1<<16))
	return io.ErrShortWrite
}

func TestADamagedRecordIsNamedThoughItWasItsRepositorysOnlyOne(t *testing.T) {
	f := fleetStart(t)
	f.ran("acme/api", "success")
	doc, err := f.db.Get(t.Context(), store.Key{Partition: records.RepositoryPartition(f.repos["acme/api"].ID), Name: "audit.yml"})
	if doc.Body = []byte("noise"); err != nil || f.db.Commit(t.Context(), store.Write{Document: doc}) != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"status", "--json"}, {"status", "--json", "--repo=acme/api"}} {
		stdout, stderr := f.cli(cli.ExitFailure, args...)
		f.has(stdout+stderr, `"repository":"acme/api"`, "audit.yml of acme/api")
	}
}

func TestAFirstRunUnderWayAndARefusedJobAreNotShownAsWell(t *testing.T) {
	f := fleetStart(t)
	for n := range 6 {
		f.ask(fmt.Sprint("acme/r", n), "audit.yml", rig.Fields{"job": "audit", "pool": "llm"})
	}
	f.Clock.Advance(time.Hour)
	stdout, _ := f.cli(0, "status")
	f.has(stdout, "1h ago, still running", "late    acme/r5", "1 late, 5 ok.", "The pool llm is refusing 1 job")
	f.expectClocks([]string{"--health=late"}, "acme/r5 audit.yml audit")
}
