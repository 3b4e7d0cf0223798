package oidc

import (
	"context"
	"crypto/rsa"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	fetchTimeout = 3 * time.Second
	// maxKeyAge bounds how long a key that the issuer has withdrawn is still trusted, while the issuer can be reached.
	maxKeyAge = time.Hour
	// refetchPause stops made-up key ids, or an outage, from costing a fetch for every request.
	refetchPause = time.Minute
)

var errUnknownKey = errors.New("the token is signed with a key that the issuer does not publish")

type keysByID map[string]*rsa.PublicKey

// keyCache holds an issuer's keys. A request waits for the fetch that it starts, since Lambda freezes background work.
type keyCache struct {
	fetch func(context.Context) (keysByID, error)
	now   func() time.Time

	mu          sync.Mutex
	keys        keysByID // nil until a fetch succeeds
	fetchedAt   time.Time
	pausedUntil time.Time
	lastErr     error
	fetching    chan struct{} // closed when the fetch under way ends; nil if there is none
}

func (c *keyCache) find(ctx context.Context, id string) (*rsa.PublicKey, error) {
	var gaveUp error
	if fetching := c.fetchIfNeeded(ctx, id); fetching != nil {
		select {
		case <-fetching:
		case <-ctx.Done():
			gaveUp = ctx.Err()
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.keys[id] != nil:
		return c.keys[id], nil
	case gaveUp != nil:
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, gaveUp)
	case c.lastErr != nil:
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, c.lastErr)
	}
	return nil, errUnknownKey
}

// fetchIfNeeded returns the fetch to wait for, or nil if what is held has to do.
func (c *keyCache) fetchIfNeeded(ctx context.Context, id string) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.now()
	if c.keys[id] != nil && now.Sub(c.fetchedAt) < maxKeyAge {
		return nil
	}
	if c.fetching == nil && !now.Before(c.pausedUntil) {
		if c.keys != nil {
			c.pausedUntil = now.Add(refetchPause)
		}
		c.fetching = make(chan struct{})
		// Others share this fetch, so it outlives the request that started it.
		go c.refresh(context.WithoutCancel(ctx), now)
	}
	return c.fetching
}

func (c *keyCache) refresh(ctx context.Context, now time.Time) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	keys, err := c.fetch(ctx)

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lastErr = err; err == nil {
		c.keys, c.fetchedAt = keys, now
	}
	close(c.fetching)
	c.fetching = nil
}
