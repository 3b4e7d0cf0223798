package doctor

import (
	"context"
	"errors"
	"fmt"
)

// checkAsUser checks a workflow's names for somebody who has a token, and no service, store or App.
func (e *exam) checkAsUser(ctx context.Context) {
	client, err := e.AsUser()
	switch {
	case errors.Is(err, ErrNoToken):
		e.fault("token-missing", "There is no token to read the runs with.",
			"Set GH_TOKEN or GITHUB_TOKEN, as in GH_TOKEN=$(gh auth token). To use a deployment's App, pass --secret-arn or read its env file.")
	case err != nil:
		e.fault("settings-invalid", fmt.Sprintf("%v.", err), "Mend the variable, or the flag that stands for it.")
	default:
		e.github = client
		e.checkWiring(ctx)
	}
}
