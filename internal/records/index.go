package records

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/store"
)

// The index has one document for each workflow that the timer must come back to, whose name begins with the time. A
// partition is listed in order of name, so the timer reads the front of it and stops. An entry is written in the same
// commit as its workflow, which names it. Any other entry is an orphan, and goes when its time comes.
const (
	indexPartition = "starts"
	// entryLife clears the index of a service whose timer has been turned off.
	entryLife = 90 * core.Day
)

var entryKind = Kind{Format: 1}

// StartEntry is all in its document's name: TIME/OWNER/REPOSITORY/NONCE/FILE. The nonce lets it be written with no read first.
type StartEntry struct {
	store.Document
	At       time.Time
	Owner    int64
	Workflow store.Key
}

func entryKey(name string) store.Key { return store.Key{Partition: indexPartition, Name: name} }

func entryName(at time.Time, owner int64, workflow store.Key) string {
	return fmt.Sprintf("%s/%d/%d/%.10s/%s", at.UTC().Format(time.RFC3339), owner, RepositoryOf(workflow), rand.Text(), workflow.Name)
}

func openEntry(doc store.Document) (StartEntry, error) {
	if err := entryKind.Check(doc); err != nil {
		return StartEntry{}, err
	}
	parts := strings.SplitN(doc.Key.Name, "/", 5)
	if len(parts) == 5 && parts[4] != "" {
		at, badTime := time.Parse(time.RFC3339, parts[0])
		owner, badOwner := strconv.ParseInt(parts[1], 10, 64)
		if errors.Join(badTime, badOwner) == nil {
			return StartEntry{doc, at, owner, store.Key{Partition: repositoryPrefix + parts[2], Name: parts[4]}}, nil
		}
	}
	return StartEntry{}, fmt.Errorf("%w: %q names no start", ErrDamaged, doc.Key.Name)
}

// indexing is a transaction's part in keeping the index.
type indexing struct {
	// StartEntry is the workflow's document in the index, if that has been read.
	StartEntry store.Document
	// Frugal forbids reading it, so that a cached skip stays two round trips. An entry that is too early then stays, and
	// the timer moves it; one that is too late is left an orphan.
	Frugal      bool
	indexWrites []store.Write
}

// reindex returns the writes to the index that must be committed with the workflow.
func (tx *Tx) reindex(ctx context.Context, wake time.Time) (writes []store.Write) {
	state := tx.Workflow.Starts
	if state == nil {
		return nil
	}
	old, err := openEntry(store.Document{Key: entryKey(state.Entry)})
	if err == nil && (old.At.Equal(wake) || tx.Frugal && (wake.IsZero() || old.At.Before(wake))) {
		return nil
	}
	if err == nil && !tx.Frugal && tx.StartEntry.Key != old.Key {
		tx.StartEntry, _ = tx.db.Get(ctx, old.Key) // One that cannot be read is left an orphan.
	}
	if tx.StartEntry.Version != "" && tx.StartEntry.Key == old.Key {
		writes = append(writes, entryKind.Deletion(tx.StartEntry))
	}
	if state.Entry = ""; !wake.IsZero() {
		state.Entry = entryName(wake, state.Owner, tx.doc.Key)
		writes = append(writes, store.Write{Document: store.Document{
			Key: entryKey(state.Entry), Format: entryKind.Format, Body: []byte("{}"), ExpiresAt: wake.Add(entryLife),
		}})
	}
	return writes
}

// DueStarts reads the index as far as now. An entry that cannot be opened is for the sweep to report.
func (db *DB) DueStarts(ctx context.Context, now time.Time) (due []StartEntry, err error) {
	ctx, cancel := context.WithTimeout(ctx, 3*Timeout)
	defer cancel()
	for doc, err := range db.Store.List(ctx, indexPartition) {
		if err != nil {
			return nil, err
		}
		if entry, err := openEntry(doc); err == nil && entry.At.After(now) {
			break
		} else if err == nil {
			due = append(due, entry)
		}
	}
	return due, nil
}

// MendIndex gives back its entry to each of these workflows that has lost it, as after a table is restored in part.
func (db *DB) MendIndex(ctx context.Context, entries map[string]store.Key, log *slog.Logger) error {
	if len(entries) == 0 {
		return nil
	}
	for doc, err := range db.Store.List(ctx, indexPartition) {
		if err != nil {
			return err
		}
		delete(entries, doc.Key.Name)
	}
	var faults []error
	for name, key := range entries {
		mended, err := db.Change(ctx, key, func(tx *Tx) int {
			// Any other name means that the entry has merely moved since the workflow was read.
			if state := tx.Workflow.Starts; state != nil && state.Entry == name {
				state.Entry = ""
				return 1
			}
			return 0
		})
		if faults = append(faults, err); mended > 0 {
			log.WarnContext(ctx, "a lost start was put back in the index", "partition", key.Partition, "workflow", key.Name)
		}
	}
	return errors.Join(faults...)
}

// DropEntry removes an orphan, unless another process has.
func (db *DB) DropEntry(ctx context.Context, entry StartEntry) error {
	doc, err := db.Get(ctx, entry.Key)
	if err != nil || doc.Version == "" {
		return err
	}
	return db.Commit(ctx, entryKind.Deletion(doc))
}
