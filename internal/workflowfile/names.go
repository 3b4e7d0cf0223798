package workflowfile

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"duegate/core/evidence"
	"duegate/internal/workflowfile/expr"
)

// MarkerStart begins the part of a job's name that says which scope it works on.
const MarkerStart = "(scoped:"

// Name is what GitHub will list a job or step as, with a hole wherever the file does not say.
type Name string

const (
	hole = "\x00"
	// longestKept is safely less than the 97 characters that GitHub keeps of a long name.
	longestKept = 90
)

// NameOf makes a hole of each expression in a text, and of each character that cannot be typed.
func NameOf(text string) Name {
	return Name(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return 0
		}
		return r
	}, expr.Replace(strings.TrimSpace(text), hole)))
}

// Title is the job's name as written, or else its id.
func (j *Job) Title() string { return cmp.Or(strings.TrimSpace(j.Get("name").Text()), j.ID) }

// Listed is the job's name without the values of its matrix. The jobs of a called workflow follow their caller's name.
func (j *Job) Listed() Name {
	if j.Calls() {
		return NameOf(j.Title()) + " / " + hole
	}
	return NameOf(j.Title())
}

// ListedAs is Listed, and for a matrix also the name with a leg's values, which GitHub adds unless the name has some.
func (j *Job) ListedAs() []Name {
	if !j.Get("strategy").Given() || j.Get("name").Mentions("matrix.") {
		return []Name{j.Listed()}
	}
	title := NameOf(j.Title())
	return []Name{j.Listed(), title + " (" + hole + ")" + j.Listed()[len(title):]}
}

// Listed is the step's name. One that has none is named after its action, or the first line of its script.
func (s Step) Listed() Name {
	if name := NameOf(s.Get("name").Text()); name != "" {
		return name
	}
	line, _, _ := strings.Cut(strings.TrimSpace(cmp.Or(s.Get("uses").Text(), s.Get("run").Text())), "\n")
	if strings.HasPrefix(s.Action(), "./") { // A slash may stand before the path of a local action.
		return "Run " + hole + NameOf(line)
	}
	return "Run " + NameOf(line)
}

// Whole tells whether the name has no hole.
func (n Name) Whole() bool { return !strings.Contains(string(n), hole) }

// Sample fills each hole with something that only a pattern's * matches.
func (n Name) Sample() string { return strings.ReplaceAll(string(n), hole, "\ufffc") }

var stars = regexp.MustCompile(`[*\x00]+`)

// Pattern matches the name, whatever fills its holes.
func (n Name) Pattern() string {
	text := string(n)
	if runes := []rune(text); len(runes) > longestKept {
		kept := string(runes[:longestKept])
		if strings.Contains(text, " / ") && !strings.Contains(kept, " / ") { // Without it, only the last part would be compared.
			kept += hole + " / "
		}
		text = kept + hole
	}
	if strings.HasPrefix(text, "!") { // It would leave the job out.
		text = hole + text[1:]
	}
	return stars.ReplaceAllLiteralString(text, "*")
}

// Fits tells whether the holes of the name can be so filled that a pattern, in which * is any text, matches all of it.
func (n Name) Fits(pattern string) bool {
	a, b := strings.Split(string(n), hole), strings.Split(pattern, "*")
	if len(a) == 1 {
		a, b = b, a
	}
	if len(b) == 1 {
		for i := range a {
			a[i] = regexp.QuoteMeta(a[i])
		}
		fits, _ := regexp.MatchString(`(?s)^`+strings.Join(a, ".*")+`$`, b[0])
		return fits
	}
	// Each has a gap that can take the other's middle, so only their ends can disagree.
	endA, endB := a[len(a)-1], b[len(b)-1]
	return (strings.HasPrefix(a[0], b[0]) || strings.HasPrefix(b[0], a[0])) && (strings.HasSuffix(endA, endB) || strings.HasSuffix(endB, endA))
}

// MayBeStep tells whether the service would match a step of this name with a pattern, for some filling of its holes.
func (n Name) MayBeStep(pattern string) bool {
	return evidence.Gate{Step: pattern}.MatchesStep(n.Sample()) || !n.Whole() && n.Fits(pattern)
}
