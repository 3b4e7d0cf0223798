package github

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	gogithub "github.com/google/go-github/v66/github"

	"duegate/core/evidence"
	"duegate/internal/history"
)

// Signed tells whether signature, an X-Hub-Signature-256 header, is right for the raw body under any of the secrets.
func Signed(body []byte, signature string, secrets []string) bool {
	// go-github would also take SHA-1, and an empty secret.
	return strings.HasPrefix(signature, "sha256=") && slices.ContainsFunc(secrets, func(secret string) bool {
		return secret != "" && gogithub.ValidateSignature(signature, body, []byte(secret)) == nil
	})
}

// Delivery is the news that a run has finished.
type Delivery struct {
	Repository history.Repository
	File       string
	Run        evidence.Run
	// Public is false unless GitHub says so, so that unknown is not free.
	Public bool
}

var (
	// workflowPath may have the repository before it and a ref after it.
	workflowPath   = regexp.MustCompile(`^(?:([^/]+/[^/]+)/)?\.github/workflows/([^/]+?\.(?i:ya?ml))(?:@.*)?$`)
	repositoryName = regexp.MustCompile(`^[\w-][\w.-]*/\.*[\w-][\w.-]*$`)
)

// ParseDelivery reads a webhook's body, as JSON or as a form. The error says why it is of no interest.
func ParseDelivery(event string, body []byte) (Delivery, error) {
	if event != "workflow_run" {
		return Delivery{}, errors.New("the event is not workflow_run")
	}
	// The body decides, since its Content-Type is not signed.
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff")))
	if !bytes.HasPrefix(body, []byte("{")) {
		form, _ := url.ParseQuery(string(body))
		body = []byte(form.Get("payload"))
	}
	var payload struct {
		Action     string         `json:"action"`
		Run        wireRun        `json:"workflow_run"`
		Repository wireRepository `json:"repository"`
		Workflow   struct {
			Path string `json:"path"`
		} `json:"workflow"`
	}
	if err := decodeLeniently(body, &payload); err != nil {
		return Delivery{}, fmt.Errorf("the body is not JSON: %w", err)
	}
	repo := history.Repository{ID: payload.Repository.ID, OwnerID: payload.Repository.Owner.ID, Name: payload.Repository.FullName}
	path := workflowPath.FindStringSubmatch(cmp.Or(payload.Run.Path, payload.Workflow.Path))
	payload.Run.Status = cmp.Or(payload.Run.Status, payload.Action)
	switch {
	case payload.Action != "completed":
		return Delivery{}, errors.New("the run has not completed")
	case payload.Run.ID <= 0 || repo.ID <= 0 || !repositoryName.MatchString(repo.Name):
		return Delivery{}, errors.New("it names no run and repository")
	case path == nil || path[1] != "" && !strings.EqualFold(path[1], repo.Name):
		return Delivery{}, errors.New("the run is not of one of the repository's workflow files")
	}
	private := payload.Repository.Private
	return Delivery{Repository: repo, File: path[2], Run: payload.Run.in(repo), Public: private != nil && !*private}, nil
}
