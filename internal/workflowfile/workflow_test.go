package workflowfile

import (
	"fmt"
	"strings"
	"testing"

	"duegate/internal/workflowfile/expr"
)

func read(t *testing.T, text string) *Workflow {
	t.Helper()
	w, err := Read([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func multiplying() string {
	text := "a0: &a0 [x, x]\n"
	for i := range 40 {
		text += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	return text
}

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	for _, c := range []struct {
		text, want string
		line       int
	}{
		{"", "it is empty", 0},
		{"# on: push\n", "it is empty", 0},
		{"version: 2\n", `it has no "jobs"`, 0},
		{"just words", "not a workflow", 0},
		{"on: push\njobs:\n\ta: {}\n", "indented with a tab", 3},
		{"on: push\njobs:\n  a: b: c\n", "not valid YAML", 3},
		{"name:\u00a0x\non: push\n", "no-break space", 1},
		{"on: push\n\n\nname: a\x1b\n", "holds a control character", 4},
		{"on: push\nif: !cancelled() && a\n", "begins with !", 2},
		{"```yaml\non: push\n", "fence", 1},
		{"on: push\njobs: []\n", "jobs must hold", 2},
		{"on: push\njobs:\n  a:\n", `"a" has no keys`, 3},
		{"on: push\njobs:\n  a: {if: x,\n    if: y}\n", `"if" is given twice`, 4},
		{"on: push\njobs:\n  build: {uses: x}\n  a: {needs: biuld}\n", `the nearest is "build"`, 4},
		{"on: push\njobs:\n  a: {needs: b}\n  b: {needs: a}\n", "needs itself", 3},
		{"on: push\njobs: {a: {uses: x}}\n---\nb: c\n", "second YAML document", 3},
		{"a: &a [*a]\n", "inside its own anchor", 1},
		{multiplying(), "aliases multiply", 17},
		{"# " + strings.Repeat("x", LargestFile), "over 2 MiB", 0},
		{"name: caf\xe9\n", "UTF-8", 0},
	} {
		_, err := Read([]byte(c.text))
		if err == nil || !strings.Contains(err.Error(), c.want) || LineOf(err) != c.line {
			t.Errorf("%.60q: line %d: %v; want line %d: %s", c.text, LineOf(err), err, c.line, c.want)
		}
	}
}

func TestEveryFormOfTrigger(t *testing.T) {
	for _, on := range []string{"on: push", "on: [fork, push]", "'on':\n  push:", "\ufeffon: {push: {branches: [main]}}"} {
		if w := read(t, on+"\njobs: {a: {uses: x}}"); !w.On("push") || w.On(Schedule) {
			t.Errorf("%q has the events %v", on, w.Events)
		}
	}
}

func TestNamesBecomePatterns(t *testing.T) {
	long := strings.Repeat("x", 120)
	for job, want := range map[string]string{
		"{runs-on: x}": "a",
		"{name: ' Build ${{ matrix.os }}${{ matrix.chip }} (fast) '}": "Build * (fast)",
		"{name: Suite, uses: x}":        "Suite / *",
		"{name: '!important'}":          "*important",
		`{name: "a\nb\e"}`:              "a*b*",
		"{name: " + long + "}":          long[:longestKept] + "*",
		"{uses: x, name: " + long + "}": long[:longestKept] + "* / *",
	} {
		if got := read(t, "on: push\njobs: {a: "+job+"}").Jobs[0].Listed().Pattern(); got != want {
			t.Errorf("%s is named %q, want %q", job, got, want)
		}
	}
	for step, want := range map[string]string{"{name: Test}": "Test", "{uses: a/b@v1}": "Run a/b@v1", `{run: "make ${{ x }}\nls"}`: "Run make *"} {
		if got := read(t, "on: push\njobs: {a: {steps: ["+step+"]}}").Jobs[0].Steps[0].Listed().Pattern(); got != want {
			t.Errorf("%s is named %q, want %q", step, got, want)
		}
	}
}

func TestANameWithHolesFitsWhatItMayBecome(t *testing.T) {
	name := NameOf("Test ${{ x }} (fast)")
	for pattern, want := range map[string]bool{"Test arm (fast)": true, "Test a*": true, "*(fast)": true, "Test": false, "Build *": false, "*(slow)": false} {
		if name.Fits(pattern) != want {
			t.Errorf("Fits(%q) = %v", pattern, !want)
		}
	}
}

func TestAFailureSkipsEveryPlainJobBelowIt(t *testing.T) {
	w := read(t, `
on: push
jobs:
  first: {outputs: {go: "${{ github.event_name == 'push' }}"}}
  second: {needs: first, if: "!cancelled()"}
  third: {needs: second}
  alarm: {needs: third, if: failure()}
  told: {needs: first, if: "needs.first.outputs.go == 'true'"}
  perhaps: {needs: first, if: vars.GO}`)
	for result, want := range map[string][]expr.Truth{
		Success: {expr.Yes, expr.Yes, expr.Yes, expr.No, expr.Yes, expr.Unknown},
		Failure: {expr.Yes, expr.Yes, expr.No, expr.Yes, expr.No, expr.No},
		Skipped: {expr.No, expr.Yes, expr.No, expr.No, expr.No, expr.No},
	} {
		run := w.Play(Scenario{Event: "push", Results: map[*Job]string{w.Jobs[0]: result}})
		for i, job := range w.Jobs {
			if got := run.Runs(job); got != want[i] {
				t.Errorf("after a first job's %s, %s runs = %d, want %d", result, job.ID, got, want[i])
			}
		}
	}
}
