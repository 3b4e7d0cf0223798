package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"duegate/core/evidence"
	"duegate/core/nearest"
	"duegate/internal/request"
	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
)

// reads is the `job` or `step` input as the service reads it, with those of its patterns that leave nothing out.
// Both are empty if the input is not given, or cannot be told.
func (g *gate) reads(input string) (read evidence.Gate, wanted []string) {
	text, known := g.literal(input)
	if !g.asks() || !known || text == "" {
		return evidence.Gate{}, nil
	}
	ask, err := request.Decide(request.Fields{input: text}, workflowfile.Tick)
	if err != nil {
		return evidence.Gate{}, nil
	}
	wanted = strings.Split(ask.Gate.Job+ask.Gate.Step, "\n")
	if len(wanted) > 1 {
		wanted = slices.DeleteFunc(wanted, func(pattern string) bool { return strings.HasPrefix(pattern, "!") })
	}
	return ask.Gate, wanted
}

func (g *gate) findWork() {
	read, wanted := g.reads("job")
	kept := evidence.Gate{Job: "*\n" + read.Job}
	for _, job := range g.workflow.Jobs {
		named := expr.No
		for _, pattern := range wanted {
			named = named.Or(g.names(pattern, job))
		}
		if named != expr.No && kept.Matches(job.Listed().Sample()) {
			g.candidates = append(g.candidates, job)
			if named == expr.Yes && g.inScope(job) {
				g.work = append(g.work, job)
			}
		}
	}
	// If only one job may be meant, it is: unless it is a call, whose jobs may bear any name.
	if len(g.candidates) == 1 && !g.candidates[0].Calls() && g.inScope(g.candidates[0]) {
		g.work = g.candidates
	}
}

// names tells whether a pattern matches a job. The service's matcher judges what the file says of the name, and a
// name with holes may also match if some filling of them would.
func (g *gate) names(pattern string, job *workflowfile.Job) expr.Truth {
	if (evidence.Gate{Job: pattern}).Matches(job.Listed().Sample()) {
		return expr.Yes
	}
	for _, name := range job.ListedAs() {
		if g.workflow.On(workflowfile.Called) && strings.Contains(pattern, " / ") {
			name = workflowfile.NameOf("${{ caller }} / ") + " " + name
		}
		if !name.Whole() && slices.ContainsFunc(readings(name, strings.Contains(pattern, " / ")), func(part workflowfile.Name) bool { return part.Fits(strings.ToLower(pattern)) }) {
			return expr.Unknown
		}
	}
	return expr.No
}

// readings lists every part of a name that a pattern might be compared with, and more: it errs towards a match.
func readings(name workflowfile.Name, withCallers bool) (parts []workflowfile.Name) {
	const longest = 300
	if len(name) > longest {
		return []workflowfile.Name{workflowfile.NameOf("${{ anything }}")}
	}
	for text, more := strings.ToLower(string(name)), true; more; _, text, more = strings.Cut(text, " / ") {
		parts = append(parts, workflowfile.Name(text))
		for i, r := range text {
			if r == '(' || r == ' ' && !workflowfile.Name(text[i:min(i+2, len(text))]).Whole() {
				parts = append(parts, workflowfile.Name(strings.TrimSpace(text[:i])))
			}
		}
		if withCallers {
			break
		}
	}
	return parts
}

var certainty = map[Level]string{Fault: "will never", Warning: "may never"}

func (g *gate) checkJobNames() {
	// A reusable workflow that hands out its answer gates its caller's jobs.
	if g.workflow.Events[workflowfile.Called].Get("outputs").Given() {
		return
	}
	_, wanted := g.reads("job")
	for _, pattern := range wanted {
		if level, advice := g.adviseOn(pattern); advice != "" {
			g.report(g.Input("job"), "job-unmatched", level, "No job of this file will be listed as %q, so its runs %s count. %s", pattern, certainty[level], advice)
		}
	}
}

// adviseOn says what to write in place of a pattern that names no job, and is blank if it may name one.
func (g *gate) adviseOn(pattern string) (Level, string) {
	surely := func(job *workflowfile.Job) bool { return g.names(pattern, job) == expr.Yes }
	maybe := func(job *workflowfile.Job) bool { return g.names(pattern, job) != expr.No }
	byID := g.workflow.Job(pattern)
	switch unsure := slices.DeleteFunc(slices.Clone(g.candidates), func(job *workflowfile.Job) bool { return !maybe(job) }); {
	case slices.ContainsFunc(unsure, surely):
		return "", ""
	case len(unsure) > 0 && byID != nil && !maybe(byID):
		return Warning, fmt.Sprintf("That is an id, and GitHub lists a job by its name: write %q, unless a job of %q is meant.", byID.Listed().Pattern(), unsure[0].ID)
	case len(unsure) > 0:
		if i := slices.IndexFunc(unsure, func(job *workflowfile.Job) bool {
			return job.Calls() && (job == byID || strings.EqualFold(job.Title(), pattern))
		}); i >= 0 {
			return Warning, fmt.Sprintf("That is a caller, and GitHub lists the jobs that it calls: write %q, or one of their names for the *.", unsure[i].Listed().Pattern())
		}
		return "", ""
	case slices.ContainsFunc(g.workflow.Jobs, surely):
		return Fault, "The patterns with ! leave out every job that it matches: narrow them."
	case byID != nil:
		return Fault, fmt.Sprintf("That is an id, and GitHub lists a job by its name: write %q.", byID.Listed().Pattern())
	}
	// The work is most likely among the jobs that wait for the gate.
	var names []string
	afterGate := g.workflow.After(g.Job)
	waited := slices.ContainsFunc(g.workflow.Jobs, func(job *workflowfile.Job) bool { return afterGate[job] })
	for _, job := range g.workflow.Jobs {
		if afterGate[job] || !waited {
			names = append(names, job.Listed().Pattern())
		}
	}
	return Fault, fmt.Sprintf("The nearest is %q.", nearest.Name(pattern, names))
}

// runnersSteps are the steps that GitHub adds to those in the file.
var runnersSteps = []string{
	"Set up job", "Set up runner", "Initialize containers", "Stop containers", "Complete runner", "Complete job",
}

func (g *gate) checkStepNames() {
	if g.candidates == nil || slices.ContainsFunc(g.candidates, (*workflowfile.Job).Calls) {
		return
	}
	var listed []workflowfile.Name
	var offers []string
	for _, name := range runnersSteps {
		listed = append(listed, workflowfile.Name(name))
	}
	for _, job := range g.candidates {
		for _, step := range job.Steps {
			listed, offers = append(listed, step.Listed()), append(offers, step.Listed().Pattern())
			if uses := workflowfile.NameOf(step.Get("uses").Text()); uses != "" {
				listed = append(listed, "Pre "+step.Listed(), "Post "+step.Listed(), "Build "+uses)
			}
		}
	}
	_, wanted := g.reads("step")
	for _, pattern := range wanted {
		if !slices.ContainsFunc(listed, func(name workflowfile.Name) bool { return name.MayBeStep(pattern) }) {
			g.report(g.Input("step"), "step-unmatched", Fault, "No step of the work will be listed as %q (case matters), so its runs will never count. The nearest is %q.",
				pattern, nearest.Name(pattern, offers))
		}
	}
}

// scope is the one that a decide asks about, and whether that is known.
func (g *gate) scope() (string, bool) {
	name := "scope"
	if !g.given(name) {
		name = "path"
	}
	text, known := g.literal(name)
	scope, err := request.ParseScope(text)
	return scope, known && err == nil && g.mode == decide
}

// inScope is false for a job whose marker shows it to be another gate's work.
func (g *gate) inScope(job *workflowfile.Job) bool {
	scope, known := g.scope()
	_, marker, marked := strings.Cut(string(workflowfile.NameOf(job.Title())), workflowfile.MarkerStart)
	marker, _, _ = strings.Cut(marker, ")")
	return !marked || known && workflowfile.Name(marker).Fits(" "+scope) || !known && !workflowfile.Name(marker).Whole()
}

// mayBeMarked is false only if the file shows that a job's name will hold no marker.
func (g *gate) mayBeMarked(job *workflowfile.Job) bool {
	strategy := job.Get("strategy")
	if job.Calls() || strings.Contains(job.Title(), "scoped: ") || strategy.Mentions("scoped: ") {
		return true
	}
	// No scope holds a parenthesis, so neither does a matrix that is written out or made of the selected scopes.
	plainMatrix := !slices.ContainsFunc(strategy.References(), func(path []string) bool { return path[len(path)-1] != "selected" && !g.readsAnswer(job, strategy) })
	return slices.ContainsFunc(job.Get("name").References(), func(path []string) bool { return path[0] != "matrix" || !plainMatrix })
}

func (g *gate) checkMarker() {
	const id = "marker-missing"
	if g.candidates == nil || g.workflow.On(workflowfile.Called) { // The caller's name may hold the marker.
		return
	}
	if scope, known := g.scope(); known && scope != "" {
		if !slices.ContainsFunc(g.candidates, func(job *workflowfile.Job) bool { return g.inScope(job) && g.mayBeMarked(job) }) {
			job := g.candidates[0]
			g.report(cmp.Or(job.Get("name"), job.Entry), id, Fault, "The job %q has no marker of the scope %q, so the run history cannot show that its work was done. End its name with \"(scoped: %s)\".", job.ID, scope, scope)
		}
	}
	for _, job := range g.work {
		if g.mode == selecting && g.readsAnswer(job, job.Get("strategy")) && !g.mayBeMarked(job) {
			g.report(cmp.Or(job.Get("name"), job.Entry), id, Fault, "The legs of the job %q have no marker, so one that fails or succeeds will stand for every scope. End its name with \"(scoped: ${{ matrix.KEY }})\".", job.ID)
		}
	}
}
