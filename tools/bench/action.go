package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"duegate/internal/sandbox"
)

const largestPublished = 25e6

// publish runs `make publish-action`, and returns the bare repository that it published to.
func (b *bench) publish(name, targets string) (remote string, err error) {
	remote = filepath.Join(b.dir, name+".git")
	if _, err = output("git", "init", "--quiet", "--bare", remote); err == nil {
		_, err = output("make", "publish-action", "REMOTE="+remote, "TAG=v1", "TARGETS="+targets)
	}
	return remote, err
}

func output(command ...string) ([]byte, error) {
	var complaint strings.Builder
	process := exec.Command(command[0], command[1:]...)
	process.Stderr = &complaint
	out, err := process.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", strings.Join(command, " "), err, &complaint)
	}
	return out, nil
}

// publishedSize is that of the archive which a runner downloads.
func (b *bench) publishedSize() error {
	remote, err := b.publish("whole", "")
	if err != nil {
		return err
	}
	archive, err := output("git", "-C", remote, "archive", "--format=tar.gz", "v1")
	if err == nil {
		b.target(len(archive) <= largestPublished, "the published action, with every program: %.1f MB compressed (at most %.0f)", float64(len(archive))/1e6, largestPublished/1e6)
	}
	return err
}

// timeAction times first runs, from the launcher's start to its outputs: each has a fresh copy of the action, a fresh
// temporary folder, no service and nothing on the PATH. The gate names its job, as the action requires.
func (b *bench) timeAction(times int, remote string, repo *sandbox.Repo) (took samples, calls int, err error) {
	asking := repo.Start(sandbox.Spec{})
	defer asking.Delete()
	for range times {
		dir, err := os.MkdirTemp(b.dir, "runner")
		if err == nil {
			_, err = output("git", "clone", "--quiet", "--branch", "v1", remote, dir+"/action")
		}
		if err != nil {
			return nil, 0, err
		}
		launcher := exec.Command("node", dir+"/action/action/main.cjs")
		launcher.Env = []string{
			"RUNNER_TEMP=" + dir, "GITHUB_OUTPUT=" + dir + "/output", "GITHUB_STATE=" + dir + "/state", "GITHUB_STEP_SUMMARY=" + dir + "/summary",
			"INPUT_JOB=" + weekly["job"].(string), "INPUT_STEP=" + weekly["step"].(string), "INPUT_INTERVAL=7",
		}
		for name, value := range asking.Env() {
			launcher.Env = append(launcher.Env, name+"="+value)
		}
		err = took.time(launcher.Run)
		if outputs, _ := os.ReadFile(dir + "/output"); err != nil || !strings.Contains(string(outputs), "\nnot_due\n") {
			return nil, 0, fmt.Errorf("the action put out %q, %v", outputs, err) //nolint:errorlint // err may be nil.
		}
		calls = max(calls, len(repo.TakeCalls()))
	}
	return took, calls, nil
}

const ownTarget = runtime.GOOS + "/" + runtime.GOARCH
