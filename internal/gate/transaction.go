package gate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/store"
)

const (
	// storeTimeout is long, since taking a busy store for a dead one would let runs past grants and pools. It still leaves
	// time to answer from history.
	storeTimeout = 10 * time.Second
	// mostConflicts is a backstop: under real contention the deadline comes first.
	mostConflicts = 500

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

// errUnreachable marks a fault of the store itself, as opposed to one of a record.
var errUnreachable = errors.New("the store did not answer")

func (s *Service) get(ctx context.Context, key store.Key) (store.Document, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	doc, err := s.Store.Get(ctx, key)
	if err != nil {
		return doc, fmt.Errorf("%w: %w", errUnreachable, err)
	}
	return doc, nil
}

func (s *Service) commit(ctx context.Context, writes ...store.Write) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return s.Store.Commit(ctx, writes...)
}

// untilStored repeats a read-change-write for as long as others write in between.
func (s *Service) untilStored(ctx context.Context, try func() error) error {
	const firstWait, longestWait = 4 * time.Millisecond, 250 * time.Millisecond
	for conflicts, wait := 0, firstWait; ; conflicts, wait = conflicts+1, min(2*wait, longestWait) {
		err := try()
		if !errors.Is(err, store.ErrConflict) || conflicts == mostConflicts || s.Sleep(ctx, rand.N(wait)) != nil {
			return err
		}
	}
}

func checkFormat(doc store.Document) error {
	if doc.Format > core.Format {
		return fmt.Errorf("%w (format %d)", store.ErrNewerFormat, doc.Format)
	}
	return nil
}

func openWorkflow(doc store.Document, now time.Time) (*core.Workflow, error) {
	if doc.Version == "" {
		return &core.Workflow{File: doc.Key.Name}, nil
	}
	if err := checkFormat(doc); err != nil {
		return nil, err
	}
	return core.DecodeWorkflow(doc.Body, now)
}

// openJSON fills value from a pool's or the pauses' document, if there is one.
func openJSON(doc store.Document, value any) error {
	if err := checkFormat(doc); err != nil || doc.Version == "" {
		return err
	}
	if err := json.Unmarshal(doc.Body, value); err != nil {
		return fmt.Errorf("damaged record %s: %w", doc.Key.Name, err)
	}
	return nil
}

func (s *Service) getJSON(ctx context.Context, key store.Key, value any) (store.Document, error) {
	doc, err := s.get(ctx, key)
	if err != nil {
		return doc, err
	}
	return doc, openJSON(doc, value)
}

func writeJSON(doc store.Document, value any, expiresAt time.Time) (store.Write, error) {
	body, err := json.Marshal(value)
	doc.Format, doc.Body, doc.ExpiresAt = core.Format, body, expiresAt
	return store.Write{Document: doc}, err
}

// transaction is one try at changing a workflow and the pools that it draws on, all together or not at all.
type transaction struct {
	service  *Service
	now      time.Time
	doc      store.Document
	workflow *core.Workflow
	pools    []*openPool
}

type openPool struct {
	doc      store.Document
	read, as core.PoolUse
}

func (s *Service) begin(ctx context.Context, key store.Key) (*transaction, error) {
	doc, err := s.get(ctx, key)
	if err != nil {
		return nil, err
	}
	tx := &transaction{service: s, now: s.Now(), doc: doc}
	tx.workflow, err = openWorkflow(doc, tx.now)
	return tx, err
}

func (tx *transaction) pool(ctx context.Context, name string) (*core.PoolUse, error) {
	for _, pool := range tx.pools {
		if pool.as.Name == name {
			return &pool.as, nil
		}
	}
	pool := &openPool{read: core.PoolUse{Name: name}}
	var err error
	if pool.doc, err = tx.service.getJSON(ctx, poolKey(name), &pool.read); err != nil {
		return nil, err
	}
	pool.as = pool.read
	tx.pools = append(tx.pools, pool)
	return &pool.as, nil
}

// refund returns to their pools the charges that the workflow has given back.
func (tx *transaction) refund(ctx context.Context) error {
	for _, charge := range tx.workflow.TakeRefunds() {
		if !charge.Ends.After(tx.now) {
			continue
		}
		pool, err := tx.pool(ctx, charge.Pool)
		if err != nil {
			return err
		}
		pool.Refund(charge)
	}
	return nil
}

func (tx *transaction) commit(ctx context.Context) error {
	if err := tx.refund(ctx); err != nil {
		return err
	}
	write := store.Write{Document: tx.doc, Delete: !tx.workflow.Gated()}
	if write.Format = core.Format; !write.Delete {
		var err error
		if write.Body, err = tx.workflow.Encode(tx.now); err != nil {
			return err
		}
		write.ExpiresAt = tx.workflow.ExpiresAt()
	}
	writes := []store.Write{write}
	for _, pool := range tx.pools {
		if pool.as == pool.read {
			continue
		}
		write, err := writeJSON(pool.doc, pool.as, pool.as.Ends.Add(core.Day))
		if err != nil {
			return err
		}
		writes = append(writes, write)
	}
	return tx.service.commit(ctx, writes...)
}
