package console

import (
	"net/http"

	"duegate/internal/dashboard"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
)

type logView struct {
	dashboard.Page
	narrowing
	Entries       []loggedControl
	Newest, Older string
}

// Searched says what the search looks in.
func (logView) Searched() string { return "names, people and reasons" }

type loggedControl struct {
	logbook.Entry
	// Did is the deed, and URL the page of its place.
	Did, URL string
}

func (c *Console) logPage(v *visit) error {
	n, selector, err := v.narrowing()
	if err != nil {
		return err
	}
	selector.Log = &fleet.LogPage{Limit: pageSize, Before: v.FormValue("before")}
	page, leave, err := v.overview(selector)
	defer leave()
	if err != nil {
		return err
	}
	view := logView{Page: page, narrowing: n}
	for _, entry := range page.Log {
		shown := loggedControl{Entry: entry, Did: entry.Deed(logbook.PlaceName(entry.Place()))}
		if entry.RepositoryID != 0 {
			shown.URL = c.links.Job(entry.RepositoryID, entry.Workflow, "")
		} else if entry.Pool != "" {
			shown.URL = c.links.Pool(entry.Pool)
		}
		view.Entries = append(view.Entries, shown)
	}
	if page.MoreLog {
		view.Older = v.with("before", page.Log[len(page.Log)-1].ID)
	}
	if selector.Log.Before != "" {
		view.Newest = v.with()
	}
	return v.show(http.StatusOK, "log", "The log", view)
}
