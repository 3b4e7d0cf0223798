package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/splice"
)

// splice makes the plan's edits to the text.
func (p *plan) splice() ([]byte, error) {
	w := p.workflow
	file, jobs := splice.New(w.Source), w.Get("jobs")
	if err := unshared(jobs); err != nil {
		return nil, err
	}
	style := styleOf(w)
	style.Apart = len(w.Jobs) == 1 || file.Spaced(w.Jobs[1].Key)
	file.AddEntry(jobs.Value, w.Jobs[0].Key, p.gateJob(), style)

	for _, r := range p.changes {
		edited := []workflowfile.Entry{r.job.Entry, r.job.Get("if")}
		if len(r.newNeeds) > 0 {
			edited = append(edited, r.job.Get("needs"))
		}
		if err := cmp.Or(r.check(p.gateID), unshared(edited...)); err != nil {
			return nil, err
		}
		r.splice(file)
	}
	if p.addsDispatch {
		on := w.Get("on")
		if err := unshared(on); err != nil {
			return nil, err
		}
		file.AddEntry(on.Value, on.Entries()[0].Key, splice.Entry{Key: workflowfile.Dispatch, Value: splice.Map{}}, splice.Usual)
	}
	if p.schedule != "" {
		if err := unshared(w.Crons[0]); err != nil {
			return nil, err
		}
		file.SetScalar(w.Crons[0].Value, p.schedule)
		if cron := w.Crons[0]; cron.Value.LineComment+cron.Key.HeadComment+w.Events[workflowfile.Schedule].Items()[0].Value.HeadComment != "" {
			p.note("The comment on the cron may still tell of the old one.")
		}
	}
	return file.Bytes(), nil
}

func (r *rewiring) splice(file *splice.File) {
	job := r.job
	needs, condition := job.Get("needs"), job.Get("if")
	if needs.Given() {
		file.AddItems(needs.Value, r.newNeeds...)
	} else {
		file.AddEntry(job.Value, placeIn(job), splice.Entry{Key: "needs", Value: r.newNeeds[0]}, splice.Usual)
	}
	if job.If.Root == nil {
		file.AddEntry(job.Value, placeIn(job), splice.Entry{Key: "if", Value: r.condition()}, splice.Usual)
		return
	}
	file.EditScalar(condition.Value, r.edits())
	if job.If.Padded { // Without the line break it is right on an older server too.
		file.Chomp(condition.Value)
	}
}

// placeIn is the key before which a job's new keys go. They stand beside its `if`, so that the diff is in one piece:
// above it, unless a comment is there. With no `if`, they follow its needs, or else a leading name.
func placeIn(job *workflowfile.Job) *yaml.Node {
	keys := job.Entries()
	at := max(slices.Index(keys, cmp.Or(job.Get("if"), job.Get("needs"))), 0)
	if condition := job.Get("if"); condition.Given() && condition.Key.HeadComment != "" || slices.Contains([]string{"name", "needs"}, keys[at].Name()) {
		at++
	}
	return keys[min(at, len(keys)-1)].Key
}

// unshared refuses to edit text that stands in more than one place.
func unshared(entries ...workflowfile.Entry) error {
	for _, entry := range entries {
		node := entry.Node()
		merge := slices.IndexFunc(node.Content, func(key *yaml.Node) bool { return key.Tag == "!!merge" })
		switch {
		case merge >= 0:
			return workflowfile.Errorf(node.Content[merge].Line, "%q merges in a YAML alias with <<, so it is not all in one place: write it out", entry.Name())
		case node.Anchor == "":
		case entry.Value.Kind == yaml.AliasNode:
			return workflowfile.Errorf(entry.Line(), "%q must change, and is the YAML alias *%s, which shares its anchor's text: write it out", entry.Name(), node.Anchor)
		default:
			return workflowfile.Errorf(entry.Line(), "%q must change, and has the YAML anchor &%s, whose aliases would change too: write them out", entry.Name(), node.Anchor)
		}
	}
	return nil
}

// styleOf copies the indentation of the jobs, and of the first steps that are written as a block.
func styleOf(w *workflowfile.Workflow) splice.Style {
	style := splice.Usual
	style.Indent = max(w.Jobs[0].Key.Column-w.Get("jobs").Key.Column, 1)
	style.Dash = style.Indent
	for _, job := range w.Jobs {
		steps := job.Get("steps")
		if len(steps.Items()) == 0 || steps.Value.Kind != yaml.SequenceNode || steps.Value.Anchor != "" || splice.IsFlow(steps.Value) {
			continue
		}
		style.Dash = max(steps.Value.Column-steps.Key.Column, 0)
		style.Item = max(steps.Items()[0].Value.Column-steps.Value.Column, splice.Usual.Item)
		break
	}
	return style
}

// byHand spells the plan out for a person.
func (p *plan) byHand() string {
	var text strings.Builder
	text.WriteString("To gate it by hand, add this job:\n\n" + splice.Usual.Block(p.gateJob(), 2) + "\nand give these jobs these keys:\n\n")
	for _, r := range p.changes {
		job, condition := r.job, strings.Join(strings.Fields(r.condition()), " ")
		if job.If.Fault != nil {
			condition = "${{ " + strings.Join(r.clauses, " && ") + " && (ITS OWN CONDITION) }}"
		} else if !strings.HasPrefix(condition, "${{") {
			condition = "${{ " + condition + " }}"
		}
		fmt.Fprintf(&text, "  %s:\n    needs: [%s]\n%s", job.ID, strings.Join(r.needs(), ", "), splice.Usual.Block(splice.Entry{Key: "if", Value: condition}, 4))
	}
	if p.schedule != "" {
		fmt.Fprintf(&text, "\nChange the cron to %q.\n", p.schedule)
	}
	if p.addsDispatch {
		text.WriteString("\nAdd `workflow_dispatch:` under `on:`.\n")
	}
	return text.String() + "\nThen check it with duegate lint.\n"
}
