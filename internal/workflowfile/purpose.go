package workflowfile

import (
	"regexp"
	"slices"

	"duegate/internal/workflowfile/expr"
)

// Purpose is a set of words that, in a job's id or name, hint at what it is for. A job may have several, or none.
type Purpose struct{ words *regexp.Regexp }

// The purposes. A job that Tells does so wherever it stands, and one that Reports only if it follows other jobs.
// Likewise one that Supplies only prepares if another follows it: "plan" and "install" may be the work itself.
var (
	Tells    = purpose(`notif\w*|slack|discord|alerts?|announce`)
	Reports  = purpose(`report\w*|summar\w*|aggregate|collect|conclusion|results?|status|issues?|comment|e?mail|clean ?up|tear ?down|stop|on (failure|success)|alls? (green|good|done)|passed|success`)
	Prepares = purpose(`set ?up|prep\w*|pre ?(check|flight|job)|init\w*|matrix|changes|changed|filter|should \w+|skip|gate`)
	Supplies = purpose(`detect|plan|config\w*|caches?|install|deps|bootstrap|provision|start|discover|determine|metadata|versions?`)
	Works    = purpose(`tests?|testing|build|bench\w*|fuzz\w*|e2e|soak|evals?|train\w*|audit|analy[sz]\w*|scan|lint|coverage|package|upload|publish|deploy|release`)
)

var (
	wordBreak = regexp.MustCompile(`[^\pL\pN]+`)
	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

func purpose(words string) Purpose { return Purpose{regexp.MustCompile(`(?i)\b(` + words + `)\b`)} }

// Says tells whether the job's id or name has a word of any of the purposes.
func (j *Job) Says(purposes ...Purpose) bool {
	return says(j.ID+" "+expr.Replace(j.Title(), " "), purposes)
}

// Says tells whether the step's name has a word of any of the purposes.
func (s Step) Says(purposes ...Purpose) bool { return says(string(s.Listed()), purposes) }

func says(name string, purposes []Purpose) bool {
	words := wordBreak.ReplaceAllString(camelHump.ReplaceAllString(name, "$1 $2"), " ")
	return slices.ContainsFunc(purposes, func(p Purpose) bool { return p.words.MatchString(words) })
}
