package adopt

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
	"duegate/internal/workflowfile/splice"
)

var (
	// standardLabel finds one of GitHub's own labels, alone or as a string in an expression.
	standardLabel = regexp.MustCompile(`(?i)(^|['"])(ubuntu|windows|macos)-(latest|slim|\d)`)
	unlikeLinux   = regexp.MustCompile(`(?i)\b(win(dows)?|mac(os)?|osx)`)
)

// ownRunner is a `runs-on` that is not one of GitHub's standard runners.
type ownRunner struct {
	job   *workflowfile.Job
	value any
}

// chooseRunner gives the gate one of the workflow's own runners if it uses none of GitHub's: its organisation may have
// none, and every tick would wait a day in the queue. It prefers Linux, and then a job that is not the costly work.
func (p *plan) chooseRunner(work []*workflowfile.Job) any {
	const usual = "ubuntu-slim"
	if p.RunsOn != "" {
		return p.RunsOn
	}
	var own []ownRunner
	for _, job := range p.workflow.Jobs {
		for _, runsOn := range runnersOf(job) {
			if isStandard(runsOn) {
				return usual
			}
			if value, ok := copyOf(runsOn); ok {
				own = append(own, ownRunner{job, value})
			}
		}
	}
	if len(own) == 0 {
		return usual
	}
	unfitness := func(r ownRunner) (n int) {
		if unlikeLinux.MatchString(splice.Usual.Block(splice.Entry{Value: r.value}, 0)) {
			n += 2
		}
		if slices.Contains(work, r.job) {
			n++
		}
		return n
	}
	best := slices.MinFunc(own, func(a, b ownRunner) int { return cmp.Compare(unfitness(a), unfitness(b)) })
	p.note("No job names one of GitHub's standard runners, so the gate takes a runner of the job %q, which needs bash, curl and jq. Use --runs-on to give it a smaller one.", best.job.ID)
	return best.value
}

// runnersOf is a job's `runs-on`, or the values that its matrix lists for it.
func runnersOf(job *workflowfile.Job) (runners []workflowfile.Entry) {
	runsOn, matrix := job.Get("runs-on"), job.Get("strategy").Get("matrix")
	var path []string
	if whole := expr.ParseCondition(runsOn.Text()).Root; whole != nil && expr.Has(runsOn.Text()) {
		path = whole.Path()
	}
	if len(path) < 2 || path[0] != "matrix" {
		return []workflowfile.Entry{runsOn}
	}
	values := matrix.Get(path[1]).Items()
	for _, leg := range matrix.Get("include").Items() {
		values = append(values, leg.Get(path[1]))
	}
	for _, value := range values {
		for _, key := range path[2:] {
			value = value.Get(key)
		}
		runners = append(runners, value)
	}
	return runners
}

func isStandard(runsOn workflowfile.Entry) bool {
	named := slices.ContainsFunc(slices.Collect(runsOn.Scalars()), func(label workflowfile.Entry) bool { return standardLabel.MatchString(label.Text()) })
	return named && !runsOn.Get("group").Given() && (runsOn.IsScalar() || !runsOn.Mentions("self-hosted"))
}

// copyOf leaves out the labels that mean nothing outside their job, such as a matrix's. It is false if none is left.
func copyOf(runsOn workflowfile.Entry) (value any, ok bool) {
	switch runsOn.Node().Kind {
	case yaml.SequenceNode:
		var labels splice.Texts
		for _, label := range runsOn.Items() {
			if isPortable(label) {
				labels = append(labels, label.Text())
			}
		}
		return labels, len(labels) > 0
	case yaml.MappingNode:
		var entries splice.Map
		for _, entry := range runsOn.Entries() {
			if value, ok := copyOf(entry); ok {
				entries = append(entries, splice.Entry{Key: entry.Name(), Value: value})
			}
		}
		return entries, len(entries) > 0
	}
	return strings.Join(strings.Fields(runsOn.Text()), " "), isPortable(runsOn)
}

func isPortable(label workflowfile.Entry) bool {
	return label.Text() != "" && !slices.ContainsFunc(label.References(), func(path []string) bool {
		return !slices.Contains([]string{"github", "vars", "inputs"}, path[0])
	})
}
