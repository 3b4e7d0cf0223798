package oidc

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-jose/go-jose/v4/jwt"
)

// Claims identify the run that asks. SHA, Ref and HeadRef may be empty; the rest never are.
type Claims struct {
	// Repository is owner/name.
	Repository                   string
	RepositoryID, OwnerID, RunID int64
	RunAttempt                   int
	Event, SHA, Ref, HeadRef     string
	// Workflow is the file name of the run's own workflow, not of a reusable one that it calls.
	Workflow string
	// Actor is the login behind the run's first attempt, or empty.
	Actor string
	// Public is false unless the token says so, so that unknown is not free.
	Public bool
}

type rawClaims struct {
	jwt.Claims
	Repository   string `json:"repository"`
	RepositoryID string `json:"repository_id"`
	OwnerID      string `json:"repository_owner_id"`
	RunID        string `json:"run_id"`
	RunAttempt   string `json:"run_attempt"`
	Event        string `json:"event_name"`
	SHA          string `json:"sha"`
	Ref          string `json:"ref"`
	HeadRef      string `json:"head_ref"`
	WorkflowRef  string `json:"workflow_ref"`
	Actor        string `json:"actor"`
	Visibility   string `json:"repository_visibility"`
}

func readClaims(payload []byte) (raw rawClaims, err error) {
	err = json.Unmarshal(payload, &raw)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return raw, fmt.Errorf("the token's %s claim has the wrong type", strings.TrimPrefix(wrong.Field, "Claims."))
	} else if err != nil {
		return raw, fmt.Errorf("the token's claims cannot be read: %w", err)
	}
	return raw, nil
}

var (
	repositoryPattern = regexp.MustCompile(`^[\w.-]+/[\w.-]+$`)
	// Both the file and the ref may hold an @, so the file's extension marks where it ends.
	workflowPattern = regexp.MustCompile(`^([^/]+?\.(?i:ya?ml))@.`)
)

func (raw rawClaims) identity() (Claims, error) {
	claims := Claims{Repository: raw.Repository, Event: raw.Event, SHA: raw.SHA, Ref: raw.Ref, HeadRef: raw.HeadRef}
	claims.Public = raw.Visibility == "public"
	claims.Workflow, claims.Actor = workflowFile(raw.WorkflowRef, raw.Repository), raw.Actor
	err := cmp.Or(
		require("repository", repositoryPattern.MatchString(raw.Repository), "owner/name"),
		parseID("repository_id", raw.RepositoryID, &claims.RepositoryID),
		parseID("repository_owner_id", raw.OwnerID, &claims.OwnerID),
		parseID("run_id", raw.RunID, &claims.RunID),
		parseID("run_attempt", raw.RunAttempt, &claims.RunAttempt),
		require("event_name", raw.Event != "", "an event"),
		require("workflow_ref", claims.Workflow != "", "a file in .github/workflows of the token's own repository"),
	)
	if err != nil {
		return Claims{}, err
	}
	return claims, nil
}

func require(claim string, ok bool, want string) error {
	if ok {
		return nil
	}
	return fmt.Errorf("the token's %s claim is missing or is not %s", claim, want)
}

func parseID[T int | int64](claim, text string, id *T) error {
	value, err := strconv.ParseInt(text, 10, 64)
	*id = T(value)
	return require(claim, err == nil && *id > 0, "a positive number")
}

// workflowFile is FILE in repository/.github/workflows/FILE@ref, or "" if workflowRef has any other form.
func workflowFile(workflowRef, repository string) string {
	owner, rest, _ := strings.Cut(workflowRef, "/.github/workflows/")
	match := workflowPattern.FindStringSubmatch(rest)
	if match == nil || !strings.EqualFold(owner, repository) {
		return ""
	}
	return match[1]
}
