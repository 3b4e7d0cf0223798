package core

import "fmt"

// started tells whether the clock's ticks are duegate's to start.
func (k checkup) started() bool { return k.workflow.started(k.gate, k.clock) }

// silentSinceStart is silent for a started clock, which asks nothing while it is not due.
func (k checkup) silentSinceStart() Advice {
	s := k.workflow.Starts
	switch since := Moment(s.AwaitedSince()); {
	case !k.now.After(s.SilentAt()):
		return Advice{}
	case s.Unanswered.IsZero():
		return Advice{Text: fmt.Sprintf("Its start at %s was never sent. Check that the timer runs: "+
			"DUEGATE_STARTS, and on AWS the timer's rule and record's log.", since)}
	default:
		return k.orForget(fmt.Sprintf("No run has asked since its start at %s. Check the workflow's runs, "+
			"and the service's log for dispatches that failed. If it was removed on purpose, run:", since))
	}
}

// startsFail says why a started clock is miswired. It is known not to be asking, so this is more use than its silence.
func (k checkup) startsFail() Advice {
	switch s := k.workflow.Starts; {
	case !k.started():
	case s.Stopped():
		run := max(s.Mute[0], s.Mute[1])
		advice := k.orForget(fmt.Sprintf("Run %d and the started run before it finished without asking, so duegate has stopped starting it. "+
			"Check that the gate's job runs on a workflow_dispatch and reaches the service; any ask resumes the starts. "+
			"If the gate was removed on purpose, run:", run))
		advice.RunID = run
		return advice
	case s.Refusal != "":
		return k.orForget(refusalSentence(s.Refusal) + " If it was removed on purpose, run:")
	}
	return Advice{}
}

func refusalSentence(refusal string) string {
	return fmt.Sprintf("GitHub refused to start the workflow: %s. It must be enabled and have a `workflow_dispatch` trigger with no "+
		"required input, and the App needs Actions: write. duegate tries again at most once a day.", refusal)
}

// startWarnings tell a backstop's run why the starts do not come.
func (q *Inquiry) startWarnings() []string {
	if s := q.workflow.Starts; s.Kept() && s.Refusal != "" && q.ask.StartCron != "" && !q.ask.Started {
		return []string{refusalSentence(s.Refusal)}
	}
	return nil
}

// stillAsksAboutOthers tells whether a silent clock's workflow goes on ticking without it.
func (k checkup) stillAsksAboutOthers() bool {
	w, c := k.workflow, k.clock
	if w.Starts.Kept() {
		return !k.now.After(w.Starts.SilentAt())
	}
	return !k.now.After(w.SilentAt.time()) && w.LastScheduled.time().After(c.LastScheduled.time().Add(c.Policy.Tick/2))
}
