package dashboard

import (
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
	}})
	var got []string
	for _, m := range slices.Backward(c.Months[:4]) {
		got = append(got, fmt.Sprint(m.Spent, m.Saved))
	}
	want := []string{"{0 75 $1.5k false} {75 25 -$500 true}", "{75 0 ? false} {75 0 ? false}", "{75 0 $0 false} {75 0 $0 false}", "{60 15 $300+? false} {25 50 $1.0k+? false}"}
	if diff := cmp.Diff(want, got); diff != "" || c.Zero != 75 || len(c.Months) != 12 {
		t.Errorf("the axis is at %v; %s", c.Zero, diff)
	}
}
