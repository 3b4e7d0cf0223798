package dashboard

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/books"
)

func budget(name string, used, reserved money.Amount) money.PoolUse {
	pool := money.PoolUse{Name: name}.At(money.Pool{Budget: 300 * money.Dollar, Window: 30 * core.Day, Monthly: true}, now)
	pool.Dollars, pool.Reserved, pool.Ends = used*money.Dollar, reserved*money.Dollar, *daysAgo(-3)
	return pool
}

func TestTheTableSaysWhatIsLeftOfEachBudget(t *testing.T) {
	var out strings.Builder
	fleet := Fleet{At: now, Pools: []money.PoolUse{budget("idle", 0, 0), pool("runs", 15), budget("llm", 250, 10), budget("overshot", 320, 0)}}
	want := `The pool overshot has $0.00 left, $320.00 used of $300.00 per month, and refills in 3d.
The pool llm has $50.00 left, $240.00 used and $10.00 reserved of $300.00 per month, and refills in 3d.
The pool runs has 15 left, 15 used of 30 per 1d, and refills in 12h.
The pool idle has $300.00 left, $0.00 used of $300.00 per month.
`
	if err := fleet.WriteTable(&out, false); err != nil || !strings.HasPrefix(out.String(), want) {
		t.Errorf("got %v:\n%s", err, &out)
	}
}

func TestTheChartHasOneScaleAndShowsNoUnknownAsFree(t *testing.T) {
	this := money.MonthOf(now)
	month := func(ago money.Month, spent, saved money.Amount, unpriced int64) books.MonthSpend {
		return books.MonthSpend{Month: this - ago, Figures: money.Figures{Dollars: spent * money.Dollar, SavedDollars: saved * money.Dollar, UnpricedMinutes: unpriced}}
	}
	c := newChart(books.Report{Month: this, Months: []books.MonthSpend{
		month(12, 90_000, 0, 0), month(3, 1500, -500, 0), month(2, 0, -1, 60), month(0, 300, 1000, 60),
	}}, this)
	var got []string
	for _, m := range slices.Backward(c.Months[:4]) {
		got = append(got, fmt.Sprint(m.Spent, m.Saved))
	}
	want := []string{"{0 75 $1.5k false} {75 25 -$500 true}", "{75 0 ? false} {75 0 ? false}", "{75 0 $0 false} {75 0 $0 false}", "{60 15 $300+? false} {25 50 $1.0k+? false}"}
	if diff := cmp.Diff(want, got); diff != "" || c.Zero != 75 || len(c.Months) != 12 {
		t.Errorf("the axis is at %v; %s", c.Zero, diff)
	}
}

func TestAPoolThatRefusesJobsIsNeverGreenOrFoldedAway(t *testing.T) {
	roomy := budget("roomy", 30, 0)
	for i, needs := range []money.Amount{280, 10} {
		roomy = roomy.Joined(money.Waiter{WaiterID: money.WaiterID{RepositoryID: int64(i + 1)}, Needs: needs * money.Dollar})
	}
	fleet := Fleet{At: now, Pools: []money.PoolUse{budget("a", 200, 0), budget("b", 200, 0), budget("c", 200, 0), budget("d", 200, 0), roomy}}
	var page, table, asJSON strings.Builder
	if err := errors.Join(Page{Fleet: fleet}.Write(&page), fleet.WriteTable(&table, false), fleet.WriteJSON(&asJSON)); err != nil {
		t.Fatal(err)
	}
	const line = "2 jobs wait for $290.00, and room is set aside for 1"
	inView, _, _ := strings.Cut(page.String(), "more pools")
	for view, want := range map[string][]string{
		inView:          {`<li class="pool refusing"><b>roomy</b>`, "Refusing jobs:", line},
		table.String():  {"$30.00 used of $300.00 per month, and refills in 3d. " + line + ".\nThe pool a "},
		asJSON.String(): {`"waiting":2,"waiting_dollars":290,"refusing":true`},
	} {
		for _, part := range want {
			if !strings.Contains(view, part) {
				t.Errorf("%q is not in\n%s", part, view)
			}
		}
	}
}

func TestThePageShowsWhatWasWithheldAndWhatIsUnknown(t *testing.T) {
	held, unseen := money.Figures{Dollars: 10 * money.Dollar, WithheldDollars: 300 * money.Dollar}, money.Figures{UnseenRuns: 2}
	month, totals := money.MonthOf(now), held.Plus(unseen)
	var page strings.Builder
	err := Page{Fleet: Fleet{At: now, Spend: books.Report{
		Month: month, Totals: totals, Months: []books.MonthSpend{{Month: month, Figures: totals}},
		Workflows: []books.WorkflowSpend{{Figures: held, BaselineDays: 1}, {Figures: unseen, BaselineDays: 1}},
	}}}.Write(&page)
	for _, want := range []string{"<b>$300.00&#43;?</b> withheld", "0 skips, $300.00 withheld", "<i>spent </i>unknown", "The cost of 2 granted runs is unknown"} {
		if err != nil || !strings.Contains(page.String(), want) {
			t.Errorf("the page lacks %q: %v", want, err)
		}
	}
}
