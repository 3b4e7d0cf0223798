package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	gogithub "github.com/google/go-github/v66/github"
	"golang.org/x/oauth2"
	"golang.org/x/sync/errgroup"
)

// OAuthApp is the App as people sign in through it.
type OAuthApp struct{ ClientID, ClientSecret string }

// Person is a user of GitHub.
type Person struct {
	ID    int64  `json:"id"`
	Login string `json:"login"`
}

// Readable is a repository that both a person and the App can reach.
type Readable struct {
	ID          int64  `json:"id"`
	Name        string `json:"full_name"`
	Permissions struct {
		Push bool `json:"push"`
	} `json:"permissions"`
}

// ErrNobody means that a token is not this App's, or has ended.
var ErrNobody = errors.New("GitHub does not know the token as one of this App's")

// SignInEndpoint is on the web site, and not on the API's host.
func SignInEndpoint(site string) oauth2.Endpoint {
	return oauth2.Endpoint{
		AuthURL: site + "/login/oauth/authorize", TokenURL: site + "/login/oauth/access_token", DeviceAuthURL: site + "/login/device/code",
		AuthStyle: oauth2.AuthStyleInParams,
	}
}

// SignInClient is for [oauth2.HTTPClient]. It follows no redirect, which would take the client secret along.
var SignInClient = &http.Client{
	Timeout:       15 * time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// SignInError keeps of a failed exchange only GitHub's code for it, since the library's error may quote the whole reply.
func SignInError(err error) error {
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return errors.New("GitHub answered " + cmp.Or(refused.ErrorCode, refused.Response.Status))
	}
	return err
}

// PersonOf names the owner of a token. It does not use GET /user, which would also take a token that they gave to another App.
func (c *Client) PersonOf(ctx context.Context, app OAuthApp, token string) (Person, error) {
	var checked struct{ User Person }
	err := c.aboutToken(ctx, app, http.MethodPost, token, &checked)
	if status := statusOf(err); status == http.StatusNotFound || status == http.StatusUnprocessableEntity {
		return Person{}, ErrNobody
	}
	if err == nil && checked.User.ID == 0 {
		err = lacking("user")
	}
	return checked.User, err
}

// Revoke ends a person's token. One that has ended already is no error.
func (c *Client) Revoke(ctx context.Context, app OAuthApp, token string) error {
	if err := c.aboutToken(ctx, app, http.MethodDelete, token, nil); statusOf(err) != http.StatusNotFound {
		return err
	}
	return nil
}

func (c *Client) aboutToken(ctx context.Context, app OAuthApp, method, token string, reply any) error {
	built, err := c.api.NewRequest(method, "applications/"+app.ClientID+"/token", map[string]string{"access_token": token})
	if err != nil {
		return err
	}
	built.SetBasicAuth(app.ClientID, app.ClientSecret)
	_, _, err = do(ctx, c, caller{}, func(ctx context.Context) (any, *gogithub.Response, error) {
		response, err := c.api.Do(ctx, built, reply)
		return nil, response, err
	})
	return err
}

// ReadableBy lists a person's repositories in the App's installations for some owners. Anybody can install a public App.
func (c *Client) ReadableBy(ctx context.Context, person Person, token string, owners []int64) ([]Readable, error) {
	// The quota is the person's own, so its end must rest nobody else.
	as := caller{bearer: token, account: account{app: -1, owner: person.ID}}
	type installation struct {
		ID      int64
		Account Person
	}
	installations, err := allPages(ctx, c, as, "user/installations", func(page struct{ Installations []installation }) []installation { return page.Installations })
	var all []Readable
	for _, one := range installations {
		if err == nil && slices.Contains(owners, one.Account.ID) {
			var some []Readable
			some, err = allPages(ctx, c, as, fmt.Sprintf("user/installations/%d/repositories", one.ID),
				func(page struct{ Repositories []Readable }) []Readable { return page.Repositories })
			all = append(all, some...)
		}
	}
	if statusOf(err) == http.StatusUnauthorized {
		return nil, ErrNobody
	}
	return all, err
}

// allPages reads the pages after the first several at a time, since 10,000 repositories are a hundred of them.
func allPages[Page, Item any](ctx context.Context, c *Client, as caller, path string, itemsOf func(Page) []Item) (all []Item, err error) {
	const atOnce = 8
	var mu sync.Mutex
	for first, count, more := 1, 1, true; more; first, count = first+count, atOnce {
		group, ctx := errgroup.WithContext(ctx)
		for number := first; number < first+count; number++ {
			group.Go(func() error {
				var page Page
				followed, err := c.send(ctx, as, http.MethodGet, fmt.Sprintf("%s?per_page=100&page=%d", path, number), nil, &page)
				mu.Lock()
				defer mu.Unlock()
				all, more = append(all, itemsOf(page)...), more && followed
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// The faults that [CheckSignIn] can name.
var (
	ErrClientCredentials = errors.New("GitHub does not accept this Client ID and client secret")
	ErrCallback          = errors.New("the App does not have the console's callback URL")
)

// CheckSignIn trades a code that was never issued. GitHub's refusal shows whether it got as far as the code.
func CheckSignIn(ctx context.Context, site string, app OAuthApp, callback string) error {
	flow := oauth2.Config{ClientID: app.ClientID, ClientSecret: app.ClientSecret, Endpoint: SignInEndpoint(site), RedirectURL: callback}
	_, err := flow.Exchange(context.WithValue(ctx, oauth2.HTTPClient, SignInClient), "duegate-check")
	switch refused, answered := errors.AsType[*oauth2.RetrieveError](err); {
	case !answered:
		return err
	case refused.ErrorCode == "bad_verification_code":
		return nil
	case refused.ErrorCode == "redirect_uri_mismatch":
		return ErrCallback
	case refused.ErrorCode == "incorrect_client_credentials", refused.Response.StatusCode == http.StatusNotFound:
		return ErrClientCredentials
	}
	return SignInError(err)
}
