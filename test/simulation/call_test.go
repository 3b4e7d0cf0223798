package simulation

import (
	"context"
	"errors"
	"net/http"
	"time"

	"duegate/core"
	"duegate/internal/gate"
	"duegate/internal/gate/history"
	"duegate/internal/store"
)

var (
	errCrashed   = errors.New("the process has died")
	errStoreDown = errors.New("the store is down")
	errNotFound  = &history.Error{Status: http.StatusNotFound, Message: "Not Found"}
)

// call is one request to the service, and the store and the GitHub that it sees. Each of its steps takes time, in
// which others run. After a crash no step has any effect, and nobody hears the answer.
type call struct {
	store.Store
	repo  *repo
	began instant
	// expire ends the look, as its deadline would. The store's steps ignore it: they have time kept back for them.
	expire context.CancelFunc
	// landedUnheard is told of a write that took effect although the service was told otherwise.
	landedUnheard func()

	crashed, storeFailed, githubFailed, stale bool
	// stored is true if a write was acknowledged.
	stored bool
	met    []event
}

func (r *repo) newCall() (context.Context, *call, *gate.Service) {
	ctx, cancel := context.WithCancel(context.Background())
	c := &call{Store: r.store, repo: r, began: r.now, expire: cancel, landedUnheard: func() {}}
	return ctx, c, &gate.Service{
		Store: c, History: c, Pools: map[string]core.Pool{poolName: r.pool}, Now: r.clock, Sleep: c.wait, Serial: true,
	}
}

// sound is true of a call that saw the world as it is.
func (c *call) sound() bool { return !c.crashed && !c.storeFailed && !c.githubFailed && !c.stale }

func (c *call) meets(fault event) bool {
	struck := c.repo.strikes(fault)
	if struck {
		c.met = append(c.met, fault)
	}
	return struck
}

// wait draws its own jitter, since the service's does not come from the seed.
func (c *call) wait(context.Context, time.Duration) error {
	c.repo.sleep(c.repo.between(0, time.Second))
	return nil
}

func (c *call) survives() bool {
	if !c.crashed {
		c.repo.sleep(c.repo.between(time.Millisecond, 150*time.Millisecond))
		c.crashed = c.meets(crash)
	}
	return !c.crashed
}

func (c *call) reachStore() error {
	switch {
	case !c.survives():
		return errCrashed
	case c.repo.down(storeOutage) || c.meets(storeBlip):
		c.storeFailed = true
		return errStoreDown
	}
	return nil
}

// Get and Commit drop the context, whose deadline is on the real clock.
func (c *call) Get(_ context.Context, key store.Key) (store.Document, error) {
	if err := c.reachStore(); err != nil {
		return store.Document{}, err
	}
	return c.Store.Get(context.Background(), key)
}

func (c *call) Commit(_ context.Context, writes ...store.Write) error {
	if err := c.reachStore(); err != nil {
		return err
	}
	if err := c.Store.Commit(context.Background(), writes...); err != nil {
		c.met = append(c.met, writeConflict)
		if c.repo.tally[writeConflict]++; !errors.Is(err, store.ErrConflict) {
			c.repo.violate(ruleBounded, "the store refused a write: %v", err)
		}
		return err
	}
	if c.repo.chance(.02) {
		c.repo.auditStored()
	}
	switch {
	case c.meets(landedFailed):
		c.storeFailed = true
		c.landedUnheard()
		return errStoreDown
	case c.meets(landedConflict):
		c.landedUnheard()
		return store.ErrConflict
	}
	c.stored = true
	return nil
}

// reachGitHub returns the instant whose state GitHub shows.
func (c *call) reachGitHub() (instant, error) {
	var err error
	switch {
	case !c.survives():
		err = errCrashed
	case c.repo.down(githubOutage) || c.meets(githubBlip):
		err = &history.Error{Status: http.StatusBadGateway, Message: "Bad Gateway", Transient: true}
	case c.meets(githubRefusal):
		err = &history.Error{Status: http.StatusTooManyRequests, Message: "Too Many Requests"}
	case c.meets(githubHang):
		c.repo.sleep(20 * time.Second)
		c.expire()
		err = context.DeadlineExceeded
	case c.meets(githubStale):
		c.stale = true
		return c.repo.now - c.repo.between(0, oneOf(c.repo.world, time.Minute, 45*time.Minute)), nil
	}
	c.githubFailed = c.githubFailed || err != nil
	return c.repo.now, err
}

func (c *call) Runs(_ context.Context, _ history.Repository, _ string, page int) ([]core.Run, bool, error) {
	at, err := c.reachGitHub()
	if err != nil {
		return nil, false, err
	}
	if page == 2 {
		c.repo.tally[secondPage]++
	}
	runs, more := c.repo.viewRuns(page, at)
	return runs, more, nil
}

func (c *call) reachRun(id int64) (*run, instant, error) {
	at, err := c.reachGitHub()
	run := c.repo.findRun(id)
	if err == nil && run == nil {
		err = errNotFound
	}
	return run, at, err
}

func (c *call) Run(_ context.Context, _ history.Repository, id int64) (core.Run, error) {
	run, at, err := c.reachRun(id)
	if err != nil {
		return core.Run{}, err
	}
	return run.view(at), nil
}

func (c *call) Jobs(_ context.Context, _ history.Repository, id int64, _ int) ([]core.Job, bool, error) {
	run, at, err := c.reachRun(id)
	if err != nil {
		return nil, false, err
	}
	return c.repo.viewJobs(run, at), false, nil
}

func (c *call) DefaultBranch(context.Context, history.Repository) (string, error) {
	return mainBranch, nil
}
