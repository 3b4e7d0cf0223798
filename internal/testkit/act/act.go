//go:build integration

// Package act runs a workflow for a test, under nektos/act, with no Docker and no network.
//
// Jobs run on this machine, with a PATH that holds only the usual shell tools and the Node that act needs. Any
// "uses: OWNER/duegate@REF" is this checkout as `make publish-action` publishes it, actions/checkout copies the
// test's repository, and artifacts go to the folder that Env names as STUB_ARTIFACTS.
// A workflow that uses anything else fails the test.
package act

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// Workflow is one run of a workflow. Only Text is required.
type Workflow struct {
	Text    string            // the YAML
	File    string            // its name in .github/workflows; "test.yml" by default
	Event   string            // "schedule" by default
	Payload map[string]any    // github.event
	Repo    *Repo             // what actions/checkout gives; an empty repository by default
	Vars    map[string]string // the vars context
	Token   string            // github.token

	// Env reaches every step: ACTIONS_ID_TOKEN_REQUEST_URL and _TOKEN, say. GITHUB_REPOSITORY, GITHUB_REF,
	// GITHUB_RUN_ID, GITHUB_RUN_NUMBER and GITHUB_API_URL also set the github context. Without a GITHUB_API_URL,
	// it names a closed port on loopback.
	Env map[string]string

	// Programs are added to the PATH, from name to file. See Duegate and Script.
	Programs map[string]string

	// Unpublished makes the action a copy with no program, which is how a test breaks a gate.
	Unpublished bool

	// Uses maps further remote actions ("owner/name@ref") to directories.
	Uses map[string]string
}

// Run runs the workflow. A job that fails is in the result; a workflow that act cannot start fails the test.
func Run(t testing.TB, w Workflow) Result {
	t.Helper()
	if w.Repo == nil {
		w.Repo = NewRepo(t, nil)
	}
	w.File = cmp.Or(w.File, "test.yml")
	home := t.TempDir()
	file := filepath.Join(w.Repo.Dir, ".github", "workflows", w.File)
	writeFile(t, file, w.Text)

	args := []string{
		cmp.Or(w.Event, "schedule"), "--json", "--directory", w.Repo.Dir, "--workflows", file,
		"--eventpath", writePayload(t, home, w.Payload), "--defaultbranch", "main",
		"--secret", "GITHUB_TOKEN=" + cmp.Or(w.Token, "dummy-github-token"),
		"--platform", "ubuntu-latest=-self-hosted", "--platform", "ubuntu-slim=-self-hosted",
		"--container-daemon-socket", "-", "--action-offline-mode",
		"--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1",
	}
	args = appendPairs(args, "--local-repository", localActions(t, w))
	args = appendPairs(args, "--var", w.Vars)
	args = appendPairs(args, "--env", stepEnv(t, w))

	ctx, cancel := context.WithTimeout(t.Context(), 15*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, lookPath(t, "act"), args...)
	cmd.Dir = w.Repo.Dir
	programs := map[string]string{"bash": drainingBash(t)}
	maps.Copy(programs, w.Programs)
	cmd.Env = []string{
		"HOME=" + home, "PATH=" + Path(t, programs), "ACT_DISABLE_VERSION_CHECK=1",
		"DOCKER_HOST=unix://" + filepath.Join(home, "no-docker.sock"),
	}
	var log drainedLog
	cmd.Stdout, cmd.Stderr = &log, &log
	err := cmd.Run()

	result := parseLog(log.String())
	result.Succeeded = err == nil
	var exit *exec.ExitError
	if err != nil && (!errors.As(err, &exit) || ctx.Err() != nil || len(result.Jobs) == 0) {
		t.Fatalf("act did not run the workflow: %v\n%s", err, result.Log)
	}
	return result
}

func appendPairs(args []string, flag string, pairs map[string]string) []string {
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		args = append(args, flag, name+"="+pairs[name])
	}
	return args
}

func writePayload(t testing.TB, dir string, payload map[string]any) string {
	t.Helper()
	event := map[string]any{"repository": map[string]any{"default_branch": "main"}}
	maps.Copy(event, payload)
	text, err := json.Marshal(event)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(dir, "event.json")
	writeFile(t, file, string(text))
	return file
}

func stepEnv(t testing.TB, w Workflow) map[string]string {
	t.Helper()
	env := map[string]string{}
	env["GITHUB_REPOSITORY"] = "acme/widgets"
	env["GITHUB_API_URL"] = "http://127.0.0.1:1"
	env["SHA_REF"] = w.Repo.Head(t)
	env["GITHUB_REF"] = "refs/heads/main"
	maps.Copy(env, w.Env)
	if env["GITHUB_WORKFLOW_REF"] == "" { // act does not set it
		env["GITHUB_WORKFLOW_REF"] = env["GITHUB_REPOSITORY"] + "/.github/workflows/" + w.File + "@" + env["GITHUB_REF"]
	}
	return env
}

var remoteUse = regexp.MustCompile(`(?m)^[^#\n]*\buses:\s*["']?([\w.-]+/([\w.-]+))[\w./-]*@([\w./-]+)`)

// localActions maps every remote action to a directory, so that act has nothing to clone.
func localActions(t testing.TB, w Workflow) map[string]string {
	t.Helper()
	stubs := filepath.Join(Root(t), "internal", "testkit", "act", "testdata")
	local := map[string]string{}
	maps.Copy(local, w.Uses)

	// The reusable workflows beside this one and in Uses are checked too.
	var files []string
	for _, dir := range append(slices.Collect(maps.Values(w.Uses)), w.Repo.Dir) {
		workflows, _ := filepath.Glob(filepath.Join(dir, ".github", "workflows", "*"))
		files = append(files, workflows...)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, use := range remoteUse.FindAllStringSubmatch(string(text), -1) {
			name := use[1] + "@" + use[3]
			switch {
			case local[name] != "":
			case strings.EqualFold(use[2], "duegate"):
				local[name] = copyAction(t, w.Unpublished)
			case slices.Contains([]string{"actions/checkout", "actions/upload-artifact", "actions/download-artifact"}, use[1]):
				local[name] = filepath.Join(stubs, use[2])
			default:
				t.Fatalf("%s uses %s, which act would download: map it in Workflow.Uses", filepath.Base(file), name)
			}
		}
	}
	return local
}
