package storeless

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

const mostAncestors = 999

// ParseAncestors reads how many ancestors of a release's commit may stand in for it.
func ParseAncestors(text string) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < 0 || n > mostAncestors {
		return 0, fmt.Errorf("%q is not a whole number from 0 to %d", text, mostAncestors)
	}
	return n, nil
}

// Ancestry lists a commit of the checkout in dir and n of its first-parent ancestors, one a line.
func Ancestry(ctx context.Context, dir, revision string, n int) (commits, warning string, err error) {
	commits, err = git(ctx, dir, "rev-list", "--first-parent", fmt.Sprintf("--max-count=%d", n+1), "--end-of-options", revision+"^{commit}", "--")
	if found := len(strings.Fields(commits)); err == nil && found <= n {
		if shallow, _ := git(ctx, dir, "rev-parse", "--is-shallow-repository"); shallow == "true" {
			warning = fmt.Sprintf("the checkout is shallow and has only %d of %d ancestors: fetch more, as with fetch-depth", found-1, n)
		}
	}
	return commits, warning, err
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	program := "git"
	if _, err := exec.LookPath(program); err != nil {
		// A job may have replaced its PATH since the checkout.
		if usual, err := exec.LookPath("/usr/bin/git"); err == nil {
			program = usual
		}
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Stderr = dir, &stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return strings.TrimSpace(string(out)), nil
}
