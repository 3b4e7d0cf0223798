//go:build integration

package action

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"duegate/internal/sandbox"
	"duegate/internal/testkit/act"
)

func TestIntegrationAncestorsComeFromTheCheckout(t *testing.T) {
	repo := act.NewRepo(t, nil)
	grandparent, parent := repo.Commit(t, nil), repo.Commit(t, nil)
	repo.Git(t, "checkout", "--quiet", "-b", "topic")
	head := repo.Commit(t, nil)
	repo.Git(t, "checkout", "--quiet", "main")
	repo.Git(t, "merge", "--quiet", "--no-ff", "--message", "Merge", "topic")
	merge, shallow := repo.Head(t), t.TempDir()
	repo.Git(t, "clone", "--quiet", "--depth", "1", "file://"+repo.Dir, shallow)

	w, with := newWorld(t), texts{"mode": "verify", "workflows": "ci.yml", "ancestors": "2"}
	ask := func(j *job, checkout, commits string) outcome {
		s := j.withEnv(texts{"GITHUB_WORKSPACE": checkout}).askingStub(reply{200, passAnswer})
		got := j.use(with).want(passes, nil)
		s.wantOnly(t, "POST /v1/verify", texts{"workflows": "ci.yml", "commits": commits})
		return got
	}
	ask(w.start(sandbox.Spec{SHA: merge}), repo.Dir, merge+"\n"+parent+"\n"+grandparent).quiet()
	ask(w.pullRequest(head, merge), repo.Dir, head+"\n"+parent+"\n"+grandparent).quiet()
	ask(w.start(sandbox.Spec{SHA: merge}), shallow, merge).warned("shallow")
	w.tick().use(with).want(fails, texts{"code": "bad_input"}).erred("check out the repository first")
}

func TestIntegrationALauncherWithNoProgramSkipsNothing(t *testing.T) {
	program := "duegate-action-" + runtime.GOOS + "-" + runtime.GOARCH
	for message, programs := range map[string]texts{
		"it was not published":                                  nil,
		"no program for " + runtime.GOOS + "/" + runtime.GOARCH: {"duegate-action-plan9-mips": ""},
		"exit status 2":                                         {program: "#!/bin/sh\nexit 2\n"}, // It has no mode to run with, either.
	} {
		dir := t.TempDir()
		err := os.CopyFS(filepath.Join(dir, "action"), os.DirFS("../../action"))
		for name, text := range programs {
			err = errors.Join(err, os.Mkdir(filepath.Join(dir, "bin"), 0o755), os.WriteFile(filepath.Join(dir, "bin", name), []byte(text), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
		for mode, level := range (texts{"decide": "::error ", "Spend": "::warning "}) {
			outputs := filepath.Join(t.TempDir(), "outputs")
			node := exec.Command("node", filepath.Join(dir, "action", "main.cjs"))
			node.Env = []string{"INPUT_MODE=" + mode, "GITHUB_OUTPUT=" + outputs}
			log, err := node.CombinedOutput()
			wantMention(t, string(log), level, message, "make publish-action REMOTE=")
			if set := assignments(read(outputs)); (err == nil) != (mode == "Spend") || set["should_run"] != "" || set["selected"] != "[]" {
				t.Errorf("%s, mode %s: %v, with the outputs %q", message, mode, err, set)
			}
		}
	}
}
