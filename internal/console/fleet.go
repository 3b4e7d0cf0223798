package console

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"duegate/core"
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
	// MoreHeld counts the pauses that are left out.
	MoreHeld      int
	Buttons       []link
	RemoveDamaged string
	Viewer        fleet.Actor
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
		Troubled: slices.DeleteFunc(page.LinkedPools(), func(pool dashboard.Pool) bool { return pool.State() == "" }),
	}
	view.Held, view.MoreHeld = v.heldBy(page.Pauses[:min(len(page.Pauses), pageSize)]), max(len(page.Pauses)-pageSize, 0)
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
	lines := slices.DeleteFunc(page.Outline(), func(line *fleet.Line) bool {
		return health != "" && !slices.Contains(line.ShownAs(), core.Health(health))
	})
	if view.Table, err = v.tableOf(page, lines); err != nil {
		return err
	}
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

// rowsOf reads as much of some lines' clocks as a large fleet's overview has not kept.
func (v *visit) rowsOf(page dashboard.Page, lines []*fleet.Line) ([]dashboard.Row, error) {
	opened, err := v.fleet().Open(v.Context(), lines)
	return page.Rows(opened), err
}

// tableOf sorts the lines, which come worst first, as the address asks.
func (v *visit) tableOf(page dashboard.Page, lines []*fleet.Line) (t table, err error) {
	chosen, descending := strings.CutPrefix(cmp.Or(v.FormValue("sort"), "health"), "-")
	costs := sync.OnceValue(page.Costs)
	type order = func(a, b *fleet.Line) int
	by := func(key func(*fleet.Line) int64) order {
		return func(a, b *fleet.Line) int { return cmp.Compare(key(a), key(b)) }
	}
	for _, c := range []struct {
		name, text string
		order      order
	}{
		{"health", "Health", by(func(l *fleet.Line) int64 { return int64(l.Rank()) })},
		{"clock", "Clock", func(a, b *fleet.Line) int {
			return cmp.Or(strings.Compare(strings.ToLower(a.Repository), strings.ToLower(b.Repository)), strings.Compare(a.File, b.File))
		}},
		{"", "Recent runs", nil},
		{"every", "Every", func(a, b *fleet.Line) int { return cmp.Compare(a.IntervalDays, b.IntervalDays) }},
		{"asked", "Last asked", by(func(l *fleet.Line) int64 { return int64(l.AskedAt) })},
		{"ran", "Last ran", by(func(l *fleet.Line) int64 { return int64(l.RanAt) })},
		{"failed", "Last failed", by(func(l *fleet.Line) int64 { return int64(l.FailedAt) })},
		{"next", "Next run", by(func(l *fleet.Line) int64 { return int64(cmp.Or(l.LateSince, l.ExpectedAt, math.MaxInt64)) })},
		{"cost", "This month", by(func(l *fleet.Line) int64 {
			if cost := costs()(l); cost != nil {
				return int64(cost.Dollars)
			}
			return 0
		})},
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
			slices.SortStableFunc(lines, func(a, b *fleet.Line) int {
				if descending {
					a, b = b, a
				}
				return c.order(a, b)
			})
		}
		t.Columns = append(t.Columns, head)
	}
	t.Pager = v.pagerOf(len(lines))
	t.Rows, err = v.rowsOf(page, lines[t.Pager.From:t.Pager.To])
	return t, err
}
