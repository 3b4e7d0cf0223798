package simulation

import (
	"context"
	"errors"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/internal/records"
	"duegate/internal/store"
	"duegate/internal/usecases"
)

// timeAllowed is how long a decision may take.
const timeAllowed = 25 * time.Second

var errCrashed = errors.New("the process has died")

// call is one request to the service, and the store and the GitHub that it sees. Each of its steps takes time, in
// which others run. After a crash no step has any effect, and nobody hears the answer.
type call struct {
	store.Store
	repo  *repo
	began instant
	// expire ends the call's context, as its deadline would.
	expire context.CancelFunc
	// landedUnheard is told of a write that took effect although the service was told otherwise.
	landedUnheard func()

	crashed, storeFailed, timedOut, githubFailed, stale bool
	// stored is true if a write was acknowledged, and lastRead is when the workflow's record was last read, or zero
	// if that failed.
	stored   bool
	lastRead instant
	// conflicted is true if a write has met a conflict since that read, and poolUnread if the pool's last read failed.
	conflicted, poolUnread bool
	// poolRead is when that read was.
	poolRead instant
	// A read of the books that failed is no fault of the answer. Nor is one of a job that waits before it, which keeps its place.
	bookUnread, waiterUnread bool
	// firstPage is what GitHub listed, if listed is true. refused is true if it would not.
	firstPage       []evidence.Run
	listed, refused bool
	// limited is true once GitHub has answered 429, and jobsRead has the runs whose jobs were asked for.
	limited  bool
	jobsRead []*run
	// tokenKnownAt is when GitHub takes the call's token, or zero until it has one.
	tokenKnownAt instant
	met          []event
	trail
}

func (r *repo) newCall() (context.Context, *call, *usecases.Set) {
	ctx, cancel := context.WithCancel(context.Background())
	c := &call{Store: r.store, repo: r, began: r.now, expire: cancel}
	return ctx, c, &usecases.Set{
		DB:      records.DB{Store: c, Pools: map[string]money.Pool{poolName: r.pool}, Bounds: r.bounds, Now: r.clock, Sleep: c.wait, Serial: true, Prices: r.pricesInForce()},
		History: c,
	}
}

// sound is true of a call that saw the world as it is.
func (c *call) sound() bool {
	return !c.crashed && !c.storeFailed && !c.timedOut && !c.githubFailed && !c.stale
}

// noteOverflow takes it for a fault of the store when a world's small record cannot hold the journal. The product's own can.
func (c *call) noteOverflow(err error) {
	if c.repo.excused(smallRecord, c.repo.bounds.RecordBytes != 0 && errors.Is(err, core.ErrTooLarge)) {
		c.storeFailed = true
	}
}

func (c *call) meets(fault event) bool {
	struck := c.repo.strikes(fault)
	if struck {
		c.met = append(c.met, fault)
	}
	return struck
}

// takes lets time pass, up to the call's deadline.
func (c *call) takes(d time.Duration) error {
	left := c.began + timeAllowed - c.repo.now
	if c.repo.sleep(min(d, left)); d < left {
		return nil
	}
	if !c.timedOut {
		c.timedOut, c.met = true, append(c.met, outOfTime)
		c.repo.tally[outOfTime]++
		c.expire()
	}
	return context.DeadlineExceeded
}

// wait draws its own jitter, since the service's does not come from the seed.
func (c *call) wait(_ context.Context, d time.Duration) error {
	if c.repo.now < c.tokenKnownAt {
		return c.takes(d.Truncate(time.Second/2) + c.repo.between(0, 100*time.Millisecond))
	}
	return c.takes(c.repo.between(0, 500*time.Millisecond))
}

func (c *call) survives() bool {
	c.crashed = c.crashed || c.meets(crash)
	return !c.crashed
}
