package records

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/store"
)

// A pool is its record, and the documents of movements beside it that have not been folded in yet. Only an asker that
// the pool grants or lines up writes the record. Whoever else changes its use adds a document, with no read, so that a
// hundred runs which end together neither conflict nor keep an asker from its turn. Whoever writes the record folds in the
// documents that it has read, and names those that it does not delete, so that its commit can be small however many they are.
const (
	// drawPrefix sorts after poolPrefix. A listing thus reads the record first, and any fold that it overlaps is a conflict.
	drawPrefix = "use/"
	// mostFolded keeps the names in a record well within what a DynamoDB item takes.
	mostFolded = 4000
	// mostDeleted keeps a commit well within what a DynamoDB transaction takes.
	mostDeleted = 20
	// drawLife clears away the movements of a pool that has been removed.
	drawLife = 90 * core.Day
	// mostChecked bounds the workflows that an asker reads, to see whether those before it still wait.
	mostChecked = 32
)

var drawKind = Kind{Format: 1}

type poolRecord struct {
	money.PoolUse
	// Folded has the nonces of the documents that are counted here, and are still to be deleted.
	Folded map[string]bool `json:"folded,omitempty"`
}

// openPool is a pool as it was read.
type openPool struct {
	doc    store.Document
	stored poolRecord
	fault  error
	draws  []draw
	// rules are zero if neither the settings nor the record have them.
	rules money.Pool
	// changed is true if its line or its rules should be stored.
	changed bool
}

type draw struct {
	store.Document
	movements []money.Movement
}

func (d draw) nonce() string { return path.Base(d.Key.Name) }

func holdsDraw(key store.Key) bool {
	return key.Partition == FleetPartition && strings.HasPrefix(key.Name, drawPrefix)
}

// readPools reads every pool in one round trip. A document of movements that cannot be opened is for the survey to report.
func (db *DB) readPools(ctx context.Context) (map[string]*openPool, error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	pools := map[string]*openPool{}
	named := func(name string) *openPool {
		if pools[name] == nil {
			pools[name] = &openPool{doc: store.Document{Key: PoolKey(name)}, stored: poolRecord{PoolUse: money.PoolUse{Name: name}}}
		}
		return pools[name]
	}
	for doc, err := range db.Store.List(ctx, FleetPartition) {
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
		}
		_, rest, _ := strings.Cut(doc.Key.Name, "/")
		name, _, _ := strings.Cut(rest, "/")
		if d := (draw{Document: doc}); holdsDraw(doc.Key) && drawKind.Open(doc, &d.movements) == nil {
			named(name).draws = append(named(name).draws, d)
		} else if holdsPool(doc.Key) {
			pool := named(name)
			pool.doc, pool.fault = doc, poolKind.Open(doc, &pool.stored)
		}
	}
	for name := range db.Pools {
		named(name)
	}
	for name, pool := range pools {
		// An operator's shell may have other settings than the service that wrote the record.
		if pool.rules = cmp.Or(db.Pools[name], pool.stored.Pool); db.Operator {
			pool.rules = cmp.Or(pool.stored.Pool, db.Pools[name])
		}
		pool.changed = pool.doc.Version != "" && pool.rules != pool.stored.Pool
	}
	return pools, nil
}

// with is the pool's use now, after some of its documents and further movements.
func (p *openPool) with(draws []draw, movements []money.Movement, now time.Time) money.PoolUse {
	use := p.stored.PoolUse
	if use.Window <= 0 {
		use.Pool = p.rules
	}
	var stored []money.Movement
	for _, d := range draws {
		if !p.stored.Folded[d.nonce()] {
			stored = append(stored, d.movements...)
		}
	}
	own := slices.DeleteFunc(slices.Clone(movements), func(m money.Movement) bool { return m.Pool != use.Name })
	return use.After(stored...).At(p.rules, now).After(own...)
}

// writes stores the pool with its documents folded in, and deletes so many of the oldest.
func (p *openPool) writes(movements []money.Movement, admissions []core.Admission, deleted int, now time.Time) ([]store.Write, error) {
	record := poolRecord{p.with(p.draws[:min(len(p.draws), mostFolded)], movements, now), map[string]bool{}}
	for _, admission := range admissions {
		record.PoolUse = admission.ApplyTo(record.PoolUse)
	}
	var deletions []store.Write
	for i, d := range p.draws {
		if i < deleted {
			deletions = append(deletions, drawKind.Deletion(d.Document))
		} else if i < mostFolded || p.stored.Folded[d.nonce()] {
			record.Folded[d.nonce()] = true
		}
	}
	write, err := poolKind.Write(p.doc, record, record.ExpiresAt())
	return append([]store.Write{write}, deletions...), err
}

// askersShare is how many documents an asker deletes. Each makes its commit slower, and dearer to lose in a crowd, so it
// is a run's usual two. It grows with the pile, which is thus bounded even where no sweep runs.
func (p *openPool) askersShare() int { return min(2+len(p.draws)/32, mostDeleted) }

func drawWrite(pool string, movements []money.Movement, now time.Time) (store.Write, error) {
	name := fmt.Sprintf("%s%s/%s/%.10s", drawPrefix, pool, now.UTC().Format("2006-01-02T15:04:05.000000Z"), rand.Text())
	return drawKind.Write(store.Document{Key: store.Key{Partition: FleetPartition, Name: name}}, movements, now.Add(drawLife))
}

// PoolUses returns the current window of each pool that is configured or has been used lately, by name.
// One whose record cannot be opened is for the survey to report.
func (db *DB) PoolUses(ctx context.Context) ([]money.PoolUse, error) {
	return db.poolUses(ctx, func(name string, pool *openPool) bool {
		_, configured := db.Pools[name]
		return configured || len(pool.draws)+len(pool.stored.Waiting) > 0 || db.Now().Before(pool.stored.Ends.Add(core.Day))
	})
}

// PoolsIn returns the pools of a month. Once it is over, those are the budgets as they stood at its end.
func (db *DB) PoolsIn(ctx context.Context, month money.Month) (then []money.PoolUse, err error) {
	if month >= money.MonthOf(db.Now()) {
		return db.PoolUses(ctx)
	}
	uses, err := db.poolUses(ctx, func(string, *openPool) bool { return true })
	for _, use := range uses {
		if use, known := use.InMonth(month); known {
			then = append(then, use)
		}
	}
	return then, err
}

func (db *DB) poolUses(ctx context.Context, wanted func(string, *openPool) bool) (uses []money.PoolUse, err error) {
	pools, err := db.readPools(ctx)
	for _, name := range slices.Sorted(maps.Keys(pools)) {
		if pool := pools[name]; pool.fault != nil && db.Pools[name].Window > 0 {
			uses = append(uses, money.PoolUse{Name: name}.At(db.Pools[name], db.Now()))
		} else if pool.fault == nil && pool.rules.Window > 0 && wanted(name, pool) {
			uses = append(uses, pool.with(pool.draws, nil, db.Now()))
		}
	}
	return uses, err
}

// TendPools does what no asker may come to do. It stores changed rules, folds the movements in, and takes from each line
// the jobs that no longer wait.
func (db *DB) TendPools(ctx context.Context) error {
	for again := true; again; {
		err := db.UntilStored(ctx, func() error {
			pools, err := db.readPools(ctx)
			again = false
			for _, name := range slices.Sorted(maps.Keys(pools)) {
				pool := pools[name]
				if pool.fault != nil || pool.rules.Window <= 0 {
					continue
				}
				if db.checkLine(ctx, pool, pool.stored.Waiting, nil); pool.changed || len(pool.draws) > 0 {
					writes, bad := pool.writes(nil, nil, mostDeleted, db.Now())
					if bad == nil {
						bad = db.Commit(ctx, writes...)
					}
					err, again = errors.Join(err, bad), again || len(pool.draws) > mostDeleted
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// checkLine asks the workflows of these jobs whether they still wait: those that are known, and any other once the
// pool's own word has run out. A job whose workflow cannot be read keeps its place.
func (db *DB) checkLine(ctx context.Context, pool *openPool, jobs []money.Waiter, known map[store.Key]*core.Workflow) {
	now, workflows := db.Now(), map[store.Key]*core.Workflow{}
	maps.Copy(workflows, known)
	for _, job := range jobs {
		key := store.Key{Partition: RepositoryPartition(job.RepositoryID), Name: job.Workflow}
		if _, read := workflows[key]; !read && !job.SureUntil.After(now) {
			workflows[key] = nil
			if tx, err := db.Begin(ctx, key); err == nil {
				workflows[key] = tx.Workflow
			}
		}
		if w := workflows[key]; w != nil {
			pool.renew(job, w.WaitsUntil(pool.stored.Name, job.WaiterID), now)
		}
	}
}

// renew is stored only together with another change, so that a job which waits writes nothing.
func (p *openPool) renew(job money.Waiter, until, now time.Time) {
	if !until.After(now) {
		p.stored.PoolUse, p.changed = p.stored.Without(job.WaiterID), true
	} else if place := p.stored.PlaceOf(job.WaiterID); place > 0 {
		p.stored.Waiting[place-1].SureUntil = until
	}
}
