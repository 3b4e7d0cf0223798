package adopt

import (
	"slices"
	"strings"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
	"duegate/internal/workflowfile/splice"
)

// guard is the clauses that go before a job's own condition.
//
// A root gets !cancelled(), so that a broken gate does not stop it. Any other job that is guarded has a status function
// already, and another would let it run after a failure.
func (p *plan) guard(job *workflowfile.Job) []string {
	test := "needs." + p.gateID + ".outputs.run != 'false'"
	if len(job.Needs) > 0 || keepsAStatus(job.If) {
		return []string{test}
	}
	return []string{"!cancelled()", test}
}

// inARoot is what success() and failure() come to in a job that needs nothing. Left alone, they would turn on the gate.
var inARoot = map[string]string{"success": "!cancelled()", "failure": "false"}

// keepsAStatus tells whether a root's condition will still call a status function, without which success() is implied.
func keepsAStatus(condition expr.Condition) bool {
	for node := range condition.Root.All() {
		if node.IsStatus() && !node.Is("failure") {
			return true
		}
	}
	return false
}

// conditionEdits guard a job's own condition. Their offsets are in its value.
func (p *plan) conditionEdits(job *workflowfile.Job) []splice.Edit {
	root, guard := job.If.Root, p.guard(job)
	if root.Start == 0 && splice.IsPlain(job.Get("if").Node()) { // YAML would take a leading ! for a tag.
		slices.Reverse(guard)
	}
	insert := func(at int, text string) splice.Edit { return splice.Edit{Start: at, End: at, Text: text} }
	edits := []splice.Edit{insert(root.Start, strings.Join(guard, " && ")+" && ")}
	// Parentheses also tell lint that a !cancelled() beside other needs is the job's own.
	if root.Is("||") || len(job.Needs) > 0 && slices.ContainsFunc(root.Conjuncts(), func(part *expr.Node) bool { return part.String() == "!cancelled()" }) {
		edits = append(edits, insert(root.Start, "("), insert(root.End, ")"))
	}
	for node := range root.All() {
		if same := inARoot[node.Name]; same != "" && node.IsStatus() && len(job.Needs) == 0 {
			edits = append(edits, splice.Edit{Start: node.Start, End: node.End, Text: same})
		}
	}
	return edits
}

// condition is a job's new `if`.
func (p *plan) condition(job *workflowfile.Job) string {
	if job.If.Root == nil {
		return "${{ " + strings.Join(p.guard(job), " && ") + " }}"
	}
	return strings.TrimSpace(splice.Apply(job.Get("if").Text(), p.conditionEdits(job)))
}

// guardable refuses a job whose meaning could change in another way than was meant.
func (p *plan) guardable(job *workflowfile.Job) error {
	condition, needs := job.Get("if"), job.Get("needs")
	for _, entry := range []workflowfile.Entry{condition, needs} {
		if entry.IsScalar() && strings.TrimSpace(entry.Text()) == "" {
			return workflowfile.Errorf(entry.Line(), "YAML reads the %s of the job %q as empty: delete it, or put its value in quotes", entry.Name(), job.ID)
		}
	}
	if job.If.Fault != nil {
		return workflowfile.Errorf(condition.Line(), "the condition of the job %q cannot be extended: %w", job.ID, job.If.Fault)
	}
	if countsSuccesses(job.Expressions()) || readsAllNeeds(job.If.Root) {
		return workflowfile.Errorf(job.Line(), "the job %q reads all of its needs at once, and the gate's success would count among them: name each job that it means", job.ID)
	}
	if slices.ContainsFunc(job.Expressions(), readsAllNeeds) {
		p.note("The job %q reads all of its needs at once, and %s is now one of them.", job.ID, p.gateID)
	}
	return nil
}

// readsAllNeeds finds needs.* and toJSON(needs). To look there for anything but a success is safe.
func readsAllNeeds(node *expr.Node) bool {
	switch {
	case node == nil || slices.Contains([]string{"failure", "cancelled", "skipped"}, sought(node)):
		return false
	case node.Path() != nil:
		path := node.Path()
		return path[0] == "needs" && (len(path) == 1 || path[1] == "*")
	}
	return slices.ContainsFunc(node.Args, readsAllNeeds)
}

func countsSuccesses(expressions []*expr.Node) bool {
	for _, expression := range expressions {
		for node := range expression.All() {
			if sought(node) == workflowfile.Success && readsAllNeeds(node) {
				return true
			}
		}
	}
	return false
}

// sought is the text that a call of contains looks for.
func sought(node *expr.Node) string {
	if !node.Is("contains") || len(node.Args) != 2 {
		return ""
	}
	return strings.ToLower(node.Args[1].Value.Text())
}
