package request

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"duegate/core"
)

const dispatch = "workflow_dispatch"

// githubEvents are those that can start a workflow. A name outside them only gets a warning, since GitHub adds to them.
var githubEvents = strings.Fields(`branch_protection_rule check_run check_suite create delete deployment deployment_status discussion
	discussion_comment dynamic fork gollum image_version issue_comment issues label merge_group milestone page_build project project_card
	project_column public pull_request pull_request_comment pull_request_review pull_request_review_comment pull_request_target push
	registry_package release repository_dispatch schedule status watch workflow_call workflow_dispatch workflow_run`)

// events reads which events the gate holds back, and which count as the work.
func (f *form) events(ask *core.Ask) {
	bypass, gated := f.eventList("bypass_events", "none"), f.eventList("gated_events", "none", "all")
	counted := f.eventList("counted_events", "none", "all")
	ask.EventsDefaulted = bypass == nil && gated == nil
	if ask.EventsDefaulted && ask.Policy.NamesJob {
		gated = []string{"schedule"}
	}
	ask.Bypassing = bypassing(gated, bypass)
	if ask.Policy.NamesJob && !slices.Contains(counted, "all") {
		ask.Policy.Uncounted = ask.Bypassing.Without(counted...)
	}
}

// bypassing takes nil for a list that is not given.
func bypassing(gated, bypass []string) (events core.Events) {
	if gated != nil && !slices.Contains(gated, "all") {
		events = core.Events{AllBut: true}.Without(gated...)
	}
	switch {
	case bypass == nil && !slices.Contains(gated, dispatch):
		return events.With(dispatch)
	case bypass != nil && len(bypass) == 0:
		return events.Without(dispatch, "repository_dispatch")
	}
	return events.With(bypass...)
}

// eventList returns nil if the field is not given, and an empty list for the word none. A word must stand alone.
func (f *form) eventList(name string, words ...string) []string {
	events := f.words(name, func(text string) (string, error) { return strings.ToLower(text), nil })
	for _, event := range events {
		switch isWord := slices.Contains(words, event); {
		case isWord && len(events) > 1:
			f.fail(name, errors.New(event+" cannot stand beside an event"))
		case event == "none":
			return []string{}
		case !isWord && !slices.Contains(githubEvents, event):
			f.warn(unknownEvent(name, event))
		}
	}
	return events
}

func unknownEvent(field, event string) string {
	warning := fmt.Sprintf("In `%s`, %s is no event of GitHub's, so it matches no run.", field, quote(event))
	if meant := strings.NewReplacer("-", "_", " ", "_").Replace(event); slices.Contains(githubEvents, meant) {
		return warning + " It is spelt " + meant + "."
	}
	return warning
}

// warnOfBranch is for an ask that is gated on a ref that has no history of its own, or none at all.
func (f *form) warnOfBranch(ask core.Ask) {
	switch {
	case ask.Bypasses() || f.given("branch"):
	case ask.Branch != "" && ask.OnPassingRef():
		f.warn(fmt.Sprintf("Only runs on %s count, and a tag or a merge queue has no earlier ones: give `branch`.", quote(ask.Branch)))
	case ask.Branch == "" && ask.Attested:
		f.warn("This run's token names no branch, so a run on any branch counts: give `branch`.")
	}
}
