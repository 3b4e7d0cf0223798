package records

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/logbook"
	"duegate/internal/store"
)

// An entry of the log is written twice: to the whole log, and to its repository's, so that either is one listing. Those
// of no single repository share the id 0. Names count down with time, so a listing has the newest first.
const (
	WholeLog = "log"
	// A receipt shows that a control with some id has been made. It outlives the form that carried the id.
	receiptPartition = "receipts"
	receiptLife      = 2 * core.Day
)

var logKind, receiptKind = Kind{Format: 1}, Kind{Format: 1}

// LogOf is the partition with a repository's entries.
func LogOf(repository int64) string { return WholeLog + "/" + strconv.FormatInt(repository, 10) }

func holdsLog(key store.Key) bool {
	return key.Partition == WholeLog || strings.HasPrefix(key.Partition, WholeLog+"/")
}

// Log yields a partition's entries, newest first. One that cannot be opened is for the survey to report.
func (db *DB) Log(ctx context.Context, partition string) iter.Seq2[logbook.Entry, error] {
	return func(yield func(logbook.Entry, error) bool) {
		for doc, err := range db.Store.List(ctx, partition) {
			var entry logbook.Entry
			switch {
			case err != nil:
				yield(entry, fmt.Errorf("%w: %w", ErrUnreachable, err))
				return
			case logKind.Open(doc, &entry) != nil:
			case db.Now().Sub(entry.At) > logbook.Life || !yield(entry, nil):
				return
			}
		}
	}
}

// LogWrites dates an entry, and returns what must be committed with its change. It sorts before every entry that is
// stored, even if this machine's clock is behind or has not moved.
func (db *DB) LogWrites(ctx context.Context, entry logbook.Entry) ([]store.Write, error) {
	now := db.Now()
	place := math.MaxInt64 - now.UnixNano()
	for newest, err := range db.Log(ctx, WholeLog) {
		if err != nil {
			return nil, err
		}
		number, _, _ := strings.Cut(newest.ID, "-")
		if taken, err := strconv.ParseInt(number, 10, 64); err == nil {
			place = min(place, taken-1)
		}
		break
	}
	entry.ID, entry.At = fmt.Sprintf("%019d-%.6s", place, rand.Text()), now.Truncate(time.Second).UTC()
	whole, err := logKind.Write(store.Document{Key: store.Key{Partition: WholeLog, Name: entry.ID}}, entry, now.Add(logbook.Life))
	own := whole
	own.Key.Partition = LogOf(entry.RepositoryID)
	return []store.Write{whole, own}, err
}

// ErrReceipted means that a control with this id has been made.
var ErrReceipted = errors.New("the control has a receipt")

// Receipt is the write that uses up an id.
func (db *DB) Receipt(ctx context.Context, id string) (store.Write, error) {
	doc, err := db.Get(ctx, store.Key{Partition: receiptPartition, Name: id})
	if err != nil {
		return store.Write{}, err
	}
	if doc.Version != "" {
		return store.Write{}, ErrReceipted
	}
	return receiptKind.Write(doc, struct{}{}, db.Now().Add(receiptLife))
}
