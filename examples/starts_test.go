//go:build integration

package examples

import (
	"testing"
	"time"

	"duegate/internal/sandbox"
)

// awaitStart runs the timer each half hour until it dispatches the workflow.
func (p *project) awaitStart() *sandbox.Run {
	p.t.Helper()
	for range 10 * 48 {
		p.rig.Clock.Set(p.rig.Clock.Now().Truncate(30 * time.Minute).Add(30 * time.Minute))
		if err := p.rig.Timer(); err != nil {
			p.t.Fatal(err)
		}
		if dispatches := p.github.TakeDispatches(); len(dispatches) > 0 {
			return dispatches[0].Run
		}
	}
	p.t.Fatal("nothing was started in ten days")
	return nil
}

func TestIntegrationStartedOnTime(t *testing.T) {
	const file = "started-on-time.yml"
	p := newProjectWith(t, texts{"evaluate.sh": script}, texts{"DUEGATE_STARTS": "true"})
	dispatch := sandbox.Spec{File: file, Event: "workflow_dispatch"}
	startsAt := func(want, code string) {
		t.Helper()
		start := p.awaitStart()
		if at := p.rig.Clock.Now().Format(time.DateTime); at != want {
			t.Errorf("the start was at %s, and not at %s, which is 06:30 in Berlin", at, want)
		}
		p.play(file, dispatch, start).did("the start of "+want, "evaluate.sh").said("gate", "code", code)
	}
	p.start(file, manual).did("by hand, which does not count, early on Monday 2 March", "evaluate.sh")
	startsAt("2026-03-02 05:30:00", "first_run")
	p.wait(2 * day)
	p.tick(file).did("the backstop").said("gate", "code", "not_due")
	startsAt("2026-03-09 05:30:00", "due")

	dispatch.Actor = sandbox.Bot
	p.start(file, dispatch).did("a start too many").said("gate", "code", "not_due")
	p.start(file, manual).did("by hand again", "evaluate.sh")
}
