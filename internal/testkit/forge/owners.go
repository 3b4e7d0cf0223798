//go:build integration

package forge

import (
	"maps"
	"slices"
)

// View is a repository as its owners see it.
type View struct {
	// Files are those of the default branch.
	Files     map[string]string
	Variables map[string]string
	// Branches leaves out the default one.
	Branches []string
	// OpenPulls holds the head branch of each open pull request.
	OpenPulls []string
}

// AddRepo creates a repository with a README. A protected default branch changes only by Merge and Push.
func (f *Forge) AddRepo(name, defaultBranch string, protected bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	r := &repo{
		name: name, defaultBranch: defaultBranch, protected: protected,
		branches: map[string]*commit{}, commits: map[string]*commit{}, variables: map[string]string{},
	}
	r.commit(defaultBranch, "Start", "README.md", "# "+name+"\n")
	f.repos[name] = r
}

// View returns a copy of a repository's present state.
func (f *Forge) View(name string) View {
	f.mu.Lock()
	defer f.mu.Unlock()
	r := f.repos[name]
	view := View{Files: maps.Clone(r.branches[r.defaultBranch].files), Variables: maps.Clone(r.variables)}
	for _, branch := range slices.Sorted(maps.Keys(r.branches)) {
		if branch != r.defaultBranch {
			view.Branches = append(view.Branches, branch)
		}
		if r.openPull(branch) != nil {
			view.OpenPulls = append(view.OpenPulls, branch)
		}
	}
	return view
}

// Merge squashes the open pull request of a branch into its base, and leaves the branch. A conflict fails the test.
func (f *Forge) Merge(name, branch string) {
	f.t.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	r := f.repos[name]
	p := r.openPull(branch)
	if p == nil {
		f.t.Fatalf("%s has no open pull request from %s", name, branch)
		return
	}
	head, base := r.branches[p.head], r.branches[p.base]
	if mergeBase(head, base).files[head.changed] != base.files[head.changed] {
		f.t.Fatalf("%s: the pull request from %s conflicts in %s", name, branch, head.changed)
	}
	r.commit(p.base, p.title, head.changed, head.files[head.changed])
	p.state = "closed"
}

// DeleteBranch deletes a branch, which closes its pull request.
func (f *Forge) DeleteBranch(name, branch string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.repos[name].deleteBranch(branch)
}

// Push commits a file to the default branch, as an administrator can.
func (f *Forge) Push(name, path, content string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	r := f.repos[name]
	r.commit(r.defaultBranch, "Edit by hand", path, content)
}

// SetVariable sets an Actions variable.
func (f *Forge) SetVariable(name, variable, value string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.repos[name].variables[variable] = value
}
