package money

import (
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"time"

	"github.com/fxamacker/cbor/v2"
)

// BookFormat is the version of a book that this release writes, and the newest that it reads.
const BookFormat = 2

const (
	// A book keeps this many lines of entries, or more if they are the newest entry's, up to largestEntry.
	bookLines    = 1000
	largestEntry = 6000
	// oldLines is all that it keeps once it is oldAfter months old, since every sweep reads it for 25 months.
	oldLines, oldAfter = 20, 3
	// lateReport is how long after its end an entry stays open to a cost report, however busy its workflow, up to largestEntry.
	lateReport = 6 * time.Hour
	// mostClosed is over twice the runs of a five-minute cron. Each takes three to six bytes.
	mostClosed = 20_000
)

// Book is one month of one workflow.
//
// It keeps its newest entries whole. An older one is closed: it is added to the sums, and only its attempt is kept, so that
// it is never counted again.
type Book struct {
	Summary
	pages pages
}

type pages struct {
	Entries []Entry `cbor:"1,keyasint,omitempty"`
	// Closed is in order. Every run up to Floor is closed too.
	Closed closed `cbor:"2,keyasint,omitempty"`
	Floor  int64  `cbor:"3,keyasint,omitzero"`
	// Carried sums the closed entries.
	Carried         Sums       `cbor:"4,keyasint,omitzero"`
	CarriedByLabels []Unpriced `cbor:"5,keyasint,omitempty"`
}

func (b *Book) find(attempt Attempt) int {
	return slices.IndexFunc(b.pages.Entries, func(e Entry) bool { return e.Attempt == attempt })
}

// isClosed is asked of an attempt that is not among the entries.
func (b *Book) isClosed(attempt Attempt) bool {
	_, found := slices.BinarySearchFunc(b.pages.Closed, attempt, Attempt.compare)
	return found || attempt.Run <= b.pages.Floor
}

func (b *Book) lines() (lines int) {
	for _, e := range b.pages.Entries {
		lines += e.lines()
	}
	return lines
}

// balance closes what there is no room for, and adds up. Entries that may still learn something are closed last, and the
// recent ones may be spared while the book is not overfull.
func (b *Book) balance(room int, spareRecent bool) {
	p := &b.pages
	slices.SortStableFunc(p.Entries, func(x, y Entry) int {
		if x.Over != y.Over && x.Over {
			return -1
		} else if x.Over != y.Over {
			return 1
		}
		return cmp.Or(cmp.Compare(x.lastSign(), y.lastSign()), x.Attempt.compare(y.Attempt))
	})
	lines := b.lines()
	for _, e := range p.Entries {
		b.Unpriced = someLabels(b.Unpriced, e.Unpriced)
	}
	var newest int64
	for _, e := range p.Entries {
		newest = max(newest, e.Began)
	}
	mayClose := func(e Entry) bool {
		return e.Over && (!spareRecent || newest-e.lastSign() > int64(lateReport.Seconds()))
	}
	for lines > largestEntry || lines > room && mayClose(p.Entries[0]) {
		oldest := p.Entries[0]
		lines, p.Carried, p.Entries = lines-oldest.lines(), p.Carried.Plus(oldest.sums()), p.Entries[1:]
		p.CarriedByLabels = addUnpriced(p.CarriedByLabels, oldest.unpriced())
		at, _ := slices.BinarySearchFunc(p.Closed, oldest.Attempt, Attempt.compare)
		p.Closed = slices.Insert(p.Closed, at, oldest.Attempt)
	}
	if extra := len(p.Closed) - mostClosed; extra > 0 {
		p.Floor, p.Closed = max(p.Floor, p.Closed[extra-1].Run), p.Closed[extra:]
	}
	b.Sums, b.ByLabels = p.Carried, p.CarriedByLabels
	for _, e := range p.Entries {
		b.Sums, b.ByLabels = b.Sums.Plus(e.sums()), addUnpriced(b.ByLabels, e.unpriced())
	}
}

// closed is stored as pairs of numbers: the step from the run before, and the attempt's number.
type closed []Attempt

func (c closed) MarshalCBOR() ([]byte, error) {
	numbers, last := make([]int64, 0, 2*len(c)), int64(0)
	for _, attempt := range c {
		numbers, last = append(numbers, attempt.Run-last, int64(attempt.Number)), attempt.Run
	}
	return cbor.Marshal(numbers)
}

func (c *closed) UnmarshalCBOR(data []byte) error {
	var numbers []int64
	err := cbor.Unmarshal(data, &numbers)
	for run := int64(0); len(numbers) >= 2; numbers = numbers[2:] {
		run += numbers[0]
		*c = append(*c, Attempt{Run: run, Number: int(numbers[1])})
	}
	return err
}

// Encode returns the book as a record: its summary and then its pages, in CBOR keyed by number, and a CRC-32 of both.
func (b *Book) Encode() ([]byte, error) {
	summary, badSummary := cbor.Marshal(b.Summary)
	pages, badPages := cbor.Marshal(b.pages)
	record := slices.Concat(summary, pages)
	return binary.BigEndian.AppendUint32(record, crc32.ChecksumIEEE(record)), errors.Join(badSummary, badPages)
}

// DecodeBook opens a record.
func DecodeBook(record []byte) (*Book, error) {
	book := &Book{}
	pages, err := book.decode(record)
	if err != nil {
		return nil, err
	}
	return book, cbor.Unmarshal(pages, &book.pages)
}

// DecodeSummary checks a whole record, and opens only its summary.
func DecodeSummary(record []byte) (summary Summary, err error) {
	_, err = summary.decode(record)
	return summary, err
}

func (s *Summary) decode(record []byte) (pages []byte, err error) {
	end := len(record) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(record[:end]) != binary.BigEndian.Uint32(record[end:]) {
		return nil, errors.New("its checksum is wrong")
	}
	return cbor.UnmarshalFirst(record[:end], s)
}
