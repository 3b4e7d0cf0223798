package github_test

import (
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"hash"
	"net/url"
	"path"
	"strings"
	"testing"

	"duegate/internal/github"
)

func payload(workflowPath string) string {
	return fmt.Sprintf(`{"action": "completed", "workflow": null, "workflow_run": {"id": 5, "path": %q},
		"repository": {"id": 3, "full_name": "acme/shop", "owner": {"id": 2}}}`, workflowPath)
}

func TestSignatures(t *testing.T) {
	body := []byte("body")
	sign := func(name string, h func() hash.Hash, secret string) string {
		mac := hmac.New(h, []byte(secret))
		mac.Write(body)
		return fmt.Sprintf("%s=%x", name, mac.Sum(nil))
	}
	for signature, want := range map[string]bool{
		sign("sha256", sha256.New, "old"): true, sign("sha256", sha256.New, "new"): true,
		sign("sha256", sha256.New, "wrong"): false, sign("sha256", sha256.New, ""): false, sign("sha1", sha1.New, "new"): false, "": false, "sha256=": false,
	} {
		if got := github.Signed(body, signature, []string{"new", "", "old"}); got != want {
			t.Errorf("%q: got %v", signature, got)
		}
	}
}

func TestWorkflowPaths(t *testing.T) {
	for workflowPath, want := range map[string]string{
		".github/workflows/a.yml": "a.yml", ".github/workflows/a.yaml@refs/heads/x.yml": "a.yaml", "Acme/Shop/.github/workflows/a.yml@main": "a.yml",
		"acme/rules/.github/workflows/a.yml@main": "", "dynamic/pages/pages-build-deployment": "", "": "",
	} {
		if got, err := github.ParseDelivery("workflow_run", []byte(payload(workflowPath))); got.File != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", workflowPath, got.File, err)
		}
	}
}

func FuzzDelivery(f *testing.F) {
	f.Add(payload(".github/workflows/a.yml"))
	f.Add(url.Values{"payload": {payload("acme/shop/.github/workflows/a.yml@main")}}.Encode())
	f.Fuzz(func(t *testing.T, body string) {
		d, err := github.ParseDelivery("workflow_run", []byte(body))
		if err != nil {
			return
		}
		// The name becomes part of a URL, and the file part of a key.
		name := d.Repository.Name
		if d.Run.ID <= 0 || d.Repository.ID <= 0 || d.File == "" || strings.Contains(d.File, "/") ||
			path.Clean("/"+name) != "/"+name || strings.Count(name, "/") != 1 || strings.ContainsAny(name, "?#%") {
			t.Errorf("%q gives %+v", body, d)
		}
	})
}
