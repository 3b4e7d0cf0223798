package oidc

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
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
}

type rawClaims struct {
	NotBefore                                            float64
	Repository, RepositoryID, OwnerID, RunID, RunAttempt string
	Event, SHA, Ref, HeadRef, WorkflowRef                string
}

func (raw *rawClaims) text(claim string) *string {
	switch claim {
	case "repository":
		return &raw.Repository
	case "repository_id":
		return &raw.RepositoryID
	case "repository_owner_id":
		return &raw.OwnerID
	case "run_id":
		return &raw.RunID
	case "run_attempt":
		return &raw.RunAttempt
	case "event_name":
		return &raw.Event
	case "sha":
		return &raw.SHA
	case "ref":
		return &raw.Ref
	case "head_ref":
		return &raw.HeadRef
	case "workflow_ref":
		return &raw.WorkflowRef
	}
	return nil
}

// readClaims takes a payload that go-oidc has found to be JSON. Decoding it again would cost a third of the signature.
func readClaims(payload []byte) (raw rawClaims, err error) {
	for name, value := range gjson.ParseBytes(payload).ForEach {
		switch text := raw.text(name.Str); {
		case value.Type == gjson.Null:
		case text != nil && value.Type == gjson.String:
			*text = value.Str
		case name.Str == "nbf" && value.Type == gjson.Number:
			raw.NotBefore = value.Num
		case text != nil || name.Str == "nbf":
			return raw, fmt.Errorf("the token's %s claim has the wrong type", name.Str)
		}
	}
	return raw, nil
}

var (
	repositoryPattern = regexp.MustCompile(`^[\w.-]+/[\w.-]+$`)
	// Both the file and the ref may hold an @, so the file's extension marks where it ends.
	workflowPattern = regexp.MustCompile(`^([^/]+?\.(?i:ya?ml))@.`)
)

func parseClaims(payload []byte, now time.Time) (Claims, error) {
	raw, err := readClaims(payload)
	if err != nil {
		return Claims{}, err
	}
	if from := time.Unix(int64(raw.NotBefore), 0); from.After(now.Add(clockSkew)) {
		return Claims{}, fmt.Errorf("the token is not valid before %s (nbf)", from.UTC().Format(time.RFC3339))
	}
	claims := Claims{Repository: raw.Repository, Event: raw.Event, SHA: raw.SHA, Ref: raw.Ref, HeadRef: raw.HeadRef}
	claims.Workflow = workflowFile(raw.WorkflowRef, raw.Repository)
	err = cmp.Or(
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
