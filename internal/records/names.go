package records

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/store"
)

// The index of names leads from a repository's name to its id. Each name has a partition, whose documents are named
// ID/NONCE; the nonce lets one be written with no read first. An entry is committed with the ask that first brings a name
// to a workflow's record, and the sweep adds any that is missing. It is only a lead: the records say what a repository is
// called now, so an entry that is out of date does no harm, and expires.
const (
	namePrefix = "name/"
	nameLife   = 400 * core.Day
)

var nameKind = Kind{Format: 1}

// Name is what a repository has been called, in lower case.
type Name struct {
	RepositoryID int64
	Repository   string
}

// NameOf is the entry that a repository needs.
func NameOf(id int64, repository string) Name { return Name{id, strings.ToLower(repository)} }

func (n Name) write(now time.Time) store.Write {
	key := store.Key{Partition: namePrefix + n.Repository, Name: fmt.Sprintf("%d/%.10s", n.RepositoryID, rand.Text())}
	return store.Write{Document: store.Document{Key: key, Format: nameKind.Format, Body: []byte("{}"), ExpiresAt: now.Add(nameLife)}}
}

// OpenName reads an entry of the index. It is fresh until half its life has passed.
func OpenName(doc store.Document, now time.Time) (name Name, fresh bool) {
	repository, isEntry := strings.CutPrefix(doc.Key.Partition, namePrefix)
	number, _, _ := strings.Cut(doc.Key.Name, "/")
	id, err := strconv.ParseInt(number, 10, 64)
	if !isEntry || err != nil {
		return Name{}, false
	}
	return Name{id, repository}, doc.ExpiresAt.Sub(now) > nameLife/2
}

// nameWrites has an entry if the transaction has given the workflow a name that its record did not have.
func (tx *Tx) nameWrites() []store.Write {
	if strings.EqualFold(tx.Workflow.Repository, tx.storedName) {
		return nil
	}
	return []store.Write{NameOf(tx.Workflow.RepositoryID, tx.Workflow.Repository).write(tx.Now)}
}

// RepositoriesNamed returns the ids that the index has for a name.
func (db *DB) RepositoriesNamed(ctx context.Context, repository string) (map[int64]bool, error) {
	ids := map[int64]bool{}
	for doc, err := range db.Store.List(ctx, namePrefix+strings.ToLower(repository)) {
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
		}
		if name, _ := OpenName(doc, db.Now()); name.RepositoryID != 0 {
			ids[name.RepositoryID] = true
		}
	}
	return ids, nil
}

// MendNames adds an entry for each name that has no fresh one.
func (db *DB) MendNames(ctx context.Context, fresh map[Name]bool) error {
	maps.DeleteFunc(fresh, func(_ Name, indexed bool) bool { return indexed })
	for names := range slices.Chunk(slices.Collect(maps.Keys(fresh)), store.MaxWrites) {
		writes := make([]store.Write, len(names))
		for i, name := range names {
			writes[i] = name.write(db.Now())
		}
		if err := db.Commit(ctx, writes...); err != nil {
			return err
		}
	}
	return nil
}
