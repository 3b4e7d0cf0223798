package records

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/history"
	"duegate/internal/logbook"
	"duegate/internal/store"
)

const (
	repositoryPrefix = "repository/"
	// FleetPartition has the pauses and the pools.
	FleetPartition = "fleet"
	poolPrefix     = "pool/"
)

// PausesKey is that of the one document of pauses.
var PausesKey = store.Key{Partition: FleetPartition, Name: "pauses"}

// PoolKey is that of a pool's record.
func PoolKey(name string) store.Key {
	return store.Key{Partition: FleetPartition, Name: poolPrefix + name}
}

// RepositoryPartition goes by the id, since a name can pass to another repository.
func RepositoryPartition(id int64) string { return repositoryPrefix + strconv.FormatInt(id, 10) }

// Target is one workflow file of one repository.
type Target struct {
	Repository history.Repository
	File       string
	// Public repositories pay nothing for standard runners.
	Public bool
}

// Key is that of the workflow's record.
func (t Target) Key() store.Key {
	return store.Key{Partition: RepositoryPartition(t.Repository.ID), Name: t.File}
}

// HoldsWorkflow tells whether a key is that of a workflow's record.
func HoldsWorkflow(key store.Key) bool { return strings.HasPrefix(key.Partition, repositoryPrefix) }

// RepositoryOf is the id in the key of a workflow's record or of its books. It is zero for any other.
func RepositoryOf(key store.Key) int64 {
	if !HoldsWorkflow(key) && !HoldsBook(key) {
		return 0
	}
	_, number, _ := strings.Cut(key.Partition, "/")
	id, _ := strconv.ParseInt(number, 10, 64)
	return id
}

func holdsPool(key store.Key) bool {
	return key.Partition == FleetPartition && strings.HasPrefix(key.Name, poolPrefix)
}

// ErrDamaged matches the fault of a record that no release could open.
var ErrDamaged = errors.New("damaged record")

type damage struct{ error }

func (damage) Is(target error) bool { return target == ErrDamaged }

// Kind is a kind of document. Each has its own format number: the one that this release writes, and the newest that it reads.
type Kind struct{ Format int }

var (
	workflowKind = Kind{Format: core.Format}
	poolKind     = Kind{Format: 2}
	pausesKind   = Kind{Format: 2}
)

// Check refuses a document that a later release wrote.
func (k Kind) Check(doc store.Document) error {
	if doc.Format > k.Format {
		return fmt.Errorf("%w (format %d)", store.ErrNewerFormat, doc.Format)
	}
	return nil
}

func newWorkflow(key store.Key) *core.Workflow {
	return &core.Workflow{File: key.Name, RepositoryID: RepositoryOf(key)}
}

// OpenWorkflow gives a new workflow if there is no document.
func OpenWorkflow(doc store.Document, now time.Time) (*core.Workflow, error) {
	if doc.Version == "" {
		return newWorkflow(doc.Key), nil
	}
	if err := workflowKind.Check(doc); err != nil {
		return nil, err
	}
	workflow, err := core.DecodeWorkflow(doc.Body, now)
	if err != nil {
		return nil, damage{err}
	}
	workflow.RepositoryID = RepositoryOf(doc.Key)
	return workflow, nil
}

// Open fills value from a document of JSON, if there is one.
func (k Kind) Open(doc store.Document, value any) error {
	if err := k.Check(doc); err != nil || doc.Version == "" {
		return err
	}
	if err := json.Unmarshal(doc.Body, value); err != nil {
		return fmt.Errorf("%w %s: %w", ErrDamaged, doc.Key.Name, err)
	}
	return nil
}

// Write replaces the document that was read with the value as JSON.
func (k Kind) Write(doc store.Document, value any, expiresAt time.Time) (store.Write, error) {
	body, err := json.Marshal(value)
	doc.Format, doc.Body, doc.ExpiresAt = k.Format, body, expiresAt
	return store.Write{Document: doc}, err
}

// FaultOf says why a document that this package keeps cannot be opened. It is nil for any other.
func FaultOf(doc store.Document, now time.Time) (err error) {
	switch {
	case HoldsWorkflow(doc.Key):
		_, err = OpenWorkflow(doc, now)
	case holdsPool(doc.Key):
		err = poolKind.Open(doc, new(poolRecord))
	case holdsDraw(doc.Key):
		err = drawKind.Open(doc, new([]money.Movement))
	case HoldsBook(doc.Key):
		_, err = OpenSummary(doc)
	case doc.Key.Partition == indexPartition:
		_, err = openEntry(doc)
	case holdsLog(doc.Key):
		err = logKind.Open(doc, new(logbook.Entry))
	case doc.Key == PausesKey:
		err = pausesKind.Open(doc, new(core.Pauses))
	}
	return err
}

// Deletion removes the document that was read.
func (k Kind) Deletion(doc store.Document) store.Write {
	doc.Format = k.Format
	return store.Write{Document: doc, Delete: true}
}
