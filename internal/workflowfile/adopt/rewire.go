package adopt

import (
	"slices"
	"strings"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
	"duegate/internal/workflowfile/splice"
)

const notCancelled = "!cancelled()"

// rewiring is the change to the needs and the condition of one old job.
//
// success() and failure() look at every job above, and so at the gate, which is skipped on a push and may fail. A job
// below the gate therefore gets them spelt out as tests of the old jobs' results. So does one that only implies success().
type rewiring struct {
	job *workflowfile.Job
	// newNeeds are the gate, if the job must read its answer, and the jobs further up whose results it must now read.
	newNeeds []string
	// clauses go before the job's own condition, and spellings replace parts of it.
	clauses   []string
	spellings []splice.Edit
}

// rewire lists the jobs that must change, in the file's order.
func (p *plan) rewire() (changes []*rewiring) {
	obeying := p.runningOnASkip()
	below := p.workflow.After(obeying...)
	for _, job := range p.workflow.Jobs {
		obeys := slices.Contains(obeying, job)
		switchedOff := job.If.Holds(func([]string) expr.Value { return expr.Hidden(expr.Unknown) }) == expr.No
		if !obeys && (!below[job] || switchedOff) {
			continue
		}
		r := &rewiring{job: job}
		if obeys {
			r.newNeeds, r.clauses = []string{p.gateID}, []string{"needs." + p.gateID + ".outputs.run != 'false'"}
		}
		r.spellStatus(p.workflow)
		r.spellSearches()
		if len(r.clauses)+len(r.spellings) > 0 {
			changes = append(changes, r)
		}
	}
	return changes
}

// runningOnASkip asks of each job whether it could run although every other old job was skipped.
func (p *plan) runningOnASkip() []*workflowfile.Job {
	skipped := map[*workflowfile.Job]string{}
	for _, job := range p.workflow.Jobs {
		skipped[job] = workflowfile.Skipped
	}
	running := map[*workflowfile.Job]bool{}
	for _, event := range p.asking {
		run := p.workflow.Play(workflowfile.Scenario{Event: event, Results: skipped})
		for _, job := range p.workflow.Jobs {
			running[job] = running[job] || run.Holds(job) != expr.No
		}
	}
	return without(p.workflow.Jobs, func(job *workflowfile.Job) bool { return !running[job] })
}

// spellStatus leaves the condition a status function that does not see the gate, for with none success() is implied.
func (r *rewiring) spellStatus(w *workflowfile.Workflow) {
	keepsAStatus := false
	for node := range r.job.If.Root.All() {
		switch {
		case node.Is("success"):
			r.spell(node, " && ", append(r.tests(decidingSuccess(w, r.job), workflowfile.Success), notCancelled))
		case node.Is("failure"):
			r.spell(node, " || ", r.tests(above(w, r.job), workflowfile.Failure))
			continue
		}
		keepsAStatus = keepsAStatus || node.IsStatus()
	}
	if !r.job.If.HasStatus() {
		r.clauses = append(r.clauses, slices.DeleteFunc(r.tests(decidingSuccess(w, r.job), workflowfile.Success), r.hasClause)...)
	}
	if !keepsAStatus {
		r.clauses = slices.Insert(r.clauses, 0, notCancelled)
	}
}

func (r *rewiring) hasClause(text string) bool {
	clause, err := expr.Parse(text)
	return err == nil && r.job.If.Root != nil && slices.ContainsFunc(r.job.If.Root.Conjuncts(), func(part *expr.Node) bool { return part.String() == clause.String() })
}

// spellSearches keeps contains(needs.*.result, 'failure') and its like to the jobs that it used to search.
func (r *rewiring) spellSearches() {
	for node := range r.job.If.Root.All() {
		if len(r.newNeeds) > 0 && searchesResults(node) {
			r.spell(node, " || ", r.tests(r.job.Needs, sought(node)))
		}
	}
}

// tests compares each job's result. A condition can read only the jobs in `needs`, so any other is added there.
func (r *rewiring) tests(jobs []*workflowfile.Job, result string) (tests []string) {
	for _, job := range jobs {
		if !slices.Contains(r.job.Needs, job) {
			r.newNeeds = appendNew(r.newNeeds, job.ID)
		}
		tests = append(tests, "needs."+job.ID+".result == '"+result+"'")
	}
	return tests
}

func (r *rewiring) spell(node *expr.Node, operator string, parts []string) {
	text := strings.Join(parts, operator)
	switch isConjunct := slices.Contains(r.job.If.Root.Conjuncts(), node); {
	case len(parts) == 0:
		text = "false"
	case text == notCancelled, isConjunct && !strings.Contains(text, "||"):
	default:
		text = "(" + text + ")"
	}
	r.spellings = append(r.spellings, splice.Edit{Start: node.Start, End: node.End, Text: text})
}

// above lists the jobs that a job needs, directly or through others.
func above(w *workflowfile.Workflow, job *workflowfile.Job) []*workflowfile.Job {
	before := w.Before(job)
	return without(w.Jobs, func(other *workflowfile.Job) bool { return !before[other] })
}

// decidingSuccess lists a job's needs, and the jobs above them whose success no other's proves: one with always() proves none.
func decidingSuccess(w *workflowfile.Workflow, job *workflowfile.Job) []*workflowfile.Job {
	all := above(w, job)
	proven := w.Before(without(all, func(other *workflowfile.Job) bool { return !other.If.NeedsSuccess() })...)
	return without(all, func(other *workflowfile.Job) bool { return proven[other] && !slices.Contains(job.Needs, other) })
}

// needs is the job's new list.
func (r *rewiring) needs() []string { return slices.Concat(r.newNeeds, workflowfile.IDs(r.job.Needs)) }

// edits change the job's own condition. Their offsets are in its value.
func (r *rewiring) edits() (edits []splice.Edit) {
	root, before, after := r.job.If.Root, r.clauses, ""
	insert := func(at int, text string) { edits = append(edits, splice.Edit{Start: at, End: at, Text: text}) }
	if root.Start == 0 && splice.IsPlain(r.job.Get("if").Node()) && slices.Contains(before, notCancelled) {
		before, after = before[1:], " && "+notCancelled // YAML would take a leading ! for a tag.
	}
	if len(before) > 0 {
		insert(root.Start, strings.Join(before, " && ")+" && ")
	}
	// Parentheses also tell lint that a !cancelled() beside other needs is the job's own.
	forgives := len(r.job.Needs) > 0 && r.hasClause(notCancelled)
	if len(r.clauses) > 0 && (root.Is("||") || forgives) {
		insert(root.Start, "(")
		after = ")" + after
	}
	if after != "" {
		insert(root.End, after)
	}
	return append(edits, r.spellings...)
}

// condition is the job's new `if`.
func (r *rewiring) condition() string {
	if r.job.If.Root == nil {
		return "${{ " + strings.Join(r.clauses, " && ") + " }}"
	}
	return strings.TrimSpace(splice.Apply(r.job.Get("if").Text(), r.edits()))
}

// check refuses a job whose meaning could change in another way than was meant.
func (r *rewiring) check(gateID string) error {
	job := r.job
	for _, entry := range []workflowfile.Entry{job.Get("if"), job.Get("needs")} {
		if entry.IsScalar() && strings.TrimSpace(entry.Text()) == "" {
			return workflowfile.Errorf(entry.Line(), "YAML reads the %s of the job %q as empty: delete it, or put its value in quotes", entry.Name(), job.ID)
		}
	}
	if job.If.Fault != nil {
		return workflowfile.Errorf(job.Get("if").Line(), "the condition of the job %q cannot be extended: %w", job.ID, job.If.Fault)
	}
	if len(r.newNeeds) > 0 && r.misreadsNewNeeds(gateID) {
		return workflowfile.Errorf(job.Line(), "the job %q reads all of its needs at once, and the result of %s would count among them: name each job that it means", job.ID, quoteAll(r.newNeeds))
	}
	return nil
}
