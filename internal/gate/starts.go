package gate

import (
	"context"
	"strings"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/start"
	"duegate/internal/history"
)

// admitStartCron takes the cron out of an ask that the service could not keep it for. check keeps none, and needs it as the tick.
func (s *Service) admitStartCron(ctx context.Context, ask core.Ask) core.Ask {
	if ask.StartCron == "" || !ask.Attested {
		return ask
	}
	if why := history.WhyNoStarts(ctx, s.Dispatcher); why != "" {
		ask.StartCron = ""
		ask.Warnings = append([]string{"`start_cron` starts nothing, because " + why + "."}, ask.Warnings...)
	}
	return ask
}

// ownRun tells whether duegate started a run. It asks GitHub who the App is only about a bot that the workflow does not
// know. The state may be nil.
func (s *Service) ownRun(ctx context.Context, state *start.State, run int64, event, actor string) (bool, error) {
	if own := state.Owns(run, event, actor); own || !start.ByBot(event, actor) || history.WhyNoStarts(ctx, s.Dispatcher) != "" {
		return own, nil
	}
	app, err := history.AppOf(ctx, s.Dispatcher)
	if err == nil && state != nil {
		state.Bot = app.Bot
	}
	return err == nil && strings.EqualFold(app.Bot, actor), err
}

// prepareStarts finds out what the rules cannot: whether the asking run is a start, and whether it is on the default branch.
func (d *decision) prepareStarts(ctx context.Context, w *core.Workflow) {
	s, ask := d.service, &d.ask
	if !ask.Attested {
		return
	}
	if w.Starts == nil && ask.StartCron != "" {
		w.Starts = &start.State{}
	}
	state := w.Starts
	if ask.RunAttempt <= 1 {
		own, err := s.ownRun(ctx, state, ask.RunID, ask.Event, ask.Actor)
		// With the App unknown, any bot is taken for it, as check does: a bypass would be a paid run.
		ask.Started = own || err != nil && ask.StartCron != ""
	}
	if state == nil || !ask.Stores() {
		return
	}
	state.Owner = d.target.Repository.OwnerID
	if mayBeNewDefault(state, *ask) {
		state.Branch = history.DefaultBranchOr(ctx, s.History, d.target.Repository, s.Sleep, state.Branch)
	}
}

// mayBeNewDefault tells whether it is worth a request to see if the ask is from the default branch. Once that is known,
// an ask that may be a cached skip never is.
func mayBeNewDefault(state *start.State, ask core.Ask) bool {
	switch branch := ask.OwnBranch(); {
	case branch == "" || branch == state.Branch || ask.Event == "schedule":
		return false
	case ask.Started:
		return true
	}
	return ask.StartCron != "" && ask.StartCron != state.Cron && (state.Branch == "" || ask.Bypasses())
}

// warnOfPermission tells of a missing permission before a start is refused for it. It leaves a cached skip alone.
func (d *decision) warnOfPermission(ctx context.Context) {
	if d.ask.StartCron == "" || !d.ask.Attested || d.ask.Started || d.cachedSkip() {
		return
	}
	if app, err := history.AppOf(ctx, d.service.Dispatcher); err == nil && !app.MayStart {
		d.selection.Warn("`start_cron` cannot start this workflow until duegate's GitHub App has the permission Actions: write.")
	}
}

func (d *decision) cachedSkip() bool { return !d.selection.ShouldRun && d.reader.Calls() == 0 }

// noteStartEnded tells whether a finished run is one that was started and never asked.
func (s *Service) noteStartEnded(ctx context.Context, w *core.Workflow, run evidence.Run) bool {
	if !w.Starts.Kept() || run.ID <= w.Starts.Heard {
		return false
	}
	own, _ := s.ownRun(ctx, w.Starts, run.ID, run.Event, run.Actor) // The timer lists the runs before it starts another.
	return own && w.Starts.Finished(run.ID)
}
