package money

import (
	"cmp"
	"slices"
	"time"
)

const (
	// LongestReservation is how long a reservation outlasts the last sign of its attempt. It spans a late daily tick, whose look
	// finds the cost of a run whose webhook was lost.
	LongestReservation = 48 * time.Hour
	// journalLines bounds a journal, and reservedLines the part of it that is reserved. They keep room for the clocks beside it.
	journalLines  = 4000
	reservedLines = 3100
)

// Journal is what a workflow's books do not have yet. It is stored with the workflow's clocks, so writing to it takes no
// round trip, and it keeps what could not be folded into a book until it can.
type Journal struct {
	// Tallies has one for a month, and Entries one for an attempt, oldest first.
	Tallies []Tally `cbor:"1,keyasint,omitempty"`
	Entries []Entry `cbor:"2,keyasint,omitempty"`

	changed bool
}

// IsZero tells whether the journal holds nothing.
func (j Journal) IsZero() bool { return len(j.Tallies)+len(j.Entries) == 0 }

// Count adds a tick, or the news that one was granted after all.
func (j *Journal) Count(tick Tally) {
	j.Tallies = union(j.Tallies, []Tally{tick}, func(a, b Tally) int { return cmp.Compare(a.Month(), b.Month()) }, Tally.plus)
}

// Add merges in what has been learnt of an attempt.
func (j *Journal) Add(entry Entry) {
	i, found := j.find(entry.Attempt)
	if !found && entry.blank() {
		return
	}
	if !found {
		j.Entries = slices.Insert(j.Entries, i, Entry{Attempt: entry.Attempt})
	}
	j.Entries[i].merge(entry)
	j.changed = true
}

func (j *Journal) find(attempt Attempt) (int, bool) {
	return slices.BinarySearchFunc(j.Entries, attempt, func(e Entry, a Attempt) int { return e.Attempt.compare(a) })
}

// Entry returns the attempt's, or nil.
func (j *Journal) Entry(attempt Attempt) *Entry {
	if i, found := j.find(attempt); found {
		return &j.Entries[i]
	}
	return nil
}

// KeepReserved keeps an attempt's reservations, if it has any, since it has been seen going.
func (j *Journal) KeepReserved(attempt Attempt, now time.Time) {
	if e := j.Entry(attempt); e != nil && e.ReservedUntil != 0 {
		e.ReservedUntil = max(e.ReservedUntil, now.Add(LongestReservation).Unix())
	}
}

// Release ends the reservations of the attempts whose cost will not be learnt. If it is after all, it still counts.
func (j *Journal) Release(lost func(Attempt) bool) {
	for i, e := range j.Entries {
		if e.ReservedUntil != 0 && lost(e.Attempt) {
			j.Entries[i].ReservedUntil, j.changed = 0, true
		}
	}
}

// Changed tells whether an entry has changed since the journal was read.
func (j *Journal) Changed() bool { return j.changed }

// Overdue tells whether something is waiting for a fold that no tick may come to make.
func (j *Journal) Overdue(now time.Time) bool {
	return slices.ContainsFunc(j.Tallies, func(t Tally) bool { return t.Month() < MonthOf(now) }) ||
		slices.ContainsFunc(j.Entries, func(e Entry) bool { return e.ReservedUntil <= now.Unix() || len(e.Draws) < len(e.pools()) })
}

// HasCosts tells whether the entries could change a book's sums.
func (j *Journal) HasCosts() bool {
	return slices.ContainsFunc(j.Entries, func(e Entry) bool { return e.Real || e.Unseen || e.Declined > 0 || len(e.Jobs)+len(e.Reports) > 0 })
}

// Settle lets old reservations lapse, and returns the movements of the attempts that have drawn from this journal. That
// needs no book. Any other attempt may be in a book already, so it is settled as it is folded.
func (j *Journal) Settle(now time.Time) (movements []Movement) {
	// An entry that draws on no budget waits here only to save a write to its book, so it yields its room.
	crowded := j.Room(now) < j.linesWhere(func(e *Entry) bool { return e.ReservedUntil != 0 && len(e.pools()) == 0 })
	for i := range j.Entries {
		e := &j.Entries[i]
		if e.ReservedUntil <= now.Unix() || crowded && len(e.pools()) == 0 {
			e.ReservedUntil = 0
		}
		if e.ReservedUntil != 0 || len(e.Draws) > 0 {
			movements = append(movements, e.settle(now)...)
		}
	}
	return movements
}

// Room is how many more scopes may reserve money. With more, the journal would have to drop a reservation.
func (j *Journal) Room(now time.Time) int {
	const linesOfANewEntry = 2
	return reservedLines - linesOfANewEntry - j.linesWhere(func(e *Entry) bool { return e.ReservedUntil > now.Unix() && len(e.pools()) > 0 })
}

func (j *Journal) linesWhere(is func(*Entry) bool) (lines int) {
	for i := range j.Entries {
		if is(&j.Entries[i]) {
			lines += j.Entries[i].lines()
		}
	}
	return lines
}

// Trim drops what no book would take, and then the oldest of what there is no room for. It returns how many of those.
func (j *Journal) Trim(now time.Time) (lost int) {
	j.Tallies = slices.DeleteFunc(j.Tallies, func(t Tally) bool { return !t.Month().Kept(now) })
	j.Entries = slices.DeleteFunc(j.Entries, func(e Entry) bool { return !e.Month().Kept(now) })
	lines := j.linesWhere(func(*Entry) bool { return true })
	for _, reserved := range []bool{false, true} {
		j.Entries = slices.DeleteFunc(j.Entries, func(e Entry) bool {
			goes := lines > journalLines && (e.ReservedUntil != 0) == reserved
			if goes {
				lines, lost = lines-e.lines(), lost+1
			}
			return goes
		})
	}
	return lost
}

// Clone returns a journal whose changes do not reach this one.
func (j *Journal) Clone() Journal {
	// An entry's lists are replaced, and never changed in place.
	return Journal{slices.Clone(j.Tallies), slices.Clone(j.Entries), j.changed}
}
