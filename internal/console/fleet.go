package console

import (
	"cmp"
	"net/http"
	"slices"
	"sort"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/dashboard"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
)

// table is a page of rows, which the server has filtered and sorted.
type table struct {
	Rows    []dashboard.Row
	Columns []column
	Pager   pager
}

type column struct {
	link
	Name, Direction string
}

type tally struct {
	dashboard.Tally
	link
}

// heldBy is a pause, with the form that ends it if the viewer may.
type heldBy struct {
	core.Pause
	Resume string
}

type fleetView struct {
	dashboard.Page
	Headline, Size string
	// Age is set if the clocks were read some time ago.
	Age            string
	Search, Health string
	Clear          string
	Tallies        []tally
	Table          table
	Troubled       []dashboard.Pool
	Held           []heldBy
	Buttons        []link
	RemoveDamaged  string
	Viewer         fleet.Actor
}

// overview must be followed by leave, once the page has been made.
func (v *visit) overview(selector fleet.Selector) (page dashboard.Page, leave func(), err error) {
	if leave, err = v.goWide(selector); err != nil {
		return page, func() {}, err
	}
	snapshot, err := v.fleet().Overview(v.Context(), &v.console.cache, v.actor, selector)
	return v.page(snapshot), leave, err
}

func (c *Console) fleetPage(v *visit) error {
	search, health := strings.TrimSpace(v.FormValue("q")), v.FormValue("health")
	page, leave, err := v.overview(fleet.Selector{Search: search})
	defer leave()
	if err != nil {
		return err
	}
	view := fleetView{
		Page: page, Headline: page.Headline(), Size: page.Size(), Age: v.ageOf(page), Search: search, Health: health, Viewer: v.actor,
		Troubled: slices.DeleteFunc(page.LinkedPools(), func(pool dashboard.Pool) bool { return pool.State() == "" }), Held: v.heldBy(page.Pauses),
	}
	if search+health != "" {
		view.Clear = v.with("q", "", "health", "")
	}
	for _, t := range page.Tallies() {
		chosen := tally{t, link{URL: v.with("health", string(t.Health)), Current: string(t.Health) == health}}
		if chosen.Current {
			chosen.URL = v.with("health", "")
		}
		view.Tallies = append(view.Tallies, chosen)
	}
	if v.actor.Operator {
		view.Buttons = []link{{Text: "Pause…", URL: v.formFor(logbook.Pause, "pattern", core.Everything)}, {Text: "Set an interval…", URL: v.formFor(logbook.Override, "pattern", core.Everything)}}
		if slices.ContainsFunc(page.Faults, func(fault fleet.Fault) bool { return fault.Damaged }) {
			view.RemoveDamaged = v.formFor(logbook.ForgetDamaged)
		}
	}
	if health != "" {
		page.Clocks = slices.DeleteFunc(page.Clocks, func(clock core.Status) bool { return !slices.Contains(fleet.ShownAs(clock), core.Health(health)) })
	}
	view.Table = v.tableOf(page)
	return v.show(http.StatusOK, "fleet", view.Headline, view)
}

func (v *visit) ageOf(page dashboard.Page) string {
	if age := v.now().Sub(page.At); page.Cached {
		return core.Span(age.Truncate(time.Second))
	}
	return ""
}

func (v *visit) heldBy(pauses []core.Pause) (held []heldBy) {
	for _, pause := range pauses {
		held = append(held, heldBy{pause, v.resumeForm(pause)})
	}
	return held
}

// tableOf sorts the page's clocks, which come worst first, as the address asks.
func (v *visit) tableOf(page dashboard.Page) (t table) {
	chosen, descending := strings.CutPrefix(cmp.Or(v.FormValue("sort"), "health"), "-")
	unix := func(at *time.Time) int64 { return cmp.Or(at, &time.Time{}).Unix() }
	costs := map[[2]string]money.Amount{}
	for _, w := range page.Spend.Workflows {
		costs[[2]string{w.Repository, w.Workflow}] = w.Dollars
	}
	type order = func(a, b *core.Status) int
	by := func(key func(*core.Status) int64) order {
		return func(a, b *core.Status) int { return cmp.Compare(key(a), key(b)) }
	}
	for _, c := range []struct {
		name, text string
		order      order
	}{
		{"health", "Health", by(func(s *core.Status) int64 { return int64(fleet.Rank(*s)) })},
		{"clock", "Clock", func(a, b *core.Status) int {
			return cmp.Or(strings.Compare(a.Repository, b.Repository), strings.Compare(a.Workflow, b.Workflow))
		}},
		{"", "Recent runs", nil},
		{"every", "Every", func(a, b *core.Status) int { return cmp.Compare(a.EffectiveIntervalDays, b.EffectiveIntervalDays) }},
		{"asked", "Last asked", by(func(s *core.Status) int64 { return unix(s.LastAskedAt) })},
		{"ran", "Last ran", by(func(s *core.Status) int64 { return unix(s.LastRunAt) })},
		{"failed", "Last failed", by(func(s *core.Status) int64 { return unix(s.LastFailedAt) })},
		{"next", "Next run", by(func(s *core.Status) int64 {
			return cmp.Or(s.Outlook.LateSince, s.Outlook.ExpectedAt, page.At.AddDate(100, 0, 0)).Unix()
		})},
		{"cost", "This month", by(func(s *core.Status) int64 { return int64(costs[[2]string{s.Repository, s.Workflow}]) })},
	} {
		head := column{link: link{Text: c.text}, Name: c.name}
		if c.order != nil {
			head.URL = v.with("sort", c.name)
		}
		// The first press on the cost brings the costliest.
		if c.name == chosen && !descending || c.name == "cost" && chosen != "cost" {
			head.URL = v.with("sort", "-"+c.name)
		}
		if c.name == chosen && c.order != nil {
			if head.Direction = "ascending"; descending {
				head.Direction = "descending"
			}
			sort.SliceStable(page.Clocks, func(i, j int) bool {
				order := c.order(&page.Clocks[i], &page.Clocks[j])
				return order != 0 && order < 0 != descending
			})
		}
		t.Columns = append(t.Columns, head)
	}
	t.Pager = v.pagerOf(len(page.Clocks))
	t.Rows = page.Rows(t.Pager.From, t.Pager.To)
	return t
}
