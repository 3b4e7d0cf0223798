package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"duegate/core"
	"duegate/internal/github"
)

// readStarts leaves the permission itself to the checks of the App and of each installation.
func (e *exam) readStarts(context.Context) {
	switch {
	case e.secrets == nil || !e.settings.Starts:
	case e.secrets.GitHubToken != "":
		e.fault("starts-token", "Starts are on, but a token stands in for an App, so duegate could not tell its own runs from a person's.",
			"Create an App with `duegate setup --starts --force`.")
	default:
		e.extras = append(e.extras, github.WriteActions)
	}
}

// longestWait is well over what a start waits for the timer, or for its turn among a thousand.
const longestWait = 30 * time.Minute

func (e *exam) noteStart(clock core.Status) {
	if at := clock.NextStartAt; at != nil && e.Now().Sub(*at) > longestWait {
		e.lateStarts = append(e.lateStarts, fmt.Sprintf("%s %s, since %s", clock.Repository, clock.Workflow, at.UTC().Format(time.RFC3339)))
	}
}

// checkTimer judges it by its work, since only the Lambdas' timer has an alarm.
func (e *exam) checkTimer(context.Context) {
	if slices.Sort(e.lateStarts); len(e.lateStarts) > 0 {
		e.fault("starts-late", "These workflows should have been started, and have not been.",
			"See that starts are still turned on, and read the timer's lines in the log of record or serve.", slices.Compact(e.lateStarts)...)
	}
}
