package money

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"
)

var march = time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC)

// stored is books that are encoded after every fold, and opened for the next.
type stored map[Month][]byte

func (s stored) fold(t *testing.T, j *Journal, now time.Time) []Movement {
	t.Helper()
	shelf := Shelf{Fetch: func(month Month) *Book { return s.open(t, month) }}
	movements := shelf.Fold(j, false, now)
	for month, book := range shelf.Changed() {
		var err error
		if s[month], err = book.Encode(); err != nil {
			t.Fatal(err)
		}
	}
	return movements
}

func (s stored) open(t *testing.T, month Month) *Book {
	if s[month] == nil {
		return &Book{}
	}
	book, err := DecodeBook(s[month])
	if err != nil {
		t.Fatal(err)
	}
	return book
}

// tickAt is a run with as many jobs of a minute and a cent, and an id as far from the last as GitHub's are.
func tickAt(at time.Time, jobs int) Entry {
	e := Entry{Attempt: Attempt{Run: at.Unix() * 250, Number: 1}, Began: at.Unix(), Dated: true, Real: true, Over: true}
	for i := range jobs {
		e.Jobs = append(e.Jobs, Job{ID: DigestOf(string(rune(i))), Cost: Cost{Minutes: 1, Dollars: Cent}, Gates: []Digest{DigestOf("gate")}})
	}
	return e
}

func TestABusyMonthStaysSmallAndCountsEachRunOnce(t *testing.T) {
	for _, c := range []struct {
		period      time.Duration
		jobs, bytes int
	}{{5 * time.Minute, 1, 100_000}, {12 * time.Hour, 256, 40_000}, {2 * time.Minute, 1, 120_000}} {
		books, month, runs := stored{}, MonthOf(march), int64(0)
		for pass := range 2 {
			var j Journal
			for at := march; at.Before(month.End()); at = at.Add(c.period) {
				if j.Add(tickAt(at, c.jobs)); pass == 0 {
					runs++
				}
				if len(j.Entries)*c.jobs >= 900 || !at.Add(c.period).Before(month.End()) {
					books.fold(t, &j, month.End())
				}
			}
			if sums := books.open(t, month).Sums; sums.Runs != runs || sums.Runner.Dollars != Amount(runs)*Amount(c.jobs)*Cent || len(books[month]) > c.bytes {
				t.Errorf("pass %d of %d runs left %+v in %d bytes", pass, runs, sums, len(books[month]))
			}
		}
	}
}

func TestAnOldBookIsShortened(t *testing.T) {
	books, month := stored{}, MonthOf(march)
	for _, now := range []time.Time{march, (month + oldAfter).Start()} {
		var j Journal
		j.Add(tickAt(now, 200))
		j.Count(Tally{Batch: 1, Ticks: 1, First: now.Unix(), Last: now.Unix()})
		books.fold(t, &j, now)
	}
	if sums := books.open(t, month).Sums; len(books[month]) > 200 || sums.Runner.Minutes != 200 {
		t.Errorf("it has %+v in %d bytes", sums, len(books[month]))
	}
}

func TestAnyOrderOfViewsGivesTheSameBooks(t *testing.T) {
	for seed := range uint64(200) {
		random, books, began := rand.New(rand.NewPCG(seed, 0)), stored{}, march.Add(-time.Second)
		whole := tickAt(began, 6)
		views := []Entry{whole}
		for range 5 {
			from := random.IntN(6)
			views = append(views, Entry{Attempt: whole.Attempt, Began: began.Unix() + random.Int64N(5) - 2, Jobs: whole.Jobs[from : from+random.IntN(7-from)]})
		}
		var j Journal
		for _, i := range random.Perm(len(views)) {
			if j.Add(views[i]); random.IntN(2) == 0 {
				books.fold(t, &j, march.Add(time.Hour))
			}
		}
		books.fold(t, &j, march.Add(time.Hour))
		if own, next := books.open(t, MonthOf(began)).Sums, books.open(t, MonthOf(march)).Sums; own != whole.sums() || next != (Sums{}) {
			t.Fatalf("seed %d: February has %+v, and March %+v", seed, own, next)
		}
	}
}

func TestAJournalThatCannotBeFoldedKeepsItsReservationsAndItsNewest(t *testing.T) {
	reserved := Entry{Attempt: Attempt{Run: 1, Number: 1}, Began: march.Unix(), ReservedUntil: march.Add(LongestReservation).Unix(), Claims: []Claim{{Gate: 1, Scope: 1}}}
	var j Journal
	j.Add(reserved)
	for hour := range 50 {
		j.Add(tickAt(march.Add(time.Duration(hour)*time.Hour), 99))
	}
	if lost := j.Trim(march); lost != 11 || j.Entry(reserved.Attempt) == nil || j.Entry(tickAt(march.Add(49*time.Hour), 0).Attempt) == nil {
		t.Errorf("%d entries were lost, and %d are left", lost, len(j.Entries))
	}
}

func TestAMonthOfFormat1KeepsItsSaving(t *testing.T) {
	const tick = Cent
	for name, c := range map[string]struct {
		period, span, baseline time.Duration
		ticks, runs            int64
		// ungated is how often the plain cron would have run.
		ungated int64
	}{
		"daily ticks":                 {day, 9 * day, 0, 10, 2, 10},
		"hourly ticks are not credit": {time.Hour, 10*day - time.Hour, 0, 240, 2, 10},
		"weekly ticks that all ran":   {7 * day, 21 * day, 0, 4, 4, 4},
		"an hourly baseline":          {time.Hour, 10*day - time.Hour, time.Hour, 240, 2, 240},
		"a baseline that beats it":    {day, 13 * day, 7 * day, 14, 5, 2},
		"a cron that stopped a while": {day, 20 * day, 0, 5, 1, 5},
		"a first tick, just now":      {day, 0, time.Hour, 1, 1, 1},
	} {
		spent := Amount(c.runs) * Dollar
		s := Summary{
			Sums:  Sums{Runs: c.runs, Outside: spent, Gated: spent},
			Tally: Tally{Ticks: c.ticks, First: march.Unix(), Last: march.Add(c.span).Unix(), Tick: int64(c.period.Seconds()), Dollars: Amount(c.ticks) * tick},
		}
		if got, want := s.Figures(Sums{}, c.baseline, march.Add(c.span)).SavedDollars, Amount(c.ungated)*Dollar-spent-s.Tally.Dollars; got != want {
			t.Errorf("%s: saved %s, want %s", name, got, want)
		}
	}
}

func TestATallyThatIsSeenInTheJournalAndInTheBookCountsOnce(t *testing.T) {
	var s Summary
	tally := Tally{Batch: 7, Ticks: 3, First: march.Unix(), Last: march.Unix() + 9}
	s.add(tally)
	s.Count(tally)
	tally.Batch = 8
	if s.Count(tally); s.Tally.Ticks != 6 {
		t.Errorf("it has %d ticks", s.Tally.Ticks)
	}
}

// Every later release must open this file.
func TestABookOfFormat1OpensAndDamageIsNoticed(t *testing.T) {
	record, err := os.ReadFile("testdata/book-format1")
	if err != nil {
		t.Fatal(err)
	}
	books, month := stored{MonthOf(march): record}, MonthOf(march)
	var j Journal
	for hour := range 3 {
		j.Add(tickAt(march.Add(time.Duration(hour)*time.Hour), 2))
	}
	books.fold(t, &j, march)
	want := Sums{Runs: 3, Runner: Cost{Minutes: 6, Dollars: 6 * Cent}, Outside: 7 * Dollar}
	if book := books.open(t, month); book.Sums != want || book.Tally.Ticks != 9 || book.Repository != "acme/shop" {
		t.Errorf("with one run more, and two again, it has %+v", book.Summary)
	}
	for i := range record {
		record[i] ^= 1
		if _, err := DecodeSummary(record); err == nil {
			t.Fatalf("a change to byte %d went unnoticed", i)
		}
		record[i] ^= 1
	}
}

func TestABusyBookStillTakesAReportThatIsHoursLate(t *testing.T) {
	books, first := stored{}, tickAt(march, 50)
	var j Journal
	for i := range 60 {
		j.Add(tickAt(march.Add(time.Duration(i)*5*time.Minute), 50))
	}
	books.fold(t, &j, march.Add(5*time.Hour))
	j.Add(Entry{Attempt: first.Attempt, Began: first.Began, Reports: []Report{{Dollars: Dollar}}})
	if books.fold(t, &j, march.Add(5*time.Hour)); books.open(t, MonthOf(march)).Sums.Outside != Dollar {
		t.Errorf("it has %+v", books.open(t, MonthOf(march)).Sums)
	}
}

func TestALongRunMayReportAfterItEndsHoweverManyHaveComeAndGoneMeanwhile(t *testing.T) {
	books, long, ended := stored{}, tickAt(march, 1), march.Add(13*time.Hour)
	var j Journal
	for at := march.Add(10 * time.Minute); at.Before(ended); at = at.Add(10 * time.Minute) {
		j.Add(tickAt(at, 30))
	}
	long.Ended = ended.Unix()
	j.Add(long)
	books.fold(t, &j, ended)
	j.Add(Entry{Attempt: long.Attempt, Began: long.Began, Reports: []Report{{Dollars: Dollar}}})
	if books.fold(t, &j, ended.Add(time.Hour)); books.open(t, MonthOf(march)).Sums.Outside != Dollar {
		t.Errorf("it has %+v", books.open(t, MonthOf(march)).Sums)
	}
}

func TestABookThatIsCutShortNamesItsChecksum(t *testing.T) {
	record, err := (&Book{Summary: Summary{Repository: "acme/shop"}}).Encode()
	if err != nil {
		t.Fatal(err)
	}
	for size := range record {
		if book, err := DecodeBook(record[:size]); book != nil || err == nil || !strings.Contains(err.Error(), "checksum") {
			t.Errorf("%d bytes give %+v, %v", size, book, err)
		}
	}
}
