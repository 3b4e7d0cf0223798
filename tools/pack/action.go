package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	actionProgram = "./cmd/duegate-action"
	// actionBranch has every commit that was ever published, so that one which a workflow pins outlives the tag's next move.
	actionBranch = "refs/heads/published-action"
	actionReadme = "# duegate's action\n\n`make publish-action` built this from duegate's source, whose `docs/action.md` is the manual. Do not edit it.\n"
)

// actionTargets has no windows/arm64, which runs the program for amd64.
var actionTargets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}

// publishAction works in a repository of its own, so that no binary ever enters this one. It prints the commit last.
func publishAction(out io.Writer, remote, tag, version string, targets []string) error {
	if strings.TrimSpace(remote) == "" {
		return errors.New("name the repository to publish to, as in: make publish-action REMOTE=git@github.com:YOUR-ORG/duegate.git")
	}
	if !validVersion.MatchString(tag) || strings.Contains(tag, "..") {
		return fmt.Errorf("TAG %q is not a tag such as v1", tag)
	}
	targets, err := chosenTargets(targets, actionTargets)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "duegate-action")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	// The remote is read first, so that a wrong one costs no build.
	repo, remote := repository(dir), locate(remote)
	previous, err := repo.begin(remote)
	if err != nil {
		return err
	}
	if err := writeAction(dir, targets); err != nil {
		return err
	}
	commit, err := repo.commit(previous, fmt.Sprintf("Publish the action at %s\n\nBuilt for %s.", cmp.Or(version, "dev"), strings.Join(targets, ", ")))
	if err != nil {
		return err
	}
	if _, err := repo.git("push", "--quiet", "--atomic", "--", remote, commit+":"+actionBranch, "+"+commit+":refs/tags/"+tag); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "The tag %s now names this commit, which a workflow may pin in its place:\n%s\n", tag, commit)
	return err
}

// locate resolves what means something only in this folder: a remote's name, or a relative path.
func locate(remote string) string {
	if address, err := repository(".").git("ls-remote", "--get-url", "--", remote); err == nil {
		remote = address
	}
	if _, err := os.Stat(remote); err == nil {
		remote, _ = filepath.Abs(remote) // It fails only where Stat would have.
	}
	return remote
}

func writeAction(dir string, targets []string) error {
	files := map[string][]byte{"README.md": []byte(actionReadme)}
	launcher, _ := filepath.Glob("action/*.cjs") // Only a malformed pattern fails.
	var err error
	for _, name := range append(launcher, "action.yml", "LICENSE") {
		if files[name], err = os.ReadFile(name); err != nil {
			return err
		}
	}
	for _, target := range targets {
		system, arch, _ := strings.Cut(target, "/")
		p, name := platform{os: system, arch: arch}, "duegate-action-"+system+"-"+arch
		if files["licenses/"+name+".txt"], err = p.thirdPartyLicenses(actionProgram); err != nil {
			return err
		}
		if system == "windows" {
			name += ".exe"
		}
		if files["bin/"+name], err = p.build(actionProgram); err != nil {
			return err
		}
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// repository is the folder of a git repository.
type repository string

// git never repeats its arguments in an error, since a remote's address may hold a token.
func (r repository) git(verb string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{verb}, args...)...)
	var complaint strings.Builder
	cmd.Dir, cmd.Stderr = string(r), &complaint
	// A hook that runs make has these set, and they would point git at the project's own repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %s", verb, cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return strings.TrimSpace(string(out)), nil
}

// all runs commands until one fails, and returns what the last printed.
func (r repository) all(commands ...[]string) (out string, err error) {
	for _, command := range commands {
		if out, err = r.git(command[0], command[1:]...); err != nil {
			break
		}
	}
	return out, err
}

// begin makes the repository, and returns the commit that was published last, if any was.
func (r repository) begin(remote string) (previous string, err error) {
	listed, err := r.all([]string{"init", "--quiet"}, []string{"config", "core.autocrlf", "false"}, []string{"ls-remote", "--", remote, actionBranch})
	if err != nil || listed == "" {
		return "", err
	}
	return r.all([]string{"fetch", "--quiet", "--no-tags", "--depth=1", "--", remote, actionBranch}, []string{"rev-parse", "FETCH_HEAD"})
}

// commit returns the previous one if nothing has changed since.
func (r repository) commit(previous, message string) (string, error) {
	tree, err := r.all([]string{"add", "--force", "--all"}, []string{"add", "--force", "--chmod=+x", "bin"}, []string{"write-tree"})
	if err != nil {
		return "", err
	}
	args := []string{tree, "-m", message}
	if previous != "" {
		if old, err := r.git("rev-parse", previous+"^{tree}"); err != nil || old == tree {
			return previous, err
		}
		args = append(args, "-p", previous)
	}
	if _, err := r.git("var", "GIT_COMMITTER_IDENT"); err != nil { // A fresh machine, such as a runner, has no identity.
		if _, err := r.all([]string{"config", "user.name", "duegate"}, []string{"config", "user.email", "duegate@example.invalid"}); err != nil {
			return "", err
		}
	}
	return r.git("commit-tree", args...)
}
