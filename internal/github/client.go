// Package github reads run history from the Actions API and from webhook deliveries, on go-github.
//
// It keeps four things in memory:
//
//	an owner's installation id   until GitHub no longer knows it
//	a repository's two tokens    until five minutes before each expires, or until GitHub refuses it
//	the App's bot                for ten minutes
//	an installation's rest       until the time that GitHub named, or for a minute after a rate limit that named none
package github

import (
	"bytes"
	"context"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	gogithub "github.com/google/go-github/v66/github"
	"golang.org/x/sync/singleflight"

	"duegate/internal/history"
)

const (
	// longestRest is twice GitHub's quota window; a later time to come back is a fault.
	longestRest = 2 * time.Hour
	// unnamedRest is what GitHub's docs ask for when a rate limit names no time.
	unnamedRest = time.Minute
)

// Credentials are a plain token, or an App's id and key. With neither, only public repositories can be read.
type Credentials struct {
	Token  string
	AppID  int64
	AppKey *rsa.PrivateKey
	// minted is the Token, if this package made it.
	minted *token
}

func (c Credentials) plain() caller { return caller{bearer: c.Token, minted: c.minted} }

// Client is a [history.Reader]. It is safe for concurrent use.
type Client struct {
	// Count hears the status of each reply, or zero where none came. It may be replaced before the first request.
	Count func(status int)

	api         *gogithub.Client
	transport   transport
	credentials func(context.Context) (Credentials, error)
	now         func() time.Time

	minting       singleflight.Group
	mu            sync.Mutex
	installations map[account]int64
	tokens        map[tokenKey]*token
	rests         map[account]time.Time
}

// account is whose quota a request spends: an App's installation for one owner, or, as its zero value, the plain token's.
type account struct{ app, owner int64 }

// New returns a client for the API at apiURL. It asks for the credentials on every read, so that they can be rotated.
func New(apiURL string, credentials func(context.Context) (Credentials, error), now func() time.Time) (*Client, error) {
	base, err := url.Parse(strings.TrimSuffix(apiURL, "/") + "/")
	if err != nil {
		return nil, err
	}
	transport := newTransport()
	api := gogithub.NewClient(&http.Client{Transport: transport, CheckRedirect: checkRedirect})
	api.BaseURL, api.UserAgent = base, "duegate"
	return &Client{
		Count: func(int) {}, api: api, transport: transport, credentials: credentials, now: now,
		installations: map[account]int64{}, tokens: map[tokenKey]*token{}, rests: map[account]time.Time{},
	}, nil
}

// caller is in whose name a request is made. Its zero value has no token.
type caller struct {
	bearer  string
	account account
	// minted is the bearer, if that is an installation's token.
	minted *token
}

func (as caller) with(t *token) caller { return caller{t.value, as.account, t} }

// request is one call of go-github.
type request[T any] func(context.Context) (T, *gogithub.Response, error)

// do makes one attempt at a request, and tells whether another page follows. Any error is a [history.Error].
func do[T any](ctx context.Context, c *Client, as caller, send request[T]) (reply T, more bool, err error) {
	if err := c.resting(as.account); err != nil {
		return reply, false, err
	}
	e := &exchange{bearer: as.bearer}
	reply, response, err := send(context.WithValue(ctx, exchangeKey{}, e))
	if response == nil {
		c.Count(0)
		return reply, false, c.transport.connectionError(err)
	}
	if c.Count(response.StatusCode); gogithub.CheckResponse(response.Response) != nil {
		failure := statusError(response.StatusCode, e.header, err)
		failure.YoungToken = as.minted.excuses(failure, c.now())
		c.noteRest(as.account, e.header, failure.RateLimited)
		return reply, false, failure
	}
	if as.minted != nil {
		as.minted.worked.Store(true)
	}
	if c.noteRest(as.account, e.header, false); err != nil {
		return reply, false, &history.Error{Status: response.StatusCode, Message: "the reply is not JSON"}
	}
	return reply, response.NextPage != 0, nil
}

// send is for what go-github has no call for, or decodes too strictly. A field of the wrong type is left empty.
func (c *Client) send(ctx context.Context, as caller, method, path string, body, reply any) (more bool, err error) {
	built, err := c.api.NewRequest(method, path, body)
	if err != nil {
		return false, &history.Error{Message: err.Error(), Unsent: true}
	}
	_, more, err = do(ctx, c, as, func(ctx context.Context) (any, *gogithub.Response, error) {
		var raw bytes.Buffer
		response, err := c.api.Do(ctx, built, &raw)
		if err == nil {
			err = decodeLeniently(raw.Bytes(), reply)
		}
		return nil, response, err
	})
	return more, err
}

func decodeLeniently(body []byte, value any) error {
	var wrongType *json.UnmarshalTypeError
	if err := json.Unmarshal(body, value); !errors.As(err, &wrongType) {
		return err
	}
	return nil
}

func statusError(status int, header http.Header, err error) *history.Error {
	const longestMessage = 160
	var plain *gogithub.ErrorResponse
	var quota *gogithub.RateLimitError
	var abuse *gogithub.AbuseRateLimitError
	message := http.StatusText(status)
	switch {
	case errors.As(err, &quota), errors.As(err, &abuse):
		message = "the rate limit is reached"
	case errors.As(err, &plain) && plain.Message != "":
		message = strings.Join(strings.Fields(plain.Message), " ")
	}
	// A 403 is also how GitHub refuses a missing permission. Only its words, or a time to come back, tell the two apart.
	limited := status == http.StatusTooManyRequests ||
		status == http.StatusForbidden && (strings.Contains(strings.ToLower(message), "rate limit") || header.Get("Retry-After") != "")
	if runes := []rune(message); len(runes) > longestMessage {
		message = string(runes[:longestMessage]) + "..."
	}
	return &history.Error{Status: status, Message: message, Transient: status >= http.StatusInternalServerError, RateLimited: limited}
}

func (c *Client) resting(a account) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if until := c.rests[a]; c.now().Before(until) {
		return &history.Error{Unsent: true, RateLimited: true, Message: "GitHub asked for no more requests until " + until.UTC().Format(time.RFC3339)}
	}
	return nil
}

// noteRest obeys a time to come back. Going on would prolong the limit for every repository of the installation.
func (c *Client) noteRest(a account, header http.Header, rateLimited bool) {
	now := c.now()
	var until time.Time
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		until = now.Add(time.Duration(seconds) * time.Second)
	} else if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		until = date
	} else if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && header.Get("X-Ratelimit-Remaining") == "0" {
		until = time.Unix(reset, 0)
	} else if rateLimited {
		until = now.Add(unnamedRest)
	}
	if until.Sub(now) > longestRest {
		until = now.Add(longestRest)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if until.After(c.rests[a]) {
		c.rests[a] = until
	}
}
