package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"duegate/internal/request"
)

// Expected is a gate that the rollout has delivered, and that should therefore be asking.
type Expected struct {
	Repository string `json:"repository"`
	Workflow   string `json:"workflow"`
	Scope      string `json:"scope"`
}

func (g Expected) String() string {
	if g.Scope == "" {
		return g.Repository + " " + g.Workflow
	}
	return fmt.Sprintf("%s %s (scope %s)", g.Repository, g.Workflow, g.Scope)
}

// key ignores the case of the repository's name, as GitHub does.
func (g Expected) key() Expected {
	g.Repository = strings.ToLower(g.Repository)
	return g
}

// ParseExpected reads the JSON of the rollout's expected_gates output, alone or among all of Terraform's outputs.
// The list that it returns may be empty, but is not nil.
func ParseExpected(text []byte) ([]Expected, error) {
	var outputs struct {
		Gates struct{ Value json.RawMessage } `json:"expected_gates"`
	}
	if json.Unmarshal(text, &outputs) == nil && outputs.Gates.Value != nil {
		text = outputs.Gates.Value
	}
	var entries []json.RawMessage
	if json.Unmarshal(text, &entries) != nil || entries == nil {
		return nil, errors.New("it is not a JSON list of {repository, workflow, scope}: save `terraform output -json expected_gates`")
	}
	gates, seen := []Expected{}, map[Expected]bool{}
	for i, entry := range entries {
		gate, err := parseEntry(entry)
		if err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
		if !seen[gate.key()] {
			gates, seen[gate.key()] = append(gates, gate), true
		}
	}
	return gates, nil
}

func parseEntry(entry json.RawMessage) (gate Expected, err error) {
	if json.Unmarshal(entry, &gate) != nil {
		return gate, errors.New("it is not an object whose repository, workflow and scope are text")
	}
	if gate.Repository, err = request.ParseRepository(gate.Repository); err != nil {
		return gate, fmt.Errorf("repository: %w", err)
	}
	if gate.Workflow, err = request.ParseWorkflowFile(gate.Workflow); err != nil {
		return gate, fmt.Errorf("workflow: %w", err)
	}
	if gate.Scope, err = request.ParseScope(gate.Scope); err != nil {
		return gate, fmt.Errorf("scope: %w", err)
	}
	return gate, nil
}

// checkExpected finds what no alarm can: a gate that has never asked has no clock to fall silent.
func (e *exam) checkExpected(context.Context) {
	if e.Expected == nil {
		return
	}
	if e.asked == nil {
		e.fault("expected-unchecked", "Without the store, nothing shows which gates have asked.", "Pass --table, or mend the store.")
		return
	}
	var missing []string
	for _, gate := range e.Expected {
		if !e.asked[gate.key()] {
			missing = append(missing, gate.String())
		}
	}
	if slices.Sort(missing); len(missing) > 0 {
		e.fault("expected-never-asked", fmt.Sprintf("Expected gates that have never asked: %d of %d.", len(missing), len(e.Expected)),
			"Merge the rollout's pull request and wait for the first tick. If one has passed, check that Actions is enabled, and read the gate job's warnings.",
			missing...)
		return
	}
	e.ok("expected", fmt.Sprintf("Every expected gate has asked, of %d.", len(e.Expected)))
}
