package doctor

import (
	"context"
	"errors"
	"fmt"

	"duegate/core/evidence"
	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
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
		if e.github = client; e.Wiring.Gate == (evidence.Gate{}) {
			e.readDeclaredGates(ctx)
		}
		e.checkWiring(ctx)
	}
}

// readDeclaredGates takes the names from the workflow's file, since there is no store to remember them.
func (e *exam) readDeclaredGates(ctx context.Context) {
	var workflow *workflowfile.Workflow
	text, err := e.github.WorkflowFile(ctx, e.Wiring.Repository, e.Wiring.Workflow)
	if err == nil {
		workflow, err = workflowfile.Read(text)
	}
	if err != nil {
		e.undeclared = fmt.Sprintf("The workflow's file, which takes Contents: read, gave no names: %v. ", err)
		return
	}
	var unread []string
	for _, use := range workflow.Uses("") {
		job, step := use.Input("job").Text(), use.Input("step").Text()
		if job == "" {
			continue // It verifies, or does something else than ask.
		}
		if gate, err := parseGate(job, step); err != nil || expr.Has(job) || expr.Has(step) {
			unread = append(unread, fmt.Sprintf("line %d, in the job %s", use.Line(), use.Job.ID))
		} else {
			e.declared = append(e.declared, gate)
		}
	}
	switch {
	case e.declared == nil:
		e.undeclared = "No step of the workflow's file uses an action named duegate with a job that is plain text. "
	case unread != nil:
		e.add(Skipped, "wiring-unread", "These gates were not checked, since their names are expressions or not valid.",
			"Pass each one's names as --job and --step, and run `duegate lint`.", unread)
	}
}
