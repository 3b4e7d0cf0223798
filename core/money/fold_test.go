package money

import (
	"maps"
	"slices"
	"testing"
	"time"
)

var february = MonthOf(march) - 1

func tallyAt(at time.Time) Tally {
	return Tally{Batch: at.Unix(), Ticks: 1, First: at.Unix(), Last: at.Unix(), Covers: true}
}

// shelfOf has these books, of which a nil one cannot be had. Any other is empty. It notes the months that are fetched.
func shelfOf(books map[Month]*Book) (shelf *Shelf, fetched *[]Month) {
	fetched = new([]Month)
	return &Shelf{Fetch: func(month Month) *Book {
		*fetched = append(*fetched, month)
		if book, given := books[month]; given {
			return book
		}
		return &Book{}
	}}, fetched
}

func written(shelf *Shelf) []Month { return slices.Sorted(maps.Keys(shelf.Changed())) }

func isOpen(shelf *Shelf, e Entry, now time.Time) bool {
	whole, _ := shelf.Whole(e, now)
	return whole != nil
}

func TestTicksWaitInTheJournalUntilABookIsWrittenAnyway(t *testing.T) {
	now := march.Add(9 * day)
	lastMonth := now.AddDate(0, -1, 0)
	for name, c := range map[string]struct {
		tick     time.Time
		runs     []Entry
		thorough bool
		folded   bool
	}{
		"a skip":                               {now, nil, false, false},
		"a skip that a sweep finds":            {now, nil, true, true},
		"with a run of its month":              {now, []Entry{tickAt(now, 1)}, false, true},
		"with a late run of last month":        {now, []Entry{tickAt(lastMonth, 1)}, false, false},
		"last month's, at a skip":              {lastMonth, nil, false, false},
		"last month's, with a run of this one": {lastMonth, []Entry{tickAt(now, 1)}, false, true},
	} {
		shelf, _ := shelfOf(nil)
		j := journalOf(c.runs...)
		j.Count(tallyAt(c.tick))
		shelf.Fold(j, c.thorough, now)
		book := shelf.Changed()[MonthOf(c.tick)]
		if inBook := book != nil && book.Tally.Ticks == 1; inBook != c.folded || j.IsZero() != c.folded {
			t.Errorf("%s: the book is %+v, and the journal %+v", name, book, j)
		}
	}
}

func TestAMonthThatIsNoLongerKeptGetsNoNewBook(t *testing.T) {
	for now, want := range map[time.Time][]Month{march.AddDate(0, 26, -1): {MonthOf(march)}, march.AddDate(0, 26, 0): nil} {
		shelf, _ := shelfOf(nil)
		j := journalOf(tickAt(march, 1))
		j.Count(tallyAt(march))
		if shelf.Fold(j, true, now); !slices.Equal(written(shelf), want) || !j.IsZero() {
			t.Errorf("on %s it writes %v, and keeps %+v", now, written(shelf), j)
		}
	}
}

func TestABookThatCannotBeHadHoldsUpOnlyItsOwnRuns(t *testing.T) {
	now := march.Add(9 * day)
	held := tickAt(now.AddDate(0, -oldAfter, 0), 1)
	shelf, _ := shelfOf(map[Month]*Book{held.Month(): nil})
	j := journalOf(held, tickAt(now, 1))
	j.Count(tallyAt(now))
	shelf.Fold(j, false, now)
	if !slices.Equal(written(shelf), []Month{MonthOf(now)}) || len(j.Entries) != 1 || j.Entry(held.Attempt) == nil || len(j.Tallies) > 0 {
		t.Errorf("it writes %v, and keeps %+v", written(shelf), j)
	}
}

func TestAnOrdinaryRunReadsOneBook(t *testing.T) {
	now := march.Add(9 * day)
	shelf, fetched := shelfOf(map[Month]*Book{MonthOf(now): {Summary: Summary{Tally: tallyAt(march)}}})
	j := journalOf(tickAt(now, 1))
	j.Count(tallyAt(now))
	if shelf.Fold(j, false, now); !slices.Equal(*fetched, []Month{MonthOf(now)}) {
		t.Errorf("it reads %v", *fetched)
	}
}

func TestAnAttemptThatIsSeenInTwoMonthsCountsOnceWhereItBegan(t *testing.T) {
	eve := march.Add(-time.Minute)
	sign := func(at time.Time) Entry { return Entry{Began: at.Unix(), Real: true} }
	date := func(at time.Time) Entry { return Entry{Began: at.Unix(), Real: true, Dated: true} }
	for name, c := range map[string]struct {
		first, then Entry
		want        [2]int64
	}{
		"a report comes days into the next month": {date(eve), sign(march.Add(2 * day)), [2]int64{1, 0}},
		"it was queued until after midnight":      {sign(eve), date(march.Add(time.Minute)), [2]int64{0, 1}},
		"its report came before its date":         {sign(march.Add(time.Minute)), date(eve), [2]int64{1, 0}},
	} {
		l, now := newLedger(), march.Add(2*day)
		l.learn(t, now, c.first)
		l.learn(t, now, c.then)
		if got := [2]int64{l.books.open(t, february).Sums.Runs, l.books.open(t, february+1).Sums.Runs}; got != c.want {
			t.Errorf("%s: February and March have %v runs, want %v", name, got, c.want)
		}
	}
}

func TestAnOldBookIsLeftAsItIsIfItIsSmallOrStillLearning(t *testing.T) {
	then, now := march.Add(9*day), march.AddDate(0, oldAfter, 9)
	for name, c := range map[string]struct {
		jobs            int
		late            []Entry
		rewritten, open bool
	}{
		"a large one":                   {200, nil, true, false},
		"a small one":                   {2, nil, false, true},
		"one that takes a late run now": {200, []Entry{tickAt(then.Add(day), 1)}, true, true},
	} {
		run := tickAt(then, c.jobs)
		shelf, _ := shelfOf(map[Month]*Book{run.Month(): {pages: pages{Entries: []Entry{run}}}})
		j := journalOf(c.late...)
		j.Count(tallyAt(now))
		shelf.Fold(j, true, now)
		if rewritten, open := slices.Contains(written(shelf), run.Month()), isOpen(shelf, run, now); rewritten != c.rewritten || open != c.open {
			t.Errorf("%s: rewritten is %t, and its run's being open is %t", name, rewritten, open)
		}
	}
}

// A book has room for two runs of 400 jobs, and at the very most for two of 2,500.
func TestAFullBookClosesFirstWhatHasLeastToLearn(t *testing.T) {
	type flags = [3]bool
	for name, c := range map[string]struct {
		jobs        int
		apart       time.Duration
		going, open flags
	}{
		"there is room for all":           {300, day, flags{}, flags{true, true, true}},
		"the oldest":                      {400, day, flags{}, flags{false, true, true}},
		"the oldest that has ended":       {400, day, flags{true, false, false}, flags{true, false, true}},
		"the same, as the newest goes on": {400, day, flags{false, false, true}, flags{false, true, true}},
		"none that is still going":        {400, day, flags{true, true, true}, flags{true, true, true}},
		"none of the last six hours":      {400, time.Hour, flags{}, flags{true, true, true}},
		"but any, rather than overflow":   {2500, time.Hour, flags{true, true, true}, flags{false, true, true}},
	} {
		t.Run(name, func(t *testing.T) {
			now := march.Add(9 * day)
			var runs [3]Entry
			for i := range runs {
				runs[i] = tickAt(now.Add(time.Duration(i-3)*c.apart), c.jobs)
				runs[i].Over = !c.going[i]
			}
			for _, order := range [][]int{{0, 1, 2}, {2, 1, 0}} {
				shelf, _ := shelfOf(nil)
				for _, i := range order {
					shelf.Fold(&Journal{Entries: []Entry{runs[i]}}, false, now)
				}
				counted := shelf.Changed()[MonthOf(now)].Sums.Runs
				if open := (flags{isOpen(shelf, runs[0], now), isOpen(shelf, runs[1], now), isOpen(shelf, runs[2], now)}); open != c.open || counted != 3 {
					t.Errorf("in the order %v it counts %d runs, and has %v open; want %v", order, counted, open, c.open)
				}
			}
		})
	}
}

func TestABookThatForgetsItsOldestRunsStillCountsNoneAgain(t *testing.T) {
	now := march.Add(9 * day)
	view := func(run int64) Entry { return Entry{Attempt: Attempt{Run: run}, Began: now.Unix(), Real: true} }
	book := &Book{pages: pages{Entries: []Entry{view(1)}}}
	for run := range int64(mostClosed + 10) {
		book.pages.Closed = append(book.pages.Closed, Attempt{Run: 2 + run})
	}
	if book.balance(bookLines, true); len(book.pages.Closed) > mostClosed {
		t.Errorf("it lists %d closed runs", len(book.pages.Closed))
	}
	shelf, _ := shelfOf(map[Month]*Book{MonthOf(now): book})
	// Run 1 is still going, 2 to 11 are forgotten, and the last is new.
	for run, want := range map[int64]bool{1: true, 2: false, 11: false, 12: false, mostClosed + 12: true} {
		if got := isOpen(shelf, view(run), now); got != want {
			t.Errorf("run %d: open is %t", run, got)
		}
	}
}
