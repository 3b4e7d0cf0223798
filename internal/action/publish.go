package action

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"duegate/internal/request"
)

// The outputs of action.yml, but for answer_file. Nothing of an answer leaves this file except through text.go.
var (
	textOutputNames = []string{
		"should_run", "reason", "code", "scope", "interval_days", "effective_interval_days", "cadence_days", "days_since",
		"last_run_at", "last_run_id", "last_success_sha", "last_success_run_id", "last_result", "last_result_run_id",
		"pool_place", "pool_needs_dollars", "details_url", "next_due_at", "source", "degraded", "verdict",
	}
	listOutputNames = []string{"warnings", "selected", "decisions", "workflows"}
)

const longestSentence = 2000

// publish writes the answer's file, the log, the summary and the outputs.
func (s Step) publish(mode request.Mode, a answer) error {
	file, err := os.CreateTemp(s.Env("RUNNER_TEMP"), "duegate-answer-*.json")
	if err != nil {
		return err
	}
	// A later step may run in a container, as another user.
	_, err = file.WriteString(encode(a.object) + "\n")
	if err = errors.Join(err, file.Chmod(0o644), file.Close()); err != nil {
		return err
	}

	a = a.completed(mode)
	warnings := a.warnings()
	if len(warnings) == 0 && a.object["degraded"] == true {
		warnings = []string{a.text("reason")} // A degraded answer is never quiet.
	}
	for _, warning := range warnings {
		s.annotate("warning", warning)
	}
	if a.failsStep {
		s.annotate("error", a.text("reason"))
	} else {
		fmt.Fprintf(s.Log, "duegate: %s. %s\n", a.headline(mode), inert(a.text("reason")))
	}
	s.summarise(a.summary(mode))

	outputs := assignment("answer_file", file.Name()) + listOutputs(a.object)
	for _, name := range textOutputNames {
		outputs += assignment(name, inert(a.text(name)))
	}
	return s.appendTo("GITHUB_OUTPUT", outputs)
}

func listOutputs(o object) (outputs string) {
	for _, name := range listOutputNames {
		outputs += assignment(name, inertJSON(o.list(name)))
	}
	return outputs
}

// assignment is an entry of the runner's files of outputs and state.
func assignment(name, value string) string {
	delimiter := "duegate_" + rand.Text()
	return fmt.Sprintf("%s<<%s\n%s\n%s\n", name, delimiter, value, delimiter)
}

// appendTo adds to the file that a variable names.
func (s Step) appendTo(variable, text string) error {
	file, err := os.OpenFile(s.Env(variable), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return fmt.Errorf("%s: %w", variable, err)
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// summarise ignores a failure: older servers have no summaries, and the log has the answer too.
func (s Step) summarise(text string) { _ = s.appendTo("GITHUB_STEP_SUMMARY", text) }

func (s Step) annotate(level, text string) {
	fmt.Fprintf(s.Log, "::%s title=duegate::%s\n", level, strings.ReplaceAll(inert(text), "%", "%25"))
}

// completed gives every mode a reason, and those that judge a should_run.
func (a answer) completed(mode request.Mode) answer {
	a.object = maps.Clone(a.object)
	switch {
	case mode == request.Verifying:
		a.object["should_run"] = a.text("verdict") == "pass"
	case a.object["reason"] != nil:
	case mode == request.Selecting:
		a.object["reason"] = fmt.Sprintf("Selected %d of %d candidates.", len(a.list("selected")), len(a.list("decisions")))
	case mode == request.Showing:
		a.object["reason"] = statusReason(a.object)
	case mode == request.Reporting:
		a.object["reason"] = fmt.Sprintf("Reported $%s.", a.text("dollars"))
	}
	return a
}

// warnings are the answer's own, and then those of its decisions, each once.
func (a answer) warnings() (all []string) {
	seen := map[string]bool{}
	for _, o := range append([]object{a.object}, a.objects("decisions")...) {
		for _, warning := range o.list("warnings") {
			if text := textOf(warning); !seen[text] {
				all, seen[text] = append(all, text), true
			}
		}
	}
	return all
}

func (a answer) headline(mode request.Mode) string {
	switch {
	case mode == request.Verifying:
		return strings.ReplaceAll(a.text("verdict"), "_", " ")
	case a.failsStep:
		return "failed"
	case mode == request.Showing || mode == request.Reporting:
		return string(mode)
	case a.object["should_run"] == true:
		return "run"
	}
	return "skip"
}

// plainLink has nothing that could end a link in Markdown.
var plainLink = regexp.MustCompile(`^https?://[\w.:/?&=%+~-]+$`)

func (a answer) summary(mode request.Mode) string {
	text := fmt.Sprintf("### duegate: %s\n\n%s\n\n", a.headline(mode), markdown(a.text("reason"), longestSentence))
	if link := a.text("details_url"); plainLink.MatchString(link) {
		text += "[See why, and steer it, in the console](" + link + ")\n\n"
	}
	for _, warning := range a.warnings() {
		text += warningNote(warning)
	}
	switch mode {
	case request.Verifying:
		return text + table(a.objects("workflows"), "Workflow", "file", "Verdict", "verdict", "Run", "run_id", "Commits back", "distance", "Conclusion", "conclusion")
	case request.Selecting:
		var selected, others []object
		for _, decision := range a.objects("decisions") {
			if row := maps.Clone(decision); row["should_run"] == true {
				row["should_run"], selected = "yes", append(selected, row)
			} else {
				row["should_run"], others = "no", append(others, row)
			}
		}
		return text + table(slices.Concat(selected, others), "Scope", "scope", "Selected", "should_run", "Code", "code", "Last run", "last_run_at", "Next due", "next_due_at")
	case request.Showing:
		return text + statusStory(a.object)
	case request.Reporting:
		return text
	}
	return text + table([]object{a.object}, "Code", "code", "Last run", "last_run_at", "Next due", "next_due_at", "Source", "source")
}

func warningNote(text string) string {
	return "> **Warning:** " + markdown(text, longestSentence) + "\n\n"
}

// table takes each column as its heading and then its key.
func table(rows []object, columns ...string) string {
	if len(rows) == 0 {
		return ""
	}
	var text strings.Builder
	line := func(cell func(heading, key string) string) {
		for column := range slices.Chunk(columns, 2) {
			text.WriteString("| " + cell(column[0], column[1]) + " ")
		}
		text.WriteString("|\n")
	}
	line(func(heading, _ string) string { return heading })
	line(func(_, _ string) string { return "---" })
	for _, row := range rows {
		line(func(_, key string) string { return markdown(row.text(key), 300) })
	}
	return text.String() + "\n"
}
