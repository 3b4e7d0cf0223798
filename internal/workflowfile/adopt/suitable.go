package adopt

import (
	"regexp"
	"strings"

	"duegate/internal/workflowfile"
)

// generated matches a comment that is about the file itself, and not one about the docs or code that it generates.
var generated = regexp.MustCompile(`(?i)@generated|\b(do not|don't|never) (manually |directly |hand[- ])?(edit|modify)\b` +
	`|^\W*(code |file )?(auto[- ]?|automatically |machine[- ])?generated\b` +
	`|\bthis (file|workflow)( file)? (is|was|has been) (\w+ |auto-?)?(generated|managed|rendered|synced)\b` +
	`|\bwill (be overwritten|undo any edit)|\b(generates|renders) this (file|workflow)\b`)

// suitable refuses the workflows that one gate would serve badly, however well it was wired.
func suitable(w *workflowfile.Workflow, options Options) error {
	line := 0
	for text := range strings.Lines(string(w.Source)) {
		if line++; line >= w.Get("jobs").Line() {
			break
		}
		if strings.HasPrefix(text, "#") && generated.MatchString(text) {
			return workflowfile.Errorf(line, "it says that it is generated, so an edit would be lost: add the gate to what it is generated from")
		}
	}
	switch byCron := readsCron(w); {
	case w.On(workflowfile.Called):
		return workflowfile.Errorf(w.Events[workflowfile.Called].Line(),
			"other workflows call it (workflow_call), and would fail to start without the gate's permissions: adopt the scheduled caller, or move the schedule into a new caller and adopt that")
	case len(w.Crons) == 0:
		return workflowfile.Errorf(w.Get("on").Line(), "it has no schedule, so there are no ticks to gate: add `schedule:` with a cron under `on:` first")
	case len(w.Crons) > 1 && byCron.Given():
		return workflowfile.Errorf(byCron.Line(),
			"its crons do different work (github.event.schedule), and one clock would let either silence the other: split it into a file for each cron, and adopt those")
	case options.Starts:
		return startable(w)
	case options.Cron != "" && byCron.Given():
		return workflowfile.Errorf(byCron.Line(), "it reads github.event.schedule, which --cron would change: change both by hand, and adopt it without --cron")
	case options.Cron != "" && len(w.Crons) > 1:
		return workflowfile.Errorf(w.Crons[1].Line(), "it has several crons, and --cron replaces one: delete the others first, or leave --cron out")
	}
	return nil
}

// readsCron finds a value that looks at which cron fired. To ask only whether one did, with !, is harmless.
func readsCron(w *workflowfile.Workflow) workflowfile.Entry {
	for scalar := range w.Scalars() {
		text := strings.ReplaceAll(strings.ToLower(scalar.Text()), "!github.event.schedule", "")
		for _, spelling := range []string{"event.schedule", "event['schedule']", "payload.schedule"} {
			if strings.Contains(text, spelling) {
				return scalar
			}
		}
	}
	return workflowfile.Entry{}
}
