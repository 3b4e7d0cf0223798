package money

import (
	"slices"
	"time"
)

// Shelf has one workflow's books, as they are needed.
type Shelf struct {
	// Fetch returns a month's book, which is empty if there is none yet; or nil if it cannot be had.
	Fetch func(Month) *Book

	books   map[Month]*Book
	changed map[Month]bool
}

func (s *Shelf) book(month Month) *Book {
	if s.books == nil {
		s.books, s.changed = map[Month]*Book{}, map[Month]bool{}
	}
	if _, tried := s.books[month]; !tried {
		s.books[month] = s.Fetch(month)
	}
	return s.books[month]
}

// Changed returns the books that folds have changed. They must be stored together with the journal and the pools.
func (s *Shelf) Changed() map[Month]*Book {
	books := map[Month]*Book{}
	for month := range s.changed {
		books[month] = s.books[month]
		books[month].balance(bookLines, true)
	}
	return books
}

// Fold moves the entries that are no longer reserved from the journal to their books. What cannot be moved stays.
// A tally goes too if its book has changed anyway, if its month is over, or if the fold is to be thorough.
// The movements must be stored with the books.
func (s *Shelf) Fold(j *Journal, thorough bool, now time.Time) (movements []Movement) {
	j.Entries = slices.DeleteFunc(j.Entries, func(e Entry) bool {
		if e.ReservedUntil != 0 || !e.Month().Kept(now) {
			return e.ReservedUntil == 0
		}
		whole, known := s.Whole(e, now)
		if whole != nil {
			movements = append(movements, whole.settle(now)...)
			s.put(*whole)
		}
		return known
	})
	busy := len(s.changed) > 0
	j.Tallies = slices.DeleteFunc(j.Tallies, func(t Tally) bool {
		month := t.Month()
		if !month.Kept(now) {
			return true
		}
		if wanted := thorough || s.changed[month] || busy && month < MonthOf(now); !wanted || s.book(month) == nil {
			return false
		}
		if s.books[month].Tally.Ticks == 0 {
			s.shorten(month - oldAfter)
		}
		s.books[month].add(t)
		s.changed[month] = true
		return true
	})
	return movements
}

// shorten closes most of an old book. It is tried once, when a later month's first ticks are folded.
func (s *Shelf) shorten(month Month) {
	if book := s.book(month); book != nil && !s.changed[month] && book.lines() > oldLines {
		book.balance(oldLines, false)
		s.changed[month] = true
	}
}

// homes are the months in whose books the attempt may be. One that began at 23:59 on the 31st may have been entered on
// the 1st, by a grant or a report that could not know that.
func (e *Entry) homes(now time.Time) []Month {
	month := e.Month()
	homes := []Month{month}
	if !e.Dated || e.Began < month.Start().AddDate(0, 0, 1).Unix() {
		homes = append(homes, month-1)
	}
	if month < MonthOf(now) {
		homes = append(homes, month+1)
	}
	return homes
}

// Whole returns the entry together with what the books have of its attempt. It returns false if a book cannot be had, and
// nil if the attempt is closed.
func (s *Shelf) Whole(e Entry, now time.Time) (whole *Entry, known bool) {
	whole = &Entry{Attempt: e.Attempt}
	for _, month := range e.homes(now) {
		book := s.book(month)
		if book == nil {
			return nil, false
		}
		if i := book.find(e.Attempt); i >= 0 {
			whole.merge(book.pages.Entries[i])
			break
		}
		if book.isClosed(e.Attempt) {
			return nil, true
		}
	}
	whole.merge(e)
	return whole, true
}

// put replaces whatever the books have of the attempt.
func (s *Shelf) put(e Entry) {
	for month, book := range s.books {
		if book != nil && book.find(e.Attempt) >= 0 {
			i := book.find(e.Attempt)
			book.pages.Entries, s.changed[month] = slices.Delete(book.pages.Entries, i, i+1), true
		}
	}
	home := s.books[e.Month()]
	home.pages.Entries, s.changed[e.Month()] = append(home.pages.Entries, e), true
}
