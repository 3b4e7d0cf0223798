package simulation

import (
	"context"
	"errors"
	"iter"
	"strings"
	"time"

	"duegate/internal/records"
	"duegate/internal/store"
)

var errStoreDown = errors.New("the store is down")

func (c *call) reachStore() error {
	if !c.survives() {
		return errCrashed
	}
	delay := c.repo.between(time.Millisecond, 150*time.Millisecond)
	if c.repo.down(storeSlow) {
		delay = c.repo.between(time.Second, 4*time.Second)
	}
	if err := c.takes(delay); err != nil {
		return err
	}
	if c.repo.down(storeOutage) || c.meets(storeBlip) {
		c.storeFailed = true
		return errStoreDown
	}
	return nil
}

// Get, List and Commit drop the context, whose deadline is on the real clock.
func (c *call) Get(_ context.Context, key store.Key) (store.Document, error) {
	err := c.reachStore()
	switch {
	case strings.HasPrefix(key.Partition, "books/"):
		c.bookUnread = c.bookUnread || err != nil
	case key != c.repo.key() && key.Name == workflowFile:
		c.waiterUnread = c.waiterUnread || err != nil
	case key != c.repo.key() || c.timedOut:
	case err != nil:
		c.lastRead, c.conflicted, c.limited = 0, false, false // The service begins again, from history alone.
	default:
		c.lastRead, c.conflicted = c.repo.now, false
	}
	if err != nil {
		return store.Document{}, err
	}
	return c.Store.Get(context.Background(), key)
}

func (c *call) List(_ context.Context, partition string) iter.Seq2[store.Document, error] {
	err := c.reachStore()
	if partition == records.FleetPartition {
		c.poolUnread, c.poolRead = err != nil, c.repo.now
	}
	if err != nil {
		return func(yield func(store.Document, error) bool) { yield(store.Document{}, err) }
	}
	return c.Store.List(context.Background(), partition)
}

func (c *call) Commit(_ context.Context, writes ...store.Write) error {
	if err := c.reachStore(); err != nil {
		return err
	}
	if c.meets(storeThrottles) {
		c.conflicted = true
		return store.ErrBusy
	}
	if c.repo.down(storeFull) || c.meets(writeLost) {
		c.storeFailed = true
		return errStoreDown
	}
	if err := c.Store.Commit(context.Background(), writes...); err != nil {
		c.conflicted, c.met = true, append(c.met, writeConflict)
		if c.repo.tally[writeConflict]++; !errors.Is(err, store.ErrConflict) {
			c.repo.violate(ruleBounded, "the store refused a write: %v", err)
		}
		return err
	}
	c.noteLanding()
	switch {
	case c.meets(landedFailed):
		c.storeFailed = true
		c.landedUnheard()
		return errStoreDown
	case c.meets(landedConflict):
		c.conflicted = true
		c.landedUnheard()
		return store.ErrConflict
	}
	c.stored = true
	return nil
}
