// Package github reads run history from the Actions API and from webhook deliveries, on go-github.
//
// It keeps four things in memory:
//
//	an owner's installation id   until GitHub no longer knows it
//	a repository's token         until five minutes before it expires, or until GitHub refuses it
//	the App's bot                for ten minutes
//	an installation's rest       until the time that GitHub named, or for a minute after a rate limit that named none
package github

import (
	"context"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	gogithub "github.com/google/go-github/v66/github"
	"golang.org/x/sync/singleflight"

	"duegate/internal/gate/history"
)

const (
	// largestResponse is many times a full page of runs.
	largestResponse = 16 << 20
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
}

// Client is a [history.Reader]. It is safe for concurrent use.
type Client struct {
	base        *url.URL
	http        *http.Client
	credentials func(context.Context) (Credentials, error)
	now         func() time.Time

	minting       singleflight.Group
	mu            sync.Mutex
	installations map[account]int64
	tokens        map[tokenKey]token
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
	return &Client{
		base: base, http: newHTTPClient(), credentials: credentials, now: now,
		installations: map[account]int64{}, tokens: map[tokenKey]token{}, rests: map[account]time.Time{},
	}, nil
}

// call is one request.
type call struct {
	method, path string
	body         any
	bearer       string
	account      account
}

// send makes one attempt at a call, and decodes what it can of the reply: a field of the wrong type is left empty.
func (c *Client) send(ctx context.Context, call call, reply any) (more bool, err error) {
	if err := c.resting(call.account); err != nil {
		return false, err
	}
	// A go-github client remembers one quota and refuses by it, so none is shared between installations.
	api := gogithub.NewClient(c.http)
	api.BaseURL, api.UserAgent = c.base, "duegate"
	request, err := api.NewRequest(call.method, call.path, call.body)
	if err != nil {
		return false, &history.Error{Message: err.Error(), Unsent: true}
	}
	if call.bearer != "" {
		request.Header.Set("Authorization", "Bearer "+call.bearer)
	}
	response, err := api.BareDo(ctx, request)
	if response != nil && response.Response != nil {
		if err != nil && response.StatusCode != http.StatusOK {
			failure := statusError(response.Response, err)
			c.noteRest(call.account, response.Header, failure.RateLimited)
			return false, failure
		}
		c.noteRest(call.account, response.Header, false)
	}
	if err != nil {
		return false, c.connectionError(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, largestResponse))
	if err != nil {
		return false, c.connectionError(err)
	}
	if err := decodeLeniently(body, reply); err != nil {
		return false, &history.Error{Status: response.StatusCode, Message: "the reply is not JSON"}
	}
	return response.NextPage != 0, nil
}

func decodeLeniently(body []byte, value any) error {
	var wrongType *json.UnmarshalTypeError
	if err := json.Unmarshal(body, value); !errors.As(err, &wrongType) {
		return err
	}
	return nil
}

func statusError(response *http.Response, err error) *history.Error {
	const longestMessage = 160
	status := response.StatusCode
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
		status == http.StatusForbidden && (strings.Contains(strings.ToLower(message), "rate limit") || response.Header.Get("Retry-After") != "")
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
