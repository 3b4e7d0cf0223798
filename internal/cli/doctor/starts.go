package doctor

import (
	"context"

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
