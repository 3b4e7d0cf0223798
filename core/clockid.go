package core

import (
	"strings"

	"duegate/core/evidence"
)

// ClockID tells a clock from the others of its workflow. Job and Step are the gate's patterns, with their defaults filled in.
type ClockID struct {
	Job    string `json:"job"`
	Step   string `json:"step"`
	Branch string `json:"branch"`
	Scope  string `json:"scope"`
}

func (g *gateState) clockID(scope string) ClockID { return ClockOf(g.Gate, scope) }

// ClockOf is the clock that answers an ask of a gate about a scope.
func ClockOf(g evidence.Gate, scope string) ClockID {
	return ClockID{g.JobPattern(), g.StepName(), g.Branch, scope}
}

// Parts are the same for every spelling of one clock, since a job's name is matched in any case. Stored digests are made of them.
func (id ClockID) Parts() []string {
	return []string{strings.ToLower(id.Job), id.Step, id.Branch, id.Scope}
}

// Same tells whether two ids name one clock.
func (id ClockID) Same(other ClockID) bool {
	return strings.EqualFold(id.Job, other.Job) && id.Step == other.Step && id.Branch == other.Branch && id.Scope == other.Scope
}
