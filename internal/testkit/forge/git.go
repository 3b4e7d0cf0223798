//go:build integration

package forge

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
)

type repo struct {
	name          string
	defaultBranch string
	protected     bool
	branches      map[string]*commit
	commits       map[string]*commit
	pulls         []*pull
	variables     map[string]string
}

// commit changes one file, and holds them all.
type commit struct {
	sha, message, changed string
	parent                *commit
	files                 map[string]string
}

func hash(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:40]
}

// commit sets a file on a branch, or deletes it if content is empty.
func (r *repo) commit(branch, message, path, content string) *commit {
	c := &commit{sha: hash(fmt.Sprint(r.name, len(r.commits))), message: message, changed: path, parent: r.branches[branch], files: map[string]string{}}
	if c.parent != nil {
		maps.Copy(c.files, c.parent.files)
	}
	c.files[path] = content
	if content == "" {
		delete(c.files, path)
	}
	r.branches[branch], r.commits[c.sha] = c, c
	return c
}

func (c *commit) json() object {
	status := "modified"
	if c.files[c.changed] == "" {
		status = "removed"
	}
	return object{
		"sha":    c.sha,
		"commit": object{"message": c.message, "committer": object{"name": "GitHub", "email": "noreply@github.com"}},
		"files":  []object{{"filename": c.changed, "status": status}},
	}
}

func getRepo(r *repo, _ request) (int, any) {
	fullName := Owner + "/" + r.name
	return http.StatusOK, object{"name": r.name, "full_name": fullName, "default_branch": r.defaultBranch, "html_url": "https://github.example/" + fullName}
}

// getBranch answers for a branch and for its ref, which share no field.
func getBranch(r *repo, req request) (int, any) {
	name := req.PathValue("branch")
	head := r.branches[name]
	if head == nil {
		return notFound()
	}
	return http.StatusOK, object{"name": name, "ref": "refs/heads/" + name, "object": object{"sha": head.sha}}
}

func createBranch(r *repo, req request) (int, any) {
	name := strings.TrimPrefix(req.body.Ref, "refs/heads/")
	switch {
	case r.branches[name] != nil:
		return refuse(http.StatusUnprocessableEntity, "Reference already exists")
	case r.commits[req.body.SHA] == nil:
		return refuse(http.StatusUnprocessableEntity, "Object does not exist")
	}
	r.branches[name] = r.commits[req.body.SHA]
	return http.StatusCreated, object{"ref": req.body.Ref}
}

func deleteBranch(r *repo, req request) (int, any) {
	name := req.PathValue("branch")
	switch {
	case r.branches[name] == nil:
		return refuse(http.StatusUnprocessableEntity, "Reference does not exist")
	case name == r.defaultBranch:
		return refuse(http.StatusUnprocessableEntity, "Cannot delete the default branch")
	}
	r.deleteBranch(name)
	return http.StatusNoContent, nil
}

func (r *repo) deleteBranch(name string) {
	delete(r.branches, name)
	if open := r.openPull(name); open != nil {
		open.state = "closed"
	}
}

func getFile(r *repo, req request) (int, any) {
	branch, path := cmp.Or(req.FormValue("ref"), r.defaultBranch), req.PathValue("path")
	head := r.branches[branch]
	if head == nil || head.files[path] == "" {
		return notFound()
	}
	return http.StatusOK, object{
		"type": "file", "encoding": "base64", "content": []byte(head.files[path]), "sha": hash(head.files[path]),
		"url": "http://" + req.Host + req.URL.Path + "?ref=" + url.QueryEscape(branch),
	}
}

func writeFile(r *repo, req request) (int, any) {
	branch, path := cmp.Or(req.body.Branch, r.defaultBranch), req.PathValue("path")
	head := r.branches[branch]
	switch {
	case head == nil, req.Method == http.MethodDelete && head.files[path] == "":
		return notFound()
	case r.protected && branch == r.defaultBranch:
		return refuse(http.StatusConflict, "Changes must be made through a pull request.")
	case head.files[path] != "" && req.body.SHA != hash(head.files[path]):
		return refuse(http.StatusConflict, path+" does not match "+req.body.SHA)
	}
	if req.Method == http.MethodDelete {
		req.body.Content = nil // The provider's 6.x sends the content that it deletes.
	}
	return http.StatusOK, object{"commit": object{"sha": r.commit(branch, req.body.Message, path, string(req.body.Content)).sha}}
}

func listCommits(r *repo, req request) (int, any) {
	commits := []object{}
	for c := r.branches[req.FormValue("sha")]; c != nil; c = c.parent {
		if c.changed == req.FormValue("path") {
			commits = append(commits, c.json())
		}
	}
	return http.StatusOK, commits
}

func getCommit(r *repo, req request) (int, any) {
	c := r.commits[req.PathValue("sha")]
	if c == nil {
		return refuse(http.StatusUnprocessableEntity, "No commit found for SHA")
	}
	return http.StatusOK, c.json()
}
