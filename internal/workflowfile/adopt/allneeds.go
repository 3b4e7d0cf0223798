package adopt

import (
	"slices"
	"strings"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
)

// A job may read its needs whole, as in toJSON(needs) or needs.*.result. It then sees every job that is added to them.

var unsuccessful = []string{workflowfile.Failure, "cancelled", workflowfile.Skipped}

// expressions are the job's once it is rewired: its condition, and the others.
func (r *rewiring) expressions() (condition *expr.Node, others []*expr.Node) {
	for _, entry := range r.job.Entries() {
		if entry != r.job.Get("if") {
			others = append(others, entry.Expressions()...)
		}
	}
	return expr.ParseCondition(r.condition()).Root, others
}

// seesNewNeeds tells whether the rewired job reads its needs whole, and they have grown.
func (r *rewiring) seesNewNeeds() bool {
	condition, others := r.expressions()
	return len(r.newNeeds) > 0 && slices.ContainsFunc(append(others, condition), readsAllNeeds)
}

// misreadsNewNeeds tells whether one more job could change whether this one runs, or show it a success where there was none.
func (r *rewiring) misreadsNewNeeds(gateID string) bool {
	condition, others := r.expressions()
	for _, expression := range others {
		for node := range expression.All() {
			if sought(node) == workflowfile.Success && readsAllNeeds(node) {
				return true
			}
		}
	}
	// The gate's result is a success whenever it answered, but an old job's may be anything.
	addsOldJobs := slices.ContainsFunc(r.newNeeds, func(id string) bool { return id != gateID })
	return !onlySeeksTrouble(condition) || addsOldJobs && readsAllNeeds(condition)
}

// onlySeeksTrouble is true of a condition that reads its needs whole, if at all, only to run when one did not succeed.
func onlySeeksTrouble(node *expr.Node) bool {
	if node != nil && (node.Is("&&") || node.Is("||") || node.Kind == expr.Group) {
		return !slices.ContainsFunc(node.Args, func(arg *expr.Node) bool { return !onlySeeksTrouble(arg) })
	}
	return !readsAllNeeds(node) || slices.Contains(unsuccessful, sought(node))
}

func readsAllNeeds(node *expr.Node) bool {
	return slices.ContainsFunc(node.References(), workflowfile.IsAllNeeds)
}

// searchesResults is true of contains(needs.*.result, 'failure'), also through join or toJSON, and of the same for any result.
func searchesResults(node *expr.Node) bool {
	if result := sought(node); result != workflowfile.Success && !slices.Contains(unsuccessful, result) {
		return false
	}
	list := node.Args[0]
	if (list.Is("join") || list.Is("tojson")) && len(list.Args) > 0 {
		list = list.Args[0]
	}
	return slices.Equal(list.Path(), []string{"needs", "*", "result"})
}

// sought is the text that a call of contains looks for.
func sought(node *expr.Node) string {
	if !node.Is("contains") || len(node.Args) != 2 {
		return ""
	}
	return strings.ToLower(node.Args[1].Value.Text())
}
