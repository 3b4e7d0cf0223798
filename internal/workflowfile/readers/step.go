package readers

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"duegate/internal/workflowfile"
)

// step is one that may look a run up, or download from one.
type step struct {
	workflowfile.Step
	file     string
	workflow *workflowfile.Workflow
	// script is its shell or JavaScript, expanded, without comments, and with each command on one line.
	script string
}

const (
	// argument is a word, a quoted text or an expression.
	argument = `("[^"]*"|'[^']*'|(?:\$\{\{.*?\}\}|[^\s,;|)}` + "`" + `])+)`

	queries   = "asks for this workflow's successful runs"
	downloads = "downloads this workflow's artifacts from another run"
)

var (
	comments   = regexp.MustCompile(`(?m)^\s*(#|//).*$`)
	assignment = regexp.MustCompile(`(?m)^\s*(?:export |const |let |var )?(\w+) ?= ?("[^"$]*"|'[^']*'|[\w./-]+);?\s*$`)
	variable   = regexp.MustCompile(`\$\{\{\s*env\.\w+\s*\}\}|\$\{(?:process\.env\.)?\w+\}|\$\w+|process\.env\.\w+`)
	lastWord   = regexp.MustCompile(`(\w+)\W*$`)
	jobOutput  = regexp.MustCompile(`needs\.([\w-]+)\.outputs\.([\w-]+)`)

	// listings match a request for runs, and capture the workflow if they name one.
	listings = []*regexp.Regexp{
		regexp.MustCompile(`gh run (?:list|ls)\b(?:.*?\s(?:-w|--workflow)[ =]+` + argument + `)?`),
		regexp.MustCompile(`actions/(?:workflows/([^/\n]+)/)?runs(?:[?"'\s` + "`" + `]|$)`),
		regexp.MustCompile(`(?s)listWorkflowRuns(?:ForRepo)?\b(?:[^;]*?workflow_id:\s*` + argument + `)?`),
	}
	byResult = regexp.MustCompile(`(?i)success|conclusion`)
	ownName  = regexp.MustCompile(`(?i)github[._]workflow|context\.workflow`)
	// lookUps are the well-known actions that find the last good run, of their own workflow unless told another.
	lookUps = regexp.MustCompile(`/(nx-set-shas|action-download-artifact|[\w-]*last-(success|green|workflow)[\w-]*)$`)

	ghDownload   = regexp.MustCompile(`gh run download\b.*`)
	artifactFlag = regexp.MustCompile(`\s(?:-n|--name|-p|--pattern)[ =]+` + argument)
	// chosenRun matches a run that no skip can pass for: this one, one that the gate or a person names, or a follower's own.
	chosenRun = regexp.MustCompile(`(?i)github[._]run_id|last_\w*run_id|\binputs\.|workflow_run\.id`)
)

func newStep(file string, w *workflowfile.Workflow, s workflowfile.Step) step {
	found := step{Step: s, file: file, workflow: w}
	script := comments.ReplaceAllString(s.Get("run").Text()+s.Input("script").Text()+s.Input("route").Text(), "")
	found.script = found.expand(strings.ReplaceAll(script, "\\\n", " "))
	return found
}

// expand spells out the variables and the jobs' outputs that the file defines.
func (s step) expand(text string) string {
	assigned := map[string]string{}
	for _, found := range assignment.FindAllStringSubmatch(text, -1) {
		assigned[found[1]] = unquoted(found[2])
	}
	text = variable.ReplaceAllStringFunc(text, func(use string) string {
		name := lastWord.FindStringSubmatch(use)[1]
		return cmp.Or(assigned[name], s.Get("env").Get(name).Text(), s.Job.Get("env").Get(name).Text(), s.workflow.Get("env").Get(name).Text(), use)
	})
	return jobOutput.ReplaceAllStringFunc(text, func(use string) string {
		names := jobOutput.FindStringSubmatch(use)
		if job := s.workflow.Job(names[1]); job != nil {
			return cmp.Or(strings.Trim(job.Get("outputs").Get(names[2]).Text(), "${} "), use)
		}
		return use
	})
}

func unquoted(text string) string { return strings.Trim(text, "\"'` ") }

func (s step) input(names ...string) string {
	for _, name := range names {
		if text := strings.TrimSpace(s.Input(name).Text()); text != "" {
			return s.expand(text)
		}
	}
	return ""
}

// reading is nil if the step reads no workflow's results.
func (s step) reading() func(subject) (Reader, bool) {
	workflows, artifacts := s.queried(), s.downloaded()
	if workflows == nil && artifacts == nil {
		return nil
	}
	return func(of subject) (Reader, bool) {
		switch {
		case slices.ContainsFunc(workflows, func(name string) bool { return s.means(name, of) }):
			return Reader{Does: queries}, true
		// A step that looks up another workflow's runs downloads from those, whatever the artifact is called.
		case workflows == nil && slices.ContainsFunc(artifacts, func(pattern string) bool { return s.fetches(pattern, of) }):
			return Reader{Does: downloads}, true
		}
		return Reader{}, false
	}
}

// queried lists the workflows, as written, whose runs the step sifts by their results. One that it does not name is blank.
func (s step) queried() (workflows []string) {
	if lookUps.MatchString(s.Action()) && s.input("run_id", "run-id") == "" {
		return []string{cmp.Or(s.input("workflow", "workflow-id", "workflow_id", "workflow-file", "workflow_name"), "${{ github.workflow }}")}
	}
	if !byResult.MatchString(s.script) && !s.Get("with").Mentions("success") {
		return nil
	}
	for _, listing := range listings {
		for _, found := range listing.FindAllStringSubmatch(s.script, -1) {
			workflows = append(workflows, unquoted(found[1]))
		}
	}
	return workflows
}

// means tells whether a query's workflow is the subject. Where that is worked out as it runs, the rest of the step must say.
func (s step) means(workflow string, of subject) bool {
	if isLiteral := !strings.ContainsAny(workflow, "${") && (strings.Contains(workflow, ".y") || !s.Input("script").Given()); isLiteral && workflow != "" {
		return path.Base(workflow) == of.file || strings.EqualFold(workflow, of.name())
	}
	text := workflow + " " + s.script + " " + s.input("workflow_id")
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`/=,;()[]\\", r) })
	return s.file == of.file && ownName.MatchString(text) || slices.Contains(words, of.file) ||
		strings.Contains(text, `"`+of.name()+`"`) || strings.Contains(text, `'`+of.name()+`'`)
}

// downloaded lists the patterns of the artifacts that the step takes from a run which it has looked up.
func (s step) downloaded() (patterns []string) {
	if run := s.input("run-id", "run_id"); strings.HasSuffix(s.Action(), "download-artifact") && run != "" && !chosenRun.MatchString(run) {
		return []string{cmp.Or(s.input("name", "pattern"), "*")}
	}
	for _, command := range ghDownload.FindAllString(s.script, -1) {
		if chosenRun.MatchString(command) {
			continue
		}
		names := artifactFlag.FindAllStringSubmatch(command, -1)
		if names == nil {
			patterns = append(patterns, "*")
		}
		for _, name := range names {
			patterns = append(patterns, unquoted(name[1]))
		}
	}
	return patterns
}

// fetches tells whether the subject uploads such an artifact. A download of anything at all counts only in its own file.
func (s step) fetches(pattern string, of subject) bool {
	pattern = workflowfile.NameOf(variable.ReplaceAllString(pattern, "*")).Pattern()
	return (pattern != "*" || s.file == of.file) && slices.ContainsFunc(of.Jobs, func(job *workflowfile.Job) bool {
		return slices.ContainsFunc(job.Steps, func(upload workflowfile.Step) bool {
			name := workflowfile.NameOf(cmp.Or(step{Step: upload, workflow: of.Workflow}.input("name"), "artifact"))
			return upload.Action() == "actions/upload-artifact" && name.Fits(pattern) && (name.Pattern() != "*" || s.file == of.file)
		})
	})
}
