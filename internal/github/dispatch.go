package github

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"duegate/internal/history"
)

// appLife is how long the App's name and permissions are remembered.
const appLife = 10 * time.Minute

// Dispatcher is a [history.Dispatcher]. It is safe for concurrent use.
type Dispatcher struct {
	client *Client
	known  atomic.Pointer[knownApp]
	// noRunDetails is true once an Enterprise Server has shown that it cannot name the run.
	noRunDetails atomic.Bool
}

type knownApp struct {
	history.App
	id     int64
	readAt time.Time
}

// Dispatcher shares the client's installations and rests.
func (c *Client) Dispatcher() *Dispatcher { return &Dispatcher{client: c} }

// HasApp implements history.Dispatcher. Credentials that cannot be read now must not end every cron, so they count as an App's.
func (d *Dispatcher) HasApp(ctx context.Context) bool {
	credentials, err := d.client.credentials(ctx)
	return err != nil || credentials.Token == "" && credentials.AppKey != nil
}

// App implements history.Dispatcher. While GitHub fails, it gives what it last knew.
func (d *Dispatcher) App(ctx context.Context) (history.App, error) {
	credentials, err := d.client.credentials(ctx)
	if err != nil {
		return history.App{}, err
	}
	known := d.known.Load()
	remembered := known != nil && known.id == credentials.AppID
	if remembered && d.client.now().Sub(known.readAt) < appLife {
		return known.App, nil
	}
	switch app, err := d.client.App(ctx); {
	case err == nil:
		known = &knownApp{history.App{Bot: app.Slug + "[bot]", MayStart: app.Permissions["actions"] == "write"}, credentials.AppID, d.client.now()}
		d.known.Store(known)
	case !remembered:
		return history.App{}, err
	}
	return known.App, nil
}

// Dispatch implements history.Dispatcher. Only the reads of a start share its token.
func (d *Dispatcher) Dispatch(ctx context.Context, repo history.Repository, file, branch string) (run int64, err error) {
	c := d.client
	credentials, err := c.credentials(ctx)
	if err == nil && credentials.AppKey == nil {
		err = errors.New("there is no App's key")
	}
	as, key := caller{}, tokenKey{credentials.AppID, repo.ID, "write"}
	if err == nil {
		as, err = c.asInstallation(ctx, credentials, repo, key)
	}
	if err == nil {
		run, err = d.post(ctx, as, "repos/"+repo.Name+"/actions/workflows/"+url.PathEscape(file)+"/dispatches", branch)
	} else {
		err = withoutToken("no token with Actions: write", err)
	}
	switch failure, failed := errors.AsType[*history.Error](err); {
	case failed && failure.RateLimited:
		c.mu.Lock()
		defer c.mu.Unlock()
		failure.RetryAt = c.rests[as.account]
	case failed && denied(failure):
		// A refusal puts starts off for a day, so it is doubted even of a token that has read.
		failure.YoungToken = as.minted.young(c.now())
		c.drop(key, as.minted)
	}
	return run, err
}

func (d *Dispatcher) post(ctx context.Context, as caller, path, branch string) (int64, error) {
	const details = "return_run_details"
	body := map[string]any{"ref": branch}
	if !d.noRunDetails.Load() {
		body[details] = true
	}
	var reply struct {
		Run int64 `json:"workflow_run_id"`
	}
	_, err := d.client.send(ctx, as, http.MethodPost, path, body, &reply)
	switch class := statusOf(err) / 100; {
	case class == 2: // A 204 has no body, which a read would take for a fault.
		return 0, nil
	case class == 4 && body[details] != nil && strings.Contains(err.Error(), details):
		// The request was turned away before it could start anything.
		d.noRunDetails.Store(true)
		return d.post(ctx, as, path, branch)
	}
	return reply.Run, err
}
