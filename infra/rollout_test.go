//go:build integration

package infra_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"duegate/internal/testkit/forge"
)

const (
	callerPath = ".github/workflows/audit.yml"
	reusable   = "acme/workflows/.github/workflows/audit.yml"
	serviceURL = "https://gate.example.com"
)

type settings = map[string]any

// fleet is the rollout module and the GitHub that it manages.
type fleet struct {
	*workspace
	github *forge.Forge
	// repositories is the module's variable of that name.
	repositories map[string]settings
}

type rolloutOutputs struct {
	Workflows     map[string]struct{ Path, Content string }
	PullRequests  map[string]struct{ URL, State string } `json:"pull_requests"`
	ExpectedGates []map[string]string                    `json:"expected_gates"`
}

// newFleet creates the repositories. Only those delivered by commit have an unprotected default branch.
func newFleet(t testing.TB, program string, repositories map[string]settings) *fleet {
	t.Helper()
	f := &fleet{github: forge.Start(t), repositories: repositories}
	for name, given := range repositories {
		f.github.AddRepo(name, "trunk", given["delivery"] != "commit")
	}
	f.workspace = newWorkspace(t, program, "rollout", nil, map[string]any{
		"github_url": f.github.URL, "url": serviceURL, "workflow": reusable + "@v1", "defaults": settings{}, "repositories": repositories,
	})
	return f
}

func (f *fleet) rollout() (outputs rolloutOutputs) {
	f.t.Helper()
	f.outputs(&outputs)
	return outputs
}

// proposal returns the branch of a repository's one open pull request.
func (f *fleet) proposal(name string) string {
	f.t.Helper()
	view := f.github.View(name)
	if len(view.OpenPulls) != 1 || len(view.Branches) != 1 {
		f.t.Fatalf("%s has pull requests %q and branches %q; want one of each", name, view.OpenPulls, view.Branches)
	}
	return view.OpenPulls[0]
}

// wantDelivered checks that the default branch has the rendered workflow, and that no branch is left over.
func (f *fleet) wantDelivered(names ...string) {
	f.t.Helper()
	workflows := f.rollout().Workflows
	for _, name := range names {
		view, want := f.github.View(name), workflows[name]
		if want.Content == "" || view.Files[want.Path] != want.Content || len(view.Branches) > 0 {
			f.t.Fatalf("%s has branches %q, and at %s:\n%s\nwant no branch, and:\n%s", name, view.Branches, want.Path, view.Files[want.Path], want.Content)
		}
	}
}

func (f *fleet) wantVariable(name, variable, want string) {
	f.t.Helper()
	if got := f.github.View(name).Variables[variable]; got != want {
		f.t.Errorf("%s: %s = %q, want %q", name, variable, got, want)
	}
}

func TestIntegrationRolloutThroughAFleetsLife(t *testing.T) {
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			f := newFleet(t, program, map[string]settings{
				"api":     {"pool": "llm"},
				"web":     {"scope": "src", "owners_set_interval": true},
				"docs":    {"file_name": "weekly.yaml"},
				"sandbox": {"delivery": "commit", "interval": "3d"},
				"legacy":  {"delivery": "variables_only"},
			})
			for _, stage := range []func(*fleet){firstApply, merges, changedWorkflow, ownersInterval, disabling, removal} {
				stage(f)
			}
		})
	}
}

func firstApply(f *fleet) {
	f.apply()
	f.wantDelivered("sandbox")
	for _, name := range []string{"api", "web", "docs"} {
		f.proposal(name)
	}
	wantLegacy := forge.View{
		Files:     map[string]string{"README.md": "# legacy\n"},
		Variables: map[string]string{"DUEGATE_URL": serviceURL, "AUDIT_ENABLED": "true", "AUDIT_INTERVAL": "7d"},
	}
	if diff := cmp.Diff(wantLegacy, f.github.View("legacy")); diff != "" {
		f.t.Errorf("variables_only (-want +got):\n%s", diff)
	}
	f.wantVariable("api", "AUDIT_POOL", "llm")
	f.wantVariable("sandbox", "AUDIT_INTERVAL", "3d")

	outputs := f.rollout()
	if got := outputs.PullRequests["api"]; got.URL != "https://github.example/acme/api/pull/1" || got.State != "open" {
		f.t.Errorf("pull_requests.api = %+v", got)
	}
	wantGates := []map[string]string{
		{"repository": "acme/api", "workflow": "audit.yml", "scope": ""},
		{"repository": "acme/docs", "workflow": "weekly.yaml", "scope": ""},
		{"repository": "acme/legacy", "workflow": "audit.yml", "scope": ""},
		{"repository": "acme/sandbox", "workflow": "audit.yml", "scope": ""},
		{"repository": "acme/web", "workflow": "audit.yml", "scope": "src"},
	}
	if diff := cmp.Diff(wantGates, outputs.ExpectedGates); diff != "" {
		f.t.Errorf("expected_gates (-want +got):\n%s", diff)
	}
}

// api merges and deletes its branch, web merges and keeps it, and docs deletes it unmerged.
func merges(f *fleet) {
	api, web, docs := f.proposal("api"), f.proposal("web"), f.proposal("docs")
	f.github.Merge("api", api)
	f.github.DeleteBranch("api", api)
	f.github.Merge("web", web)
	f.github.DeleteBranch("docs", docs)
	f.apply()
	f.wantDelivered("api", "web")
	if again := f.proposal("docs"); again != docs {
		f.t.Errorf("the same content was proposed on %s, then on %s", docs, again)
	}
}

func changedWorkflow(f *fleet) {
	stale := f.proposal("docs")
	f.vars["workflow"] = reusable + "@v2"
	// This provider would replace the branch anyway. The reason shows that one which can rename it is given no choice.
	if reason := f.plannedReasons()[`module.rollout.github_branch.proposal["docs"]`]; reason != "replace_by_triggers" {
		f.t.Errorf("the reason for replacing the branch is %q, want Terraform's own trigger", reason)
	}
	f.apply()
	if f.proposal("docs") == stale {
		f.t.Errorf("the pull request for the old content is still open on %s", stale)
	}
	for _, name := range []string{"api", "web", "docs"} {
		f.github.Merge(name, f.proposal(name))
	}
	f.apply()
	f.wantDelivered("api", "web", "docs", "sandbox")
	if caller := f.github.View("api").Files[callerPath]; !strings.Contains(caller, reusable+"@v2") {
		f.t.Errorf("the caller does not call v2:\n%s", caller)
	}
}

func ownersInterval(f *fleet) {
	f.github.SetVariable("web", "AUDIT_INTERVAL", "2d")
	f.github.SetVariable("api", "AUDIT_INTERVAL", "2d")
	f.vars["defaults"] = settings{"interval": "14d"}
	f.apply()
	f.wantVariable("web", "AUDIT_INTERVAL", "2d")
	f.wantVariable("api", "AUDIT_INTERVAL", "14d")

	f.repositories["web"]["owners_set_interval"] = false
	f.apply()
	f.wantVariable("web", "AUDIT_INTERVAL", "14d")
}

// The switch needs no commit and no review, in any mode.
func disabling(f *fleet) {
	disabled := []string{"api", "sandbox", "legacy"}
	for _, name := range disabled {
		f.repositories[name]["enabled"] = false
	}
	f.github.TakeCounts()
	f.apply()
	for _, name := range disabled {
		f.wantVariable(name, "AUDIT_ENABLED", "false")
	}
	if _, writes := f.github.TakeCounts(); writes != len(disabled) {
		f.t.Errorf("disabling %d repositories took %d writes", len(disabled), writes)
	}
}

func removal(f *fleet) {
	f.vars["repositories"] = settings{}
	f.apply()
	for name := range f.repositories {
		if view := f.github.View(name); len(view.Variables)+len(view.Branches) > 0 {
			f.t.Errorf("%s is left with variables %v and branches %q", name, view.Variables, view.Branches)
		}
	}
	if f.github.View("sandbox").Files[callerPath] != "" || f.github.View("api").Files[callerPath] == "" {
		f.t.Error("removal must delete a committed caller, and leave a merged one")
	}
}

func TestIntegrationRolloutChangesDelivery(t *testing.T) {
	f := newFleet(t, "terraform", map[string]settings{"api": {"delivery": "commit"}})
	f.github.Push("api", callerPath, "name: written by hand\n")
	f.apply()
	f.wantDelivered("api")

	// This deletes the committed file, so the same apply must propose it again.
	f.repositories["api"]["delivery"] = "pull_request"
	f.apply()
	f.github.Merge("api", f.proposal("api"))
	f.apply()
	f.wantDelivered("api")

	f.github.Push("api", callerPath, "name: edited by hand\n")
	f.apply()
	f.proposal("api")

	f.repositories["api"]["delivery"] = "commit"
	f.apply()
	f.wantDelivered("api")
}

func TestIntegrationRolloutNamesWhatIsWrong(t *testing.T) {
	f := newFleet(t, "terraform", map[string]settings{"api": {}})
	for want, repositories := range map[string]map[string]settings{
		`repositories["api"].intervall is not a setting`:        {"api": {"intervall": "1d"}},
		`repositories["api"].interval must be a number of days`: {"api": {"interval": "soon"}},
		`repositories["api"].failure_limit must be a whole`:     {"api": {"failure_limit": 21}},
		`repositories["api"].gated_events must be a list`:       {"api": {"gated_events": "schedule"}},
		`repositories["api"].baseline must be how often`:        {"api": {"baseline": "H H * * 1"}},
		`repositories["api"].counted_events must be a list`:     {"api": {"counted_events": "push"}},
		`that holds "schedule"`:                                 {"api": {"gated_events": []string{"shedule"}}},
		`repositories["api"].job must be a pattern`:             {"api": {"job": []string{"audit", " "}}},
		`repositories["api"].step must be a pattern`:            {"api": {"step": slices.Repeat([]string{"Audit"}, 51)}},
		`a pattern of over 200 characters`:                      {"api": {"job": strings.Repeat("a", 201)}},
		`gives failure-limit both as a setting and in inputs`:   {"api": {"failure_limit": 2, "inputs": settings{"failure-limit": "3"}}},
		`repositories["apj"] does not exist`:                    {"api": {}, "apj": {}},
	} {
		f.vars["repositories"] = repositories
		if _, complaint, err := f.try("apply", "-auto-approve"); err == nil || !strings.Contains(complaint, want) {
			t.Errorf("apply: %v: %s\nwant a failure that says: %s", err, complaint, want)
		}
	}
	if _, writes := f.github.TakeCounts(); writes > 0 {
		t.Errorf("refused settings made %d writes", writes)
	}

	// A commit to a protected branch fails, and the default delivery then works from the same state.
	f.vars["repositories"] = map[string]settings{"api": {"delivery": "commit"}}
	if _, complaint, err := f.try("apply", "-auto-approve"); err == nil || !strings.Contains(complaint, "through a pull request") {
		t.Errorf("a commit to a protected branch: %v: %s", err, complaint)
	}
	f.vars["repositories"] = f.repositories
	f.apply()
	f.proposal("api")
}
