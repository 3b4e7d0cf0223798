// Package action is what action.yml does.
//
// The main step turns the inputs into a request, puts it to the service, finds an answer elsewhere if none comes, and
// publishes it. The post step gives a tick that skipped its colour.
package action

import (
	"context"
	"fmt"
	"io"
	"time"

	"duegate/internal/request"
	"duegate/internal/storeless"
)

// Step is one use of the action, with all that it may touch but files and the network.
type Step struct {
	Env   storeless.Runner
	Log   io.Writer
	Now   func() time.Time
	Sleep func(context.Context, time.Duration) error
}

// Main answers the workflow's question, and tells whether the step passes.
func (s Step) Main(ctx context.Context) bool {
	in := readInputs(s.Env)
	// A gate enrols before it asks, so that one which breaks is not taken to have said skip.
	enrolment, err := s.enrol(in)
	a := s.answer(ctx, in)
	switch in.mode {
	case request.Verifying:
		a.failsStep = a.text("verdict") != "pass"
	case request.Reporting:
		a.failsStep = false // The work is done, and its bookkeeping must not turn it red.
	}
	if err == nil && enrolment != "" && a.skips() {
		err = s.noteSkip(enrolment, in, a)
	}
	if err == nil {
		err = s.publish(in.mode, a)
	}
	if err != nil {
		return s.giveUp(in.mode, err)
	}
	return !a.failsStep
}

// giveUp sets no should_run, so that the job runs.
func (s Step) giveUp(mode request.Mode, err error) (passes bool) {
	level, passes := "error", mode == request.Reporting
	if passes {
		level = "warning"
	}
	s.annotate(level, fmt.Sprintf("The runner's files could not be written: %v.", err))
	_ = s.appendTo("GITHUB_OUTPUT", listOutputs(object{})) // This may be the file that failed.
	return passes
}

func (s Step) answer(ctx context.Context, in inputs) answer {
	if err := in.mistake(); err != nil {
		return refusal(in.mode, err.Error()+".")
	}
	if a, ok := in.ownAnswer(s.Env("GITHUB_EVENT_NAME")); ok {
		return a
	}
	q, err := s.question(ctx, in)
	if err != nil {
		return refusal(in.mode, err.Error()+".")
	}
	var a answer
	if in.url() == "" {
		a = s.withoutURL(ctx, q)
	} else if a, err = s.askService(ctx, q); err != nil {
		a = s.onError(ctx, q)
		a.degrade(err.Error())
	}
	a.warn(q.warnings...)
	return a
}
