package workflowfile

import (
	"regexp"

	"duegate/internal/workflowfile/expr"
)

// Purpose is a set of words that, in a job's id or name, hint at what it is for. A job may have several, or none.
type Purpose struct{ words *regexp.Regexp }

// The purposes. A job that Tells does so wherever it stands, and one that Reports only if it follows other jobs.
var (
	Tells    = purpose(`notif\w*|slack|discord|alerts?|announce`)
	Reports  = purpose(`report\w*|summar\w*|aggregate|collect|conclusion|results?|status|issues?|comment|e?mail|clean ?up|tear ?down|stop|on (failure|success)|alls? (green|good|done)|passed|success`)
	Prepares = purpose(`set ?up|prep\w*|pre ?(check|flight|job)|init\w*|matrix|detect|changes|changed|filter|plan|should \w+|skip|gate|config\w*`)
	Works    = purpose(`tests?|testing|build|bench\w*|fuzz\w*|e2e|soak|evals?|train\w*|audit|analy[sz]\w*|scan`)
)

var wordBreak = regexp.MustCompile(`[^\pL\pN]+`)

func purpose(words string) Purpose { return Purpose{regexp.MustCompile(`(?i)\b(` + words + `)\b`)} }

// Says tells whether the job's id or name has a word of any of the purposes.
func (j *Job) Says(purposes ...Purpose) bool {
	words := wordBreak.ReplaceAllString(j.ID+" "+expr.Replace(j.Title(), " "), " ")
	for _, p := range purposes {
		if p.words.MatchString(words) {
			return true
		}
	}
	return false
}
