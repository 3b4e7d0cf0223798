package fleet

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"duegate/internal/cli"
	"duegate/internal/config"
	"duegate/internal/console"
	"duegate/internal/fleet"
	"duegate/internal/links"
)

const envRemote, envUserToken = "DUEGATE_REMOTE", "DUEGATE_USER_TOKEN"

// remote is the fleet as the service's console offers it to one person.
type remote struct{ url, token string }

// remoteClient follows no redirect, which could take the token elsewhere.
var remoteClient = &http.Client{Timeout: time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// remoteOf is nil unless DUEGATE_REMOTE is set.
func remoteOf(p *cli.Process) (*remote, error) {
	given := strings.TrimSpace(p.Getenv(envRemote))
	if given == "" {
		return nil, nil //nolint:nilnil // The store is used instead.
	}
	url, err := config.ParsePublicURL(given)
	if err != nil {
		return nil, cli.FlagError(envRemote, err)
	}
	if token := strings.TrimSpace(p.Getenv(envUserToken)); token != "" {
		return &remote{url, token}, nil
	}
	logins, err := readLogins(p)
	if err == nil && logins[url] == "" {
		err = fmt.Errorf("you are not signed in: run `duegate login %s`, or set %s", url, envUserToken)
	}
	return &remote{url, logins[url]}, err
}

func (r *remote) Snapshot(ctx context.Context, selector fleet.Selector) (snapshot fleet.Snapshot, err error) {
	err = r.call(ctx, http.MethodPost, "snapshot", selector, &snapshot)
	fleet.SortClocks(snapshot.Clocks)
	return snapshot, err
}

func (r *remote) Apply(ctx context.Context, control fleet.Control) (fleet.Outcome, error) {
	var applied console.Applied
	err := r.call(ctx, http.MethodPost, "controls", control, &applied)
	if errors.Is(err, errNoReply) {
		err = fmt.Errorf("%w; `duegate log` tells whether the control was made", err)
	}
	return applied.Outcome, err
}

func (r *remote) app(ctx context.Context) (app console.App, err error) {
	err = r.call(ctx, http.MethodGet, "app", nil, &app)
	return app, err
}

var errNoReply = errors.New("the service did not answer")

// call decodes the reply even of a refusal, which may say what was done before it.
func (r *remote) call(ctx context.Context, method, route string, body, reply any) error {
	var sent bytes.Buffer
	if body != nil {
		_ = json.NewEncoder(&sent).Encode(body) // Selectors and controls always encode.
	}
	request, err := http.NewRequestWithContext(ctx, method, links.Console(r.url).To("v1/"+route), &sent)
	if err != nil {
		return err
	}
	if request.Header.Set("Content-Type", "application/json"); r.token != "" {
		request.Header.Set("Authorization", "Bearer "+r.token)
	}
	response, err := remoteClient.Do(request)
	if err != nil {
		return fmt.Errorf("%w: %w", errNoReply, err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		if err := json.NewDecoder(response.Body).Decode(reply); err != nil {
			return fmt.Errorf("%s does not answer as duegate does: %w", r.url, err)
		}
		return nil
	}
	var refused console.Applied
	_ = json.NewDecoder(response.Body).Decode(&refused) // A gateway's own error is told by its status.
	if applied, isControl := reply.(*console.Applied); isControl {
		*applied = refused
	}
	switch status := response.StatusCode; {
	case status == http.StatusNotFound && (refused.Error == nil || route != "controls" || !strings.Contains(refused.Error.Message, "repository")):
		return fmt.Errorf("%s has no console: check the address, or ask an operator to turn it on", r.url)
	case refused.Error == nil:
		return fmt.Errorf("%w: %s gave %s", errNoReply, r.url, cmp.Or(response.Status, "no status"))
	case status == http.StatusUnauthorized:
		return fmt.Errorf("%w: run `duegate login %s`, and check %s if you set it", refused.Error, r.url, envUserToken)
	}
	return refused.Error
}
