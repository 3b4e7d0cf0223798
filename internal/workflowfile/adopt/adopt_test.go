package adopt

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"duegate/internal/workflowfile"
)

const (
	action  = "acme/duegate@v1"
	nightly = "on:\n  schedule: [{cron: 17 3 * * *}]\n  push:\n"
)

func file(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// samples are the files in testdata. Each has its result beside it.
func samples(t testing.TB) []string {
	paths, _ := filepath.Glob("testdata/*.yml")
	if len(paths) == 0 {
		t.Fatal("there are no samples")
	}
	return paths
}

func adopted(t *testing.T, text string, options Options) (Result, *workflowfile.Workflow) {
	t.Helper()
	options.Action = action
	result, err := File([]byte(text), options)
	if err != nil {
		t.Fatalf("%v, in\n%s", err, text)
	}
	w, err := workflowfile.Read(result.Text)
	if err != nil {
		t.Fatal(err)
	}
	return result, w
}

func input(w *workflowfile.Workflow, name string) string { return w.Uses(action)[0].Input(name).Text() }

func TestEachStyleIsKeptHoweverTheFileWasSaved(t *testing.T) {
	savings := map[string]func(string) string{
		"as it is":         func(text string) string { return text },
		"on Windows":       func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"between markers":  func(text string) string { return "---\n" + text + "...\n" },
	}
	for _, path := range samples(t) {
		for how, save := range savings {
			result, _ := adopted(t, save(file(t, path)), Options{Policy: []Input{{"interval", "7d"}}})
			if diff := gocmp.Diff(save(file(t, path+".adopted")), string(result.Text)); diff != "" {
				t.Errorf("%s, %s: (-want +got)\n%s", path, how, diff)
			}
			if again, _ := adopted(t, string(result.Text), Options{}); !again.AlreadyGated || string(again.Text) != string(result.Text) {
				t.Errorf("%s, %s: a second adoption changed it", path, how)
			}
		}
	}
}

func TestConditionsKeepTheirMeaning(t *testing.T) {
	const asks = "needs.gate.outputs.run != 'false'"
	for job, want := range map[string]string{
		"if: true":                            asks + " && !cancelled() && true",
		"if: vars.A || vars.B":                asks + " && !cancelled() && (vars.A || vars.B)",
		"if: '!vars.A'":                       "!cancelled() && " + asks + " && !vars.A",
		"if: always()":                        asks + " && always()",
		"if: success() && vars.A":             asks + " && !cancelled() && vars.A",
		"if: failure() || vars.A":             asks + " && !cancelled() && (false || vars.A)",
		"if: github.event_name == 'push'":     asks + " && !cancelled() && github.event_name == 'push'",
		"if: false":                           "false",
		"needs: work":                         "",
		"needs: work, if: vars.A":             "vars.A",
		"needs: work, if: failure()":          "failure()",
		"needs: work, if: '!failure()'":       asks + " && !failure()",
		"needs: work, if: '!cancelled()'":     asks + " && (!cancelled())",
		"needs: work, if: vars.A || always()": asks + " && (vars.A || always())",
		"needs: work, if: always() && needs.work.result != 'skipped'": "always() && needs.work.result != 'skipped'",
	} {
		_, w := adopted(t, nightly+"jobs:\n  work: {runs-on: x}\n  other: {"+job+"}\n", Options{Jobs: []string{"work"}})
		if got := w.Job("other").Get("if").Text(); got != want {
			t.Errorf("%s\n got %s\nwant %s", job, got, want)
		}
	}
}

func TestANewCron(t *testing.T) {
	result, w := adopted(t, "on:\n  schedule:\n    - cron: 0 4 * * 1 # Mondays\njobs:\n  work: {runs-on: x}\n", Options{Cron: "*/30 * * * *"})
	if got := w.Crons[0].Text(); got != "*/30 * * * *" || !strings.Contains(strings.Join(result.Notes, ""), "comment on the cron") {
		t.Errorf("the cron is %q, with the notes %q", got, result.Notes)
	}
}

func TestSeveralCronsAreTheTick(t *testing.T) {
	_, w := adopted(t, "on:\n  schedule: [{cron: '*/30  1 * * *'}, {cron: 0 9 * * 1-5}]\njobs:\n  work: {runs-on: x}\n", Options{})
	if got := input(w, "tick"); got != "*/30 1 * * *\n0 9 * * 1-5" {
		t.Errorf("the tick is %q", got)
	}
}

func TestNotes(t *testing.T) {
	const work = "jobs:\n  work: {runs-on: x}\n"
	for want, text := range map[string]string{
		"no longer than the time between ticks": "on: {schedule: [{cron: 0 4 * * 1}]}\n" + work,
		"A tick will cancel work":               nightly + "concurrency: {group: g, cancel-in-progress: true}\n" + work,
		"gate is now one of them":               nightly + work + "  all: {needs: work, if: always(), env: {A: '${{ toJSON(needs) }}'}}\n",
	} {
		if result, _ := adopted(t, text, Options{}); !strings.Contains(strings.Join(result.Notes, "\n"), want) {
			t.Errorf("the notes %q lack %q", result.Notes, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	const work, twoCrons = "  build: {runs-on: x, steps: [{name: Compile}]}\n", "on:\n  schedule: [{cron: 0 1 * * *}, {cron: 0 9 * * *}]\n"
	for _, c := range []struct {
		head, jobs string
		options    Options
		line       int
		want       string
		byHand     bool
	}{
		{head: "# Code generated by gen. DO NOT EDIT.\n" + nightly, line: 1, want: "generated"},
		{head: "on: push\n", line: 1, want: "no schedule"},
		{head: nightly + "  workflow_call:\n", line: 4, want: "workflow_call"},
		{head: twoCrons, jobs: "  a: {if: github.event.schedule == '0 1 * * *'}\n", line: 5, want: "different work"},
		{head: twoCrons, options: Options{Cron: "0 * * * *"}, line: 2, want: "several crons"},
		{options: Options{Jobs: []string{"biuld"}}, line: 5, want: `nearest is "build"`},
		{jobs: "  z: {name: Big build}\n", options: Options{Jobs: []string{"Big build"}}, line: 6, want: `nearest is "z"`},
		{options: Options{Steps: []string{"compile"}}, line: 5, want: `nearest is "Compile"`},
		{jobs: "  a: {if: github.event_name == 'push'}\n", options: Options{Jobs: []string{"a"}}, line: 6, want: "does not run on a tick"},
		{jobs: "  a: {name: Build}\n", options: Options{Jobs: []string{"build"}}, line: 6, want: "cannot be told from"},
		{jobs: "  a: {name: 'Test (scoped: api)'}\n", line: 6, want: "marks a scope"},
		{jobs: "  a: &base {runs-on: x}\n  b: *base\n", line: 6, want: "anchor &base", byHand: true},
		{jobs: "  a: {needs: build, if: failure(), env: {A: &ok always()}}\n  b: {if: *ok}\n", line: 7, want: "alias *ok", byHand: true},
		{head: nightly + "env: &env {runs-on: x}\n", jobs: "  a: {<<: *env}\n", line: 7, want: "<<", byHand: true},
		{jobs: "  a:\n    if: ${{ vars.A }} && true\n", line: 7, want: "always true", byHand: true},
		{jobs: "  a:\n    if: !cancelled()\n", line: 7, want: "as empty", byHand: true},
		{jobs: "  a:\n    if: \"!contains(needs.*.result, 'failure')\"\n", line: 6, want: "a broken gate", byHand: true},
		{jobs: "  a:\n    if: vars.A = 1\n", line: 7, want: "cannot be extended", byHand: true},
		{jobs: "  a:\n    needs: build\n    if: always() && contains(needs.*.result, 'success') || vars.A\n", line: 6, want: "all of its needs", byHand: true},
		{jobs: "  a:\n    ? if\n    : !!str vars.A\n", want: "cannot edit safely", byHand: true},
	} {
		c.options.Action = action
		_, err := File([]byte(cmp.Or(c.head, nightly)+"jobs:\n"+work+c.jobs), c.options)
		refusal, byHand := errors.AsType[*Refusal](err)
		if err == nil || !strings.Contains(err.Error(), c.want) || workflowfile.LineOf(err) != c.line || byHand != c.byHand {
			t.Errorf("got line %d: %v (by hand: %v); want line %d: %s", workflowfile.LineOf(err), err, byHand, c.line, c.want)
		} else if byHand && !strings.Contains(refusal.ByHand, "  build:\n    needs: [gate]\n    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }}\n") {
			t.Errorf("%s: the edit by hand is\n%s", c.want, refusal.ByHand)
		}
	}
}

func TestACommentAboutGeneratedDocsIsNoRefusal(t *testing.T) {
	adopted(t, "# Publishes the generated docs.\n"+nightly+"jobs: {docs: {runs-on: x}}", Options{})
}

// The proof is the last defence, so it is tried on edits that the splicer would never make.
func TestTheProofRejectsAnyOtherChange(t *testing.T) {
	w, err := workflowfile.Read([]byte(file(t, "testdata/chain.yml")))
	if err != nil {
		t.Fatal(err)
	}
	p, err := newPlan(w, Options{Action: action, Policy: []Input{{"interval", "7d"}}})
	right := file(t, "testdata/chain.yml.adopted")
	if err = cmp.Or(err, p.prove([]byte(right))); err != nil {
		t.Fatal(err)
	}
	for old, with := range map[string]string{
		"17 3": "17 4", "[gate, suite]": "[gate]", "needs: pack": "needs: gate", " && always()": "", "actions: read": "actions: write", "fail-fast: false": "fail-fast: 'false'",
	} {
		if p.prove([]byte(strings.Replace(right, old, with, 1))) == nil {
			t.Errorf("it passed with %q for %q", with, old)
		}
	}
}
