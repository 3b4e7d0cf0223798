// Package dispatch finds where a run that duegate starts would differ from one that the workflow's cron starts.
//
// A start is a workflow_dispatch by the App's bot, with no inputs. So its event has another name, its inputs have
// their defaults where a cron's are blank, and its actor is not a person.
package dispatch

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"duegate/internal/workflowfile"
)

// Doubt says how far the file shows a difference.
type Doubt int

// The doubts, from the least.
const (
	// Sure is shown by the file alone.
	Sure Doubt = iota
	// Likely turns on what a script or an action does with what it is given.
	Likely
	// Unresolved turns on a variable, a secret or a script's output.
	Unresolved
)

// Difference is one place, with what will happen there and the mend.
type Difference struct {
	At      workflowfile.Entry
	Doubt   Doubt
	Message string
}

// comparison gathers the differences of one workflow.
type comparison struct {
	workflow *workflowfile.Workflow
	found    []Difference
}

// Differences lists them by line. It does not follow calls, and does not ask whether the trigger is there.
func Differences(w *workflowfile.Workflow) []Difference {
	c := &comparison{workflow: w}
	c.compareInputs()
	c.compareValues(w.Get("env"))
	for _, job := range w.Jobs {
		if !c.compareCondition(job.Get("if"), fmt.Sprintf("the job %q", job.ID)) {
			continue
		}
		c.compareValues(job.Entry)
		for _, step := range job.Steps {
			if c.compareCondition(step.Get("if"), fmt.Sprintf("a step of %q", job.ID)) {
				c.compareValues(step.Entry)
				c.checkScript(step)
				c.checkActor(step)
			}
		}
	}
	slices.SortStableFunc(c.found, func(a, b Difference) int { return cmp.Compare(a.At.Line(), b.At.Line()) })
	return c.found
}

func (c *comparison) add(at workflowfile.Entry, doubt Doubt, format string, args ...any) {
	if difference := (Difference{at, doubt, fmt.Sprintf(format, args...)}); !slices.Contains(c.found, difference) {
		c.found = append(c.found, difference)
	}
}

// compareInputs judges the inputs themselves. One that an expression reads is judged where it is read.
func (c *comparison) compareInputs() {
	references := c.workflow.References()
	for _, input := range c.workflow.DispatchInputs().Entries() {
		value := input.Get("default")
		isRead := slices.ContainsFunc(references, func(path []string) bool { return strings.EqualFold(workflowfile.InputRead(path), input.Name()) })
		switch {
		case strings.EqualFold(input.Get("required").Text(), "true") && value.Text() == "":
			c.add(input, Sure, "GitHub will refuse every start, since the input %q is required and has no default. Make it optional.", input.Name())
		case !isRead && !isBlank(value.Text()) && len(c.workflow.Crons) > 0:
			c.add(value, Likely, "A start gives the input %q its default, %q, which a cron does not. If a script reads it from the event, remove the default.", input.Name(), value.Text())
		}
	}
}

// namesEvent matches the lines of a script that tell a cron from a dispatch: a comparison, or a branch of a shell's case.
var namesEvent = regexp.MustCompile(`(?im)^(.*event.*(=|-eq|-ne)\s*["']?(schedule|workflow_dispatch)\b.*|\s*["']?(schedule|workflow_dispatch)["']?\).*)$`)

func (c *comparison) checkScript(step workflowfile.Step) {
	script := cmp.Or(step.Get("run"), step.Input("script"))
	for _, line := range namesEvent.FindAllString(withoutExpressions(script.Text()), -1) {
		if strings.Contains(line, workflowfile.Schedule) != strings.Contains(line, workflowfile.Dispatch) {
			c.add(script, Likely, "The script tests the event, which for a start is workflow_dispatch. Make it treat that as it treats schedule.")
		}
	}
}

// botLists names, for each action that refuses a bot as its actor, the input that lets one in.
var botLists = map[string]string{"anthropics/claude-code-action": "allowed_bots", "openai/codex-action": "allow-bot-users"}

// agentic matches the actions of a workflow that gh-aw compiled.
var agentic = regexp.MustCompile(`^github(next)?/gh-aw(-actions)?/(actions/)?setup$`)

func (c *comparison) checkActor(step workflowfile.Step) {
	uses, action := step.Get("uses"), step.Action()
	switch list := botLists[action]; {
	case agentic.MatchString(action):
		c.add(uses, Sure, "gh-aw refuses an App's dispatch, and skips its daily credit cap on dispatches. Leave this workflow to its cron.")
	case list != "" && strings.TrimSpace(step.Input(list).Text()) == "":
		c.add(uses, Likely, "%s refuses a bot, and the actor of a start is the App's. Add the App's slug, and never *, to its input %s.", action, list)
	}
}
