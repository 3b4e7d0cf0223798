package console

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"duegate/core"
	"duegate/internal/dashboard"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
	"duegate/internal/show"
)

type jobView struct {
	dashboard.Page
	Row     dashboard.Row
	Verdict string
	// Story has the newest first.
	Story   []dashboard.Event
	Buttons []link
	// Barred says why a button that the viewer may look for is missing.
	Barred string
	Crumbs []link
	More   []link
}

// jobsView is a workflow's clocks or a repository's, or stands in for a clock that is not there.
type jobsView struct {
	dashboard.Page
	Title   string
	Missing bool
	Crumbs  []link
	Held    []heldBy
	Table   table
	Buttons []link
	More    []link
}

// jobPage takes four round trips: the repository, the pauses and pools, its log and the fleet's.
func (c *Console) jobPage(v *visit) error {
	id, _ := strconv.ParseInt(v.FormValue("repository"), 10, 64)
	if id <= 0 || !v.actor.Sees(id) {
		return errNotFound
	}
	selector, digest := fleet.Selector{RepositoryID: id, Workflow: v.FormValue("workflow")}, v.FormValue("clock")
	if digest == "" {
		selector.Spend = &fleet.Period{}
	} else {
		selector.Log = &fleet.LogPage{Limit: dashboard.ControlsTold}
	}
	snapshot, err := v.fleet().SnapshotFor(v.Context(), v.actor, selector)
	if err != nil {
		return err
	}
	page := v.page(snapshot)
	if i := slices.IndexFunc(page.Clocks, func(clock core.Status) bool { return fleet.Digest(clock.ClockID) == digest }); i >= 0 {
		return v.showJob(page, page.Clocks[i])
	}
	name := v.actor.Reach[id].Name
	if len(page.Clocks) > 0 {
		name = page.Clocks[0].Repository
	}
	unread := slices.ContainsFunc(page.Faults, func(fault fleet.Fault) bool { return fault.Key.Name == selector.Workflow })
	// An answer that was not stored, such as a peek's, links here too.
	view := jobsView{Page: page, Title: cmp.Or(name, "This repository"), Missing: (digest != "" || len(page.Clocks) == 0) && !unread, Held: v.heldBy(page.Pauses)}
	if view.Table, err = v.tableOf(page, page.Outline()); err != nil {
		return err
	}
	view.Crumbs, view.More = []link{{Text: "Fleet", URL: c.links.To("")}}, v.moreOn(id)
	if selector.Workflow != "" {
		view.Title, view.Crumbs = selector.Workflow, append(view.Crumbs, link{Text: view.Title, URL: c.links.Job(id, "", "")})
	}
	if place := []string{"repository", strconv.FormatInt(id, 10), "workflow", selector.Workflow}; v.actor.Steers(id) && len(page.Clocks) > 0 {
		view.Buttons = []link{{Text: "Run all at the next tick…", URL: v.formFor(logbook.Due, place...)}, {Text: "Pause…", URL: v.formFor(logbook.Pause, place...)}}
	}
	return v.show(http.StatusOK, "jobs", view.Title, view)
}

func (v *visit) moreOn(id int64) []link {
	to, repository := v.console.links.To, strconv.FormatInt(id, 10)
	return []link{{Text: "Spend", URL: to("spend", "repository", repository)}, {Text: "Log", URL: to("log", "repository", repository)}}
}

func (v *visit) showJob(page dashboard.Page, clock core.Status) error {
	links, id := v.console.links, clock.RepositoryID
	view := jobView{Page: page, Row: page.Row(clock), Verdict: dashboard.Verdict(clock, page.At), Story: dashboard.Story(clock, page.Log), More: v.moreOn(id)}
	slices.Reverse(view.Story)
	view.Crumbs = []link{{Text: "Fleet", URL: links.To("")}, {Text: clock.Repository, URL: links.Job(id, "", "")}, {Text: clock.Workflow, URL: links.Job(id, clock.Workflow, "")}}

	workflow := []string{"repository", strconv.FormatInt(id, 10), "workflow", clock.Workflow}
	this := append(slices.Clone(workflow), "clock", fleet.Digest(clock.ClockID))
	offer := func(may bool, text, form string) {
		if may && form != "" {
			view.Buttons = append(view.Buttons, link{Text: text, URL: form})
		}
	}
	steers, operator := v.actor.Steers(id), v.actor.Operator
	if clock.Pause != nil {
		offer(true, "Resume…", v.resumeForm(*clock.Pause))
	}
	offer(steers, "Run at the next tick…", v.formFor(logbook.Due, this...))
	offer(steers, "Pause…", v.formFor(logbook.Pause, workflow...))
	offer(operator, "Set the interval…", v.formFor(logbook.Override, workflow...))
	offer(operator && clock.Override != nil, "End the override…", v.formFor(logbook.ClearOverride, workflow...))
	offer(operator, "Forget…", v.formFor(logbook.Forget, this...))
	switch {
	case !steers:
		view.Barred = "Whoever can write to this repository may pause this job, or make it due."
	case clock.Pause != nil && !v.actor.MayEnd(*clock.Pause):
		view.Barred = "An operator made this pause, so only an operator may lift it."
	}
	return v.show(http.StatusOK, "job", show.Patterns(clock.Job)+" in "+clock.Repository, view)
}
