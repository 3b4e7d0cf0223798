package console

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"duegate/internal/fleet"
	"duegate/internal/github"
)

const (
	// trustedFor counts from before GitHub was asked, and leaves time for the longest request within five minutes.
	trustedFor = 4 * time.Minute
	// mostRemembered bounds the people and their repositories in memory, at about 8 MB.
	mostRemembered = 100_000
)

// people turns a token into an actor. It remembers each for a while, under a digest of the token.
type people struct {
	github            *github.Client
	operators, owners []int64
	now               func() time.Time

	asking singleflight.Group
	mu     sync.Mutex
	known  map[[sha256.Size]byte]remembered
}

type remembered struct {
	actor fleet.Actor
	since time.Time
}

func (r remembered) trusted(now time.Time) bool {
	return !now.Before(r.since) && now.Sub(r.since) < trustedFor
}

// actorOf fails with [github.ErrNobody], or with a refusal if GitHub cannot say. Nothing older is ever used instead.
func (p *people) actorOf(ctx context.Context, app github.OAuthApp, token string) (fleet.Actor, error) {
	key := sha256.Sum256([]byte(token))
	p.mu.Lock()
	known := p.known[key]
	p.mu.Unlock()
	if known.trusted(p.now()) {
		return known.actor, nil
	}
	actor, err, _ := p.asking.Do(string(key[:]), func() (any, error) {
		since := p.now()
		actor, err := p.ask(ctx, app, token)
		if err == nil {
			p.remember(key, remembered{actor, since})
		}
		return actor, err
	})
	return actor.(fleet.Actor), unlessNobody(err)
}

// actorNow is actorOf for a control. It also makes sure that the token has not ended, as by a sign-out in another process.
func (p *people) actorNow(ctx context.Context, app github.OAuthApp, token string) (fleet.Actor, error) {
	if _, err := p.github.PersonOf(ctx, app, token); err != nil {
		p.forget(token)
		return fleet.Actor{}, unlessNobody(err)
	}
	return p.actorOf(ctx, app, token)
}

func unlessNobody(err error) error {
	if err == nil || errors.Is(err, github.ErrNobody) {
		return err
	}
	return &refusal{
		Code: "github_unreachable", Message: "GitHub cannot say who you are just now, so nothing is shown or changed: try again in a moment",
		status: http.StatusServiceUnavailable, cause: err,
	}
}

func (p *people) ask(ctx context.Context, app github.OAuthApp, token string) (fleet.Actor, error) {
	person, err := p.github.PersonOf(ctx, app, token)
	if err != nil {
		return fleet.Actor{}, err
	}
	actor := fleet.Actor{Name: person.Login, ID: person.ID, Operator: slices.Contains(p.operators, person.ID)}
	if actor.Operator {
		return actor, nil
	}
	readable, err := p.github.ReadableBy(ctx, person, token, p.owners)
	if err != nil {
		return fleet.Actor{}, err
	}
	actor.Reach = make(map[int64]fleet.Reach, len(readable))
	for _, repository := range readable {
		actor.Reach[repository.ID] = fleet.Reach{Name: repository.Name, Writes: repository.Permissions.Push}
	}
	return actor, nil
}

func (p *people) remember(key [sha256.Size]byte, newest remembered) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now, size := p.now(), len(newest.actor.Reach)
	maps.DeleteFunc(p.known, func(_ [sha256.Size]byte, r remembered) bool {
		if !r.trusted(now) {
			return true
		}
		size += 1 + len(r.actor.Reach)
		return size > mostRemembered
	})
	if p.known == nil {
		p.known = map[[sha256.Size]byte]remembered{}
	}
	p.known[key] = newest
}

func (p *people) forget(token string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.known, sha256.Sum256([]byte(token)))
}

// revoke ends a token at GitHub, and so for every process.
func (p *people) revoke(ctx context.Context, app github.OAuthApp, token string) error {
	defer p.forget(token)
	return p.github.Revoke(ctx, app, token)
}
