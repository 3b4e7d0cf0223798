package console

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/dashboard"
	"duegate/internal/fleet"
	"duegate/internal/request"
)

// narrowing is the search of the spend and the log, and the repository whose page led there.
type narrowing struct {
	Search, Repository string
	// Only names that repository, and Clear leads to the page without either.
	Only, Clear string
}

func (v *visit) narrowing() (narrowing, fleet.Selector, error) {
	n := narrowing{Search: strings.TrimSpace(v.FormValue("q")), Repository: v.FormValue("repository")}
	selector := fleet.Selector{Search: n.Search, NoClocks: true}
	if n.Repository != "" {
		if selector.RepositoryID, _ = strconv.ParseInt(n.Repository, 10, 64); selector.RepositoryID <= 0 || !v.actor.Sees(selector.RepositoryID) {
			return n, selector, errNotFound
		}
		n.Only = cmp.Or(v.actor.Reach[selector.RepositoryID].Name, "one repository")
	}
	if n.Search+n.Repository != "" {
		n.Clear = v.with("q", "", "repository", "")
	}
	return n, selector, nil
}

// withSpend keeps its room for as long as the figures are in use.
func (v *visit) withSpend(use func(narrowing, dashboard.Page) error) error {
	n, selector, err := v.narrowing()
	if selector.Spend = (&fleet.Period{}); err == nil && v.FormValue("month") != "" {
		if selector.Spend.Month, err = money.ParseMonth(v.FormValue("month")); err != nil {
			err = &request.Error{Field: "month", Cause: err}
		}
	}
	if err != nil {
		return err
	}
	snapshot, leave, err := v.snapshot(v.fleet(), selector)
	defer leave()
	if err != nil {
		return err
	}
	return use(n, v.page(snapshot))
}

type spendView struct {
	dashboard.Page
	narrowing
	Panel          *dashboard.SpendPanel
	Title, CSV     string
	Earlier, Later link
	Workflows      []books.WorkflowSpend
	Pager          pager
}

// Searched says what the search looks in.
func (spendView) Searched() string { return "names and pools" }

func (c *Console) spendPage(v *visit) error {
	return v.withSpend(func(n narrowing, page dashboard.Page) error {
		month := page.Spend.Month
		to := func(month money.Month) link {
			if month > money.MonthOf(page.At) || !month.Kept(page.At) {
				return link{}
			}
			return link{Text: month.Start().Format("January"), URL: v.with("month", month.String())}
		}
		view := spendView{
			Page: page, narrowing: n, Panel: page.SpendPanel(), Title: "Spend in " + month.Start().Format("January 2006"),
			CSV: c.links.To("spend.csv", "month", month.String(), "q", n.Search, "repository", n.Repository), Earlier: to(month - 1), Later: to(month + 1),
			Pager: v.pagerOf(len(page.Spend.Workflows)),
		}
		view.Workflows = page.Spend.Workflows[view.Pager.From:view.Pager.To]
		return v.show(http.StatusOK, "spending", view.Title, view)
	})
}

func (c *Console) spendCSV(v *visit) error {
	return v.withSpend(func(_ narrowing, page dashboard.Page) error {
		var csv bytes.Buffer
		if err := page.WriteCSV(&csv); err != nil {
			return err
		}
		v.w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="duegate-%s.csv"`, page.Spend.Month))
		v.send(http.StatusOK, "text/csv; charset=utf-8", csv.Bytes())
		return nil
	})
}
