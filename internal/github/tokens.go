package github

import (
	"context"
	"crypto/rsa"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	gogithub "github.com/google/go-github/v66/github"

	"duegate/internal/history"
)

const (
	tokenMargin = 5 * time.Minute
	mintTimeout = 10 * time.Second
	// tokenYouth is the longest that GitHub's support advises waiting for a new token to work.
	tokenYouth = 30 * time.Second
)

// tokenKey has the level, read or write, at which the token reaches the repository's Actions.
type tokenKey struct {
	app, repository int64
	level           string
}

// token is an installation's.
type token struct {
	value               string
	mintedAt, expiresAt time.Time
	worked              atomic.Bool
}

func (t *token) young(now time.Time) bool { return t != nil && now.Sub(t.mintedAt) < tokenYouth }

// excuses tells whether a refusal may be for the token's youth. Once it has worked, a 403 or a 404 is believed, or every
// deleted run would hold up a look.
func (t *token) excuses(failure *history.Error, now time.Time) bool {
	return t.young(now) && denied(failure) && (failure.Status == http.StatusUnauthorized || !t.worked.Load())
}

func denied(failure *history.Error) bool {
	return !failure.RateLimited && slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, failure.Status)
}

// AppJWT signs the short-lived token with which an App speaks for itself.
func AppJWT(appID int64, key *rsa.PrivateKey, now time.Time) (string, error) {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: key}, (&jose.SignerOptions{}).WithType("JWT"))
	if err != nil {
		return "", err
	}
	// GitHub refuses one from the future, and one that lasts over ten minutes.
	return jwt.Signed(signer).Claims(jwt.Claims{
		Issuer:   strconv.FormatInt(appID, 10),
		IssuedAt: jwt.NewNumericDate(now.Add(-time.Minute)),
		Expiry:   jwt.NewNumericDate(now.Add(8 * time.Minute)),
	}).Serialize()
}

// get reads a path under the repository, with the narrowest token there is.
func (c *Client) get(ctx context.Context, repo history.Repository, path string, reply any) (more bool, err error) {
	credentials, err := c.credentials(ctx)
	as, key := credentials.plain(), tokenKey{credentials.AppID, repo.ID, "read"}
	if err == nil && credentials.Token == "" && credentials.AppKey != nil {
		if repo.Starting {
			key.level = "write"
		}
		as, err = c.asInstallation(ctx, credentials, repo, key)
	}
	switch {
	case repo.Starting && statusOf(err) == http.StatusUnprocessableEntity: // The installation has not accepted Actions: write.
		repo.Starting = false
		return c.get(ctx, repo, path, reply)
	case err != nil:
		return false, withoutToken("no token for this repository", err)
	}
	more, err = c.send(ctx, as, http.MethodGet, "repos/"+repo.Name+path, nil, reply)
	if statusOf(err) == http.StatusUnauthorized {
		c.drop(key, as.minted)
	}
	return more, err
}

// drop forgets a token that was refused, unless it is young: the next would be younger still.
func (c *Client) drop(key tokenKey, t *token) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tokens[key] == t && !t.young(c.now()) {
		delete(c.tokens, key)
	}
}

// withoutToken makes a copy, since the reads that waited for one token share its error.
func withoutToken(what string, err error) error {
	failure := &history.Error{Message: err.Error()}
	errors.As(err, &failure)
	unsent := *failure
	unsent.Message, unsent.Unsent = what+": "+failure.Message, true
	return &unsent
}

func statusOf(err error) int {
	failure := &history.Error{}
	errors.As(err, &failure)
	return failure.Status
}

func (c *Client) asInstallation(ctx context.Context, credentials Credentials, repo history.Repository, key tokenKey) (caller, error) {
	minted := c.minting.DoChan(fmt.Sprint(key), func() (any, error) {
		c.mu.Lock()
		cached := c.tokens[key]
		c.mu.Unlock()
		if c.fresh(cached) {
			return cached, nil
		}
		// Other reads may be waiting for this token, so it outlives the one that asked.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), mintTimeout)
		defer cancel()
		t, err := c.mint(ctx, credentials, repo, key.level)
		if err == nil {
			c.keep(key, t)
		}
		return t, err
	})
	as := caller{account: account{credentials.AppID, repo.OwnerID}}
	select {
	case result := <-minted:
		if result.Err != nil {
			return as, result.Err
		}
		return as.with(result.Val.(*token)), nil
	case <-ctx.Done():
		return as, ctx.Err()
	}
}

func (c *Client) fresh(t *token) bool {
	return t != nil && c.now().Add(tokenMargin).Before(t.expiresAt)
}

func (c *Client) keep(key tokenKey, t *token) {
	const sweepEvery = 256
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tokens[key] = t; len(c.tokens)%sweepEvery == 0 {
		maps.DeleteFunc(c.tokens, func(_ tokenKey, t *token) bool { return !c.fresh(t) })
	}
}

// mint makes a token that can read, or write, one repository's Actions and nothing else.
func (c *Client) mint(ctx context.Context, credentials Credentials, repo history.Repository, level string) (*token, error) {
	bearer, err := AppJWT(credentials.AppID, credentials.AppKey, c.now())
	if err != nil {
		return nil, err
	}
	owner := account{credentials.AppID, repo.OwnerID}
	app := caller{bearer: bearer, account: owner}
	c.mu.Lock()
	installation, cached := c.installations[owner]
	c.mu.Unlock()
	if !cached {
		if installation, err = c.installationOf(ctx, app, repo.Name); statusOf(err) == http.StatusNotFound {
			return nil, &history.Error{Status: http.StatusNotFound, Message: "the App is not installed on " + repo.Name}
		} else if err != nil {
			return nil, err
		}
	}
	minted, err := c.createToken(ctx, app, installation, repo, gogithub.InstallationPermissions{Actions: &level})
	reinstalled := statusOf(err) == http.StatusNotFound
	c.mu.Lock()
	if c.installations[owner] = installation; reinstalled {
		delete(c.installations, owner)
	}
	c.mu.Unlock()
	if reinstalled && cached {
		return c.mint(ctx, credentials, repo, level)
	}
	return minted, err
}

func (c *Client) installationOf(ctx context.Context, app caller, repository string) (int64, error) {
	owner, name, _ := strings.Cut(repository, "/")
	found, _, err := do(ctx, c, app, func(ctx context.Context) (*gogithub.Installation, *gogithub.Response, error) {
		return c.api.Apps.FindRepositoryInstallation(ctx, owner, name)
	})
	return found.GetID(), err
}

// createToken narrows the token to the repository, by its id if that is known. The zero repository stands for all.
func (c *Client) createToken(
	ctx context.Context, app caller, installation int64, repo history.Repository, permissions gogithub.InstallationPermissions,
) (*token, error) {
	reach := &gogithub.InstallationTokenOptions{Permissions: &permissions}
	if _, name, _ := strings.Cut(repo.Name, "/"); repo.ID != 0 {
		reach.RepositoryIDs = []int64{repo.ID}
	} else if repo.Name != "" {
		reach.Repositories = []string{name}
	}
	minted, _, err := do(ctx, c, app, func(ctx context.Context) (*gogithub.InstallationToken, *gogithub.Response, error) {
		return c.api.Apps.CreateInstallationToken(ctx, installation, reach)
	})
	if err == nil && minted.GetToken() == "" {
		err = lacking("token")
	}
	return &token{value: minted.GetToken(), mintedAt: c.now(), expiresAt: minted.GetExpiresAt().Time}, err
}
