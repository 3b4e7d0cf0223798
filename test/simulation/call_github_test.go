package simulation

import (
	"context"
	"net/http"
	"time"

	"duegate/core/evidence"
	"duegate/internal/history"
)

// longestLook is when a look gives up on GitHub, so as to keep time for the store.
const longestLook = 20 * time.Second

var (
	errNotFound  = &history.Error{Status: http.StatusNotFound, Message: "Not Found"}
	errForbidden = &history.Error{Status: http.StatusForbidden, Message: "Resource not accessible by integration"}
)

// reachGitHub returns the instant whose state GitHub shows.
func (c *call) reachGitHub() (instant, error) {
	r := c.repo
	if !c.survives() {
		return 0, errCrashed
	}
	if c.limited {
		r.violate(ruleWaste, "%s called GitHub again after a 429", r.name)
	}
	if c.tokenKnownAt == 0 {
		if c.tokenKnownAt = r.now; c.meets(youngToken) {
			c.tokenKnownAt += r.between(time.Second/2, 5*time.Second)
		}
	}
	delay := r.between(time.Millisecond, 150*time.Millisecond)
	if c.meets(githubHang) {
		delay = longestLook
	}
	left := c.began + longestLook - r.now
	r.sleep(min(delay, left))
	var err error
	switch {
	case delay >= left:
		err = context.DeadlineExceeded
	case r.now < c.tokenKnownAt: // The call stays sound, so the oracle excuses nothing for it.
		return 0, &history.Error{Status: oneOf(r.world, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound), YoungToken: true}
	case r.down(githubOutage) || c.meets(githubBlip):
		err = &history.Error{Status: http.StatusBadGateway, Message: "Bad Gateway", Transient: true}
	case c.meets(githubRefusal):
		c.limited = true
		err = &history.Error{Status: http.StatusTooManyRequests, Message: "Too Many Requests", RateLimited: true}
	case r.suffers(forbidden):
		r.tally[githubForbids]++
		c.refused, err = true, errForbidden
	case c.meets(githubStale):
		c.stale, r.lastStale = true, r.now
		return r.now - r.between(0, oneOf(r.world, time.Minute, 45*time.Minute)), nil
	}
	if err != nil {
		c.githubFailed, r.lastUnread = true, r.now
	}
	return r.now, err
}

func (c *call) Runs(_ context.Context, _ history.Repository, _ string, page int) ([]evidence.Run, bool, error) {
	at, err := c.reachGitHub()
	if err != nil {
		return nil, false, err
	}
	if c.meets(listingBehind) {
		c.stale, c.repo.lastStale = true, at
		at -= c.repo.between(2*time.Hour, oneOf(c.repo.world, day, 40*day))
	}
	runs, more := c.repo.viewRuns(page, at)
	switch page {
	case 1:
		c.listed, c.firstPage = true, runs
	case 2:
		c.repo.tally[secondPage]++
	}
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

func (c *call) Run(_ context.Context, _ history.Repository, id int64) (evidence.Run, error) {
	run, at, err := c.reachRun(id)
	if err != nil {
		return evidence.Run{}, err
	}
	return run.view(at), nil
}

func (c *call) Jobs(_ context.Context, _ history.Repository, id int64, _ int) ([]evidence.Job, bool, error) {
	run, at, err := c.reachRun(id)
	if err != nil {
		return nil, false, err
	}
	c.jobsRead, c.shown = append(c.jobsRead, run), append(c.shown, listing{run, at})
	return c.repo.viewJobs(run, at), false, nil
}

func (c *call) DefaultBranch(context.Context, history.Repository) (string, error) {
	return mainBranch, nil
}
