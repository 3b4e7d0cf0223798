package fleet

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
	"duegate/internal/store/sqlite"
	"duegate/internal/testkit/shell"
)

// fleetFixture is a running service, and an operator's shell beside it.
type fleetFixture struct {
	*rig.Rig
	t        *testing.T
	db       store.Store
	env      map[string]string
	repos    map[string]*sandbox.Repo
	stdin    io.Reader
	now      func() time.Time
	terminal bool
}

func fleetStart(t *testing.T) *fleetFixture {
	t.Helper()
	path := filepath.Join(t.TempDir(), "fleet.db")
	db, err := sqlite.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return fleetStartOn(t, db, map[string]string{"DUEGATE_DB": path})
}

func fleetStartOn(t *testing.T, db store.Store, env map[string]string) *fleetFixture {
	t.Helper()
	r, err := rig.Start(rig.Options{Store: db, Settings: map[string]string{"DUEGATE_POOLS": "llm=5/1d"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return &fleetFixture{r, t, db, env, map[string]*sandbox.Repo{}, strings.NewReader(""), r.Clock.Now, false}
}

func (f *fleetFixture) ask(repository, file string, fields rig.Fields) (*sandbox.Run, core.Decision) {
	f.t.Helper()
	if f.repos[repository] == nil {
		f.repos[repository] = f.GitHub.AddRepo(repository)
	}
	run := f.repos[repository].Start(sandbox.Spec{File: file})
	decision, err := f.Decide(run, fields)
	if err != nil {
		f.t.Fatal(err)
	}
	return run, decision
}

// ran gives the repository a clock whose job has just ended so.
func (f *fleetFixture) ran(repository, conclusion string) {
	f.t.Helper()
	run, _ := f.ask(repository, "audit.yml", rig.Fields{"job": "audit", "step": "Audit", "pool": "llm"})
	if err := f.Deliver(run.Finish(sandbox.Job("audit", conclusion, sandbox.Step("Audit", conclusion)))); err != nil {
		f.t.Fatal(err)
	}
}

func (f *fleetFixture) damage(partition, name string) { f.store(partition, name, core.Format) }

// store writes a record that cannot be opened.
func (f *fleetFixture) store(partition, name string, format int) {
	f.t.Helper()
	doc := store.Document{Key: store.Key{Partition: partition, Name: name}, Format: format, Body: []byte("noise")}
	if err := f.db.Commit(f.t.Context(), store.Write{Document: doc}); err != nil {
		f.t.Fatal(err)
	}
}

// cli runs a command, which must end with code.
func (f *fleetFixture) cli(code int, args ...string) (stdout, stderr string) {
	f.t.Helper()
	got, stdout, stderr := shell.Shell{Env: f.env, Stdin: f.stdin, Now: f.now, Terminal: f.terminal}.Run(f.t, &Commands{}, args...)
	if got != code {
		f.t.Fatalf("%q ended with %d, not %d:\n%s%s", args, got, code, stdout, stderr)
	}
	return stdout, stderr
}

func (f *fleetFixture) has(text string, parts ...string) {
	f.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			f.t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// expectClocks compares the clocks that status lists, each as "repository workflow job scope".
func (f *fleetFixture) expectClocks(flags []string, want ...string) {
	f.t.Helper()
	stdout, _ := f.cli(0, append([]string{"status", "--json"}, flags...)...)
	var answer struct{ Clocks []core.Status }
	if err := json.Unmarshal([]byte(stdout), &answer); err != nil {
		f.t.Fatal(err)
	}
	var got []string
	for _, c := range answer.Clocks {
		got = append(got, strings.TrimSpace(strings.Join([]string{c.Repository, c.Workflow, c.Job, c.Scope}, " ")))
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		f.t.Errorf("status %q lists %q, want %q", flags, got, want)
	}
}

var fleetCommands = [][]string{{"status"}, {"pause", "--for=1h", "--reason=x"}, {"resume"}, {"forget", "--repo=a/b", "--yes"},
	{"forget", "--damaged"}, {"log"}, {"why", "--repo=a/b"}, {"due", "--repo=a/b"}, {"override", "--repo=*", "--clear"}}

func TestFleetCommandsCreateNoStore(t *testing.T) {
	f, dir := fleetStart(t), t.TempDir()
	f.env["DUEGATE_DB"] = filepath.Join(dir, "absent.db")
	for _, args := range fleetCommands {
		_, stderr := f.cli(cli.ExitFailure, args...)
		f.has(stderr, f.env["DUEGATE_DB"]+" does not exist")
	}
	if files, err := os.ReadDir(dir); err != nil || len(files) > 0 {
		t.Errorf("the directory holds %v, %v", files, err)
	}
}

func TestFleetCommandsRefuseABadFlagByNameAndChangeNothing(t *testing.T) {
	f := fleetStart(t)
	f.ran("acme/api", "success")
	f.cli(0, "pause", "--for=1h", "--reason=drill")
	before, _ := f.cli(0, "status", "--json")
	for command, flags := range map[string][]string{
		"status":                       {"--repo=", "--repo=api", "--health=", "--health=ok,sick", "--html=", "--html=.", "--html=absent/x.html", "--html=" + f.env["DUEGATE_DB"]},
		"pause --for=2h --reason=x":    {"--repo=", "--repo= ", "--repo=acme/[a]*", "--pool="},
		"pause --reason=x":             {"--for=", "--for=0", "--for=-2h", "--for=soon"},
		"pause --for=2h":               {"--reason= ", "--reason=" + strings.Repeat("x", 201)},
		"resume":                       {"--repo=", "--repo=a/b/*", "--reason="},
		"forget --yes":                 {"--repo=", "--repo=*"},
		"forget --yes --repo=acme/api": {"--workflow=", "--workflow=audit", "--job=", "--scope=../x", "--scope=*"},
	} {
		for _, flag := range flags {
			name, value, _ := strings.Cut(flag, "=")
			_, stderr := f.cli(cli.ExitUsage, append(strings.Fields(command), name, value)...)
			f.has(stderr, name+":")
		}
	}
	if after, _ := f.cli(0, "status", "--json"); after != before {
		t.Errorf("the fleet changed from\n%s\nto\n%s", before, after)
	}
}

func TestFleetCommandsWarnOfAnUnknownRepository(t *testing.T) {
	f := fleetStart(t)
	f.ran("acme/api", "success")
	for _, command := range []string{"status --health=silent", "resume", "pause --for=1h --reason=x", "forget --yes"} {
		_, stderr := f.cli(0, append(strings.Fields(command), "--repo=acme/apj")...)
		f.has(stderr, "warning", "acme/apj")
		if _, stderr := f.cli(0, append(strings.Fields(command), "--repo=ACME/api")...); stderr != "" {
			t.Errorf("%s warned of a known repository: %s", command, stderr)
		}
	}
}
