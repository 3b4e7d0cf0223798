//go:build integration

// These tests apply the Terraform modules for real, to stand-ins for AWS and GitHub on loopback.
package infra_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// workspace is a private copy of one configuration in testdata, with its own state.
type workspace struct {
	t       testing.TB
	program string
	dir     string
	env     []string
	// vars are read afresh by every command.
	vars map[string]any
}

// newWorkspace initialises a configuration for program, which is terraform or tofu. It inherits no credential.
func newWorkspace(t testing.TB, program, configuration string, env []string, vars map[string]any) *workspace {
	t.Helper()
	root := t.TempDir()
	for _, dir := range []string{"terraform/modules", "testdata/" + configuration} {
		must(t, os.CopyFS(filepath.Join(root, dir), os.DirFS(dir)))
	}
	providers, err := filepath.Abs("../.tools/terraform-providers")
	must(t, err)
	w := &workspace{t: t, program: program, dir: filepath.Join(root, "testdata", configuration), vars: vars}
	w.env = append([]string{"HOME=" + root, "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0"}, env...)
	w.run("init", "-plugin-dir="+providers)
	return w
}

// try runs a command, and returns what it printed. Its errors come on one line, as Terraform wraps them anywhere.
func (w *workspace) try(command string, args ...string) (stdout []byte, complaint string, err error) {
	w.t.Helper()
	vars, err := json.Marshal(w.vars)
	must(w.t, err)
	must(w.t, os.WriteFile(filepath.Join(w.dir, "terraform.tfvars.json"), vars, 0o600))

	var stderr bytes.Buffer
	cmd := exec.Command(w.program, append([]string{command, "-no-color"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = w.dir, w.env, &stderr
	stdout, err = cmd.Output()
	return stdout, strings.Join(strings.Fields(stderr.String()), " "), err
}

func (w *workspace) run(command string, args ...string) []byte {
	w.t.Helper()
	stdout, complaint, err := w.try(command, args...)
	if err != nil {
		w.t.Fatalf("%s %s: %v\n%s\n%s", w.program, command, err, stdout, complaint)
	}
	return stdout
}

// apply applies, and insists that a second plan is empty.
func (w *workspace) apply() {
	w.t.Helper()
	w.run("apply", "-auto-approve")
	w.wantEmptyPlan()
}

func (w *workspace) wantEmptyPlan() {
	w.t.Helper()
	w.run("plan", "-detailed-exitcode")
}

// plannedReasons makes a plan, and gives by address why it replaces or deletes each resource.
func (w *workspace) plannedReasons() map[string]string {
	w.t.Helper()
	w.run("plan", "-out=plan")
	var plan struct {
		Changes []struct {
			Address string
			Reason  string `json:"action_reason"`
		} `json:"resource_changes"`
	}
	must(w.t, json.Unmarshal(w.run("show", "-json", "plan"), &plan))
	reasons := map[string]string{}
	for _, change := range plan.Changes {
		reasons[change.Address] = change.Reason
	}
	return reasons
}

// outputs decodes the module's outputs.
func (w *workspace) outputs(into any) {
	w.t.Helper()
	must(w.t, json.Unmarshal(w.run("output", "-json", "module"), into))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
