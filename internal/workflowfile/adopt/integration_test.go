//go:build integration

package adopt

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/testkit/act"
)

func TestIntegrationAnAdoptedWorkflowRunsUnderAct(t *testing.T) {
	service, err := rig.Start(rig.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(service.Close)
	repo := service.GitHub.AddRepo("acme/widgets")
	result, _ := adopted(t, file(t, "testdata/chain.yml"), Options{Policy: []Input{{"interval", "3d"}}})

	// run plays the workflow, shows GitHub what its jobs did, and delivers the webhook.
	run := func(when, event string, broken bool, want string) {
		t.Helper()
		onGitHub := repo.Start(sandbox.Spec{Event: event})
		played := act.Run(t, act.Workflow{
			Text: string(result.Text), File: sandbox.DefaultFile, Event: event, Payload: map[string]any{"schedule": "17 3 * * *"},
			Vars: map[string]string{"DUEGATE_URL": service.URL}, Env: onGitHub.Env(), Token: sandbox.PlainToken, Unpublished: broken,
		})
		var jobs []evidence.Job
		var ran []string
		for _, job := range played.Jobs {
			listed := sandbox.Job(job.Name, job.Conclusion)
			for _, step := range job.Steps {
				listed.Steps = append(listed.Steps, sandbox.Step(step.Name, step.Conclusion))
			}
			jobs, ran = append(jobs, listed), append(ran, job.Name+map[string]string{"failure": " fails"}[job.Conclusion])
		}
		slices.Sort(ran)
		if got := strings.Join(ran, ", "); got != want {
			t.Fatalf("%s: got %s, want %s\n%s", when, got, want, played.Log)
		}
		if err := service.Deliver(onGitHub.Finish(jobs...)); err != nil {
			t.Fatal(err)
		}
		service.Clock.Advance(core.Day)
	}
	const work, all = "Suite on postgres, Suite on sqlite, pack, report", "Suite on postgres, Suite on sqlite, gate, pack, report"
	run("a push", "push", false, work)
	run("the first tick", "schedule", false, all)
	run("a day later", "schedule", false, "gate")
	run("two days later, with a broken gate", "schedule", true, strings.Replace(all, "gate", "gate fails", 1))
	run("a pull request", "pull_request", false, work)
	run("two days after that tick, which counted", "schedule", false, "gate")
	run("three days after it", "schedule", false, all)
}

// actionlint lists the program's findings in a folder's files, without their places.
func actionlint(t *testing.T, dir string) (found []string) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "*.yml"))
	printed, err := exec.Command("actionlint", append([]string{"-shellcheck=", "-pyflakes=", "-format", "{{json .}}"}, paths...)...).Output()
	var findings []struct{ Filepath, Kind, Message string }
	if json.Unmarshal(printed, &findings) != nil {
		t.Fatalf("actionlint: %v: %s", err, printed)
	}
	for _, f := range findings {
		found = append(found, filepath.Base(f.Filepath)+": "+f.Kind+": "+f.Message)
	}
	return found
}

func TestIntegrationActionlintFindsNothingNew(t *testing.T) {
	texts := map[string]string{}
	for _, path := range samples(t) {
		texts[filepath.Base(path)] = file(t, path)
	}
	for seed := range 100 {
		text := randomWorkflow(rand.New(rand.NewPCG(uint64(seed), 0)))
		texts[strconv.Itoa(seed)+".yml"] = strings.ReplaceAll(text, "runs-on: x", "runs-on: ubuntu-latest")
	}
	before, after := t.TempDir(), t.TempDir()
	for name, text := range texts {
		result, _ := adopted(t, text, Options{})
		for dir, text := range map[string][]byte{before: []byte(text), after: result.Text} {
			if err := os.WriteFile(filepath.Join(dir, name), text, 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	old := actionlint(t, before)
	if len(old) == 0 {
		t.Fatal("actionlint missed the padded condition of scalars.yml, so it cannot be trusted to find anything")
	}
	for _, finding := range actionlint(t, after) {
		if !slices.Contains(old, finding) {
			t.Error(finding)
		}
	}
}
