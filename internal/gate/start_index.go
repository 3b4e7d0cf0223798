package gate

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
	"duegate/internal/rules/start"
	"duegate/internal/store"
)

// The index has one document for each workflow that the timer must come back to, whose name begins with the time. A
// partition is listed in order of name, so the timer reads the front of it and stops. An entry is written in the same
// commit as its workflow, which names it. Any other entry is an orphan, and goes when its time comes.
const (
	indexPartition = "starts"
	quotaPartition = "start-quotas"
	// entryLife clears the index of a service whose timer has been turned off.
	entryLife = 90 * core.Day
)

var (
	entryKind = kind{1}
	quotaKind = kind{1}
)

// indexEntry is all in its document's name: TIME/OWNER/REPOSITORY/NONCE/FILE. The nonce lets it be written with no read first.
type indexEntry struct {
	store.Document
	at       time.Time
	owner    int64
	workflow store.Key
}

func entryKey(name string) store.Key { return store.Key{Partition: indexPartition, Name: name} }

func entryName(at time.Time, owner int64, workflow store.Key) string {
	return fmt.Sprintf("%s/%d/%d/%.10s/%s", at.UTC().Format(time.RFC3339), owner, repositoryOf(workflow), rand.Text(), workflow.Name)
}

func openEntry(doc store.Document) (indexEntry, error) {
	if err := entryKind.check(doc); err != nil {
		return indexEntry{}, err
	}
	parts := strings.SplitN(doc.Key.Name, "/", 5)
	if len(parts) == 5 && parts[4] != "" {
		at, badTime := time.Parse(time.RFC3339, parts[0])
		owner, badOwner := strconv.ParseInt(parts[1], 10, 64)
		if errors.Join(badTime, badOwner) == nil {
			return indexEntry{doc, at, owner, store.Key{Partition: repositoryPrefix + parts[2], Name: parts[4]}}, nil
		}
	}
	return indexEntry{}, fmt.Errorf("%w: %q names no start", ErrDamaged, doc.Key.Name)
}

func holdsStarts(key store.Key) bool {
	return key.Partition == indexPartition || key.Partition == quotaPartition
}

func startsFault(doc store.Document) error {
	if doc.Key.Partition == quotaPartition {
		return quotaKind.open(doc, new(start.Quota))
	}
	_, err := openEntry(doc)
	return err
}

// indexing is a transaction's part in keeping the index.
type indexing struct {
	// entry is the workflow's document in the index, if that has been read.
	entry store.Document
	// frugal forbids reading it, so that a cached skip stays two round trips. An entry that is too early then stays, and
	// the timer moves it; one that is too late is left an orphan.
	frugal      bool
	indexWrites []store.Write
}

// reindex plans the next start, and returns the writes that must be committed with the workflow.
func (tx *transaction) reindex(ctx context.Context) (writes []store.Write) {
	state := tx.workflow.Starts
	if state == nil {
		return nil
	}
	tx.workflow.PlanStart(tx.now)
	wake := state.Wake()
	old, err := openEntry(store.Document{Key: entryKey(state.Entry)})
	if err == nil && (old.at.Equal(wake) || tx.frugal && (wake.IsZero() || old.at.Before(wake))) {
		return nil
	}
	if err == nil && !tx.frugal && tx.entry.Key != old.Key {
		tx.entry, _ = tx.service.get(ctx, old.Key) // One that cannot be read is left an orphan.
	}
	if tx.entry.Version != "" && tx.entry.Key == old.Key {
		writes = append(writes, entryKind.deletion(tx.entry))
	}
	if state.Entry = ""; !wake.IsZero() {
		state.Entry = entryName(wake, state.Owner, tx.doc.Key)
		writes = append(writes, store.Write{Document: store.Document{
			Key: entryKey(state.Entry), Format: entryKind.format, Body: []byte("{}"), ExpiresAt: wake.Add(entryLife),
		}})
	}
	return writes
}

func (k kind) deletion(doc store.Document) store.Write {
	doc.Format = k.format
	return store.Write{Document: doc, Delete: true}
}

// dueEntries reads the index as far as now. An entry that cannot be opened is for the sweep to report.
func (s *Service) dueEntries(ctx context.Context, now time.Time) (due []indexEntry, err error) {
	ctx, cancel := context.WithTimeout(ctx, 3*storeTimeout)
	defer cancel()
	for doc, err := range s.Store.List(ctx, indexPartition) {
		if err != nil {
			return nil, err
		}
		if entry, err := openEntry(doc); err == nil && entry.at.After(now) {
			break
		} else if err == nil {
			due = append(due, entry)
		}
	}
	return due, nil
}

// mendIndex gives back its entry to each of these workflows that has lost it, as after a table is restored in part.
func (s *Service) mendIndex(ctx context.Context, entries map[string]store.Key, log *slog.Logger) error {
	if len(entries) == 0 {
		return nil
	}
	for doc, err := range s.Store.List(ctx, indexPartition) {
		if err != nil {
			return err
		}
		delete(entries, doc.Key.Name)
	}
	var faults []error
	for name, key := range entries {
		mended, err := s.steer(ctx, key, func(tx *transaction) int {
			// Any other name means that the entry has merely moved since the workflow was read.
			if state := tx.workflow.Starts; state != nil && state.Entry == name {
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
