package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/store"
)

const (
	repositoryPrefix = "repository/"
	fleetPartition   = "fleet"
	poolPrefix       = "pool/"
)

var pausesKey = store.Key{Partition: fleetPartition, Name: "pauses"}

func poolKey(name string) store.Key {
	return store.Key{Partition: fleetPartition, Name: poolPrefix + name}
}

// Clocks are keyed by the repository's id: a name can pass to another repository.
func repositoryPartition(id int64) string { return repositoryPrefix + strconv.FormatInt(id, 10) }

func (t Target) key() store.Key {
	return store.Key{Partition: repositoryPartition(t.Repository.ID), Name: t.File}
}

func holdsWorkflow(key store.Key) bool { return strings.HasPrefix(key.Partition, repositoryPrefix) }

// repositoryOf is the id in a workflow's key.
func repositoryOf(key store.Key) int64 {
	id, _ := strconv.ParseInt(strings.TrimPrefix(key.Partition, repositoryPrefix), 10, 64)
	return id
}

func holdsPool(key store.Key) bool {
	return key.Partition == fleetPartition && strings.HasPrefix(key.Name, poolPrefix)
}

// ErrDamaged matches the fault of a record that no release could open.
var ErrDamaged = errors.New("damaged record")

type damage struct{ error }

func (damage) Is(target error) bool { return target == ErrDamaged }

// kind is a kind of document. Each has its own format number: the one that this release writes, and the newest that it reads.
type kind struct{ format int }

var (
	workflowKind = kind{core.Format}
	poolKind     = kind{1}
	pausesKind   = kind{1}
)

func (k kind) check(doc store.Document) error {
	if doc.Format > k.format {
		return fmt.Errorf("%w (format %d)", store.ErrNewerFormat, doc.Format)
	}
	return nil
}

func newWorkflow(key store.Key) *core.Workflow {
	return &core.Workflow{File: key.Name, RepositoryID: repositoryOf(key)}
}

func openWorkflow(doc store.Document, now time.Time) (*core.Workflow, error) {
	if doc.Version == "" {
		return newWorkflow(doc.Key), nil
	}
	if err := workflowKind.check(doc); err != nil {
		return nil, err
	}
	workflow, err := core.DecodeWorkflow(doc.Body, now)
	if err != nil {
		return nil, damage{err}
	}
	workflow.RepositoryID = repositoryOf(doc.Key)
	return workflow, nil
}

// open fills value from a document of JSON, if there is one.
func (k kind) open(doc store.Document, value any) error {
	if err := k.check(doc); err != nil || doc.Version == "" {
		return err
	}
	if err := json.Unmarshal(doc.Body, value); err != nil {
		return fmt.Errorf("%w %s: %w", ErrDamaged, doc.Key.Name, err)
	}
	return nil
}

// write replaces the document that was read with the value as JSON.
func (k kind) write(doc store.Document, value any, expiresAt time.Time) (store.Write, error) {
	body, err := json.Marshal(value)
	doc.Format, doc.Body, doc.ExpiresAt = k.format, body, expiresAt
	return store.Write{Document: doc}, err
}

// faultOf says why a document of any kind cannot be opened, or nil if it can.
func faultOf(doc store.Document, now time.Time) error {
	switch {
	case holdsWorkflow(doc.Key):
		_, err := openWorkflow(doc, now)
		return err
	case holdsPool(doc.Key):
		return poolKind.open(doc, new(core.PoolUse))
	case holdsNotices(doc.Key):
		return noticesFault(doc)
	case holdsBook(doc.Key):
		_, err := openSummary(doc)
		return err
	case holdsStarts(doc.Key):
		return startsFault(doc)
	case doc.Key == pausesKey:
		return pausesKind.open(doc, new(core.Pauses))
	}
	return nil
}
