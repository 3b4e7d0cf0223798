package adopt

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"duegate/core/evidence"
	"duegate/internal/request"
	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
	"duegate/internal/workflowfile/readers"
)

// Options say what to gate, and how. Only Action is required.
type Options struct {
	// Action is OWNER/REPO@REF.
	Action string
	// Policy holds further inputs of the action, in the order in which they are written.
	Policy []Input
	// Jobs are the ids of the costly jobs, and Steps the names of their costly steps.
	Jobs, Steps []string
	History     History
	// Cron replaces the workflow's own.
	Cron string
	// Starts hands the cron to duegate, and leaves the workflow a weekly one as a backstop.
	Starts bool
	// RunsOn is the gate's runner. By default it is ubuntu-slim, unless the workflow uses only runners of its own.
	RunsOn string
	// OnSkip is how a tick that skips ends. By default it is cancel if the workflow has readers, which are sought from its Place.
	OnSkip string
	Place  readers.Place
}

// History is what recent runs show, from which to choose whatever Jobs and Steps leave open.
type History struct {
	Repository string
	Jobs       []evidence.Job
	// Lacking says why no Jobs were read. It completes "since ...".
	Lacking string
}

// Input is one of the action's inputs.
type Input struct{ Name, Value string }

var actionName = regexp.MustCompile(`^[\w.-]+(/[\w.-]+)+@[\w./+-]+$`)

// Check finds what is wrong with the options, whatever the file. An error is a request.Error, named after its flag.
func (o Options) Check() error {
	if !actionName.MatchString(o.Action) {
		return &request.Error{Field: "action", Cause: fmt.Errorf("%q is not of the form OWNER/REPO@REF, such as acme/duegate@v1", o.Action)}
	}
	for flag, values := range map[string][]string{"job": o.Jobs, "step": o.Steps} {
		if slices.ContainsFunc(values, func(value string) bool { return strings.TrimSpace(value) == "" }) {
			return &request.Error{Field: flag, Cause: errors.New("it is blank")}
		}
	}
	if choices := request.Choices[onSkip]; o.OnSkip != "" && !slices.Contains(choices, o.OnSkip) {
		return &request.Error{Field: onSkip, Cause: fmt.Errorf("%q is not one of %s", o.OnSkip, strings.Join(choices, ", "))}
	}
	if o.Starts {
		return cmp.Or(o.checkStarts(), checkPolicy(o.Policy))
	}
	if o.Cron != "" {
		if _, err := shortestGap(o.Cron); err != nil {
			return &request.Error{Field: "cron", Cause: err}
		}
	}
	return checkPolicy(o.Policy)
}

// checkPolicy refuses what the service would refuse or warn of. An expression is left to the workflow.
func checkPolicy(policy []Input) error {
	fields := request.Fields{}
	for _, input := range policy {
		if !expr.Has(input.Value) {
			fields[request.FieldOf(input.Name)] = input.Value
		}
	}
	ask, err := request.Decide(fields, workflowfile.Tick)
	if err != nil {
		return err
	}
	for field, value := range fields {
		alone, _ := request.Decide(request.Fields{field: value}, workflowfile.Tick)
		for _, warning := range alone.Warnings {
			if slices.Contains(ask.Warnings, warning) {
				return &request.Error{Field: field, Cause: errors.New(warning)}
			}
		}
	}
	return nil
}

func shortestGap(crons ...string) (time.Duration, error) {
	for _, cron := range crons {
		if len(strings.Fields(cron)) != 5 {
			return 0, fmt.Errorf("%q is not a cron of five fields, such as \"17 3 * * *\"", cron)
		}
	}
	ask, err := request.Decide(request.Fields{"tick": strings.Join(crons, "\n")}, workflowfile.Tick)
	if err != nil {
		return 0, errors.Unwrap(err)
	}
	if ask.Policy.Tick < 5*time.Minute {
		return 0, errors.New("GitHub runs a cron at most every five minutes")
	}
	return ask.Policy.Tick, nil
}
