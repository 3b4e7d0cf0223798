// Package notify takes notices to Slack, a signed webhook and GitHub's issues.
//
// A destination's URL is a secret, so nothing that the network or the receiver says is passed on in an error. Names and
// hints come from workflows, so each destination sets them as code, where nothing is a mention, a link or an image.
package notify

import (
	"context"
	"fmt"
	"time"

	"duegate/internal/config"
	"duegate/internal/github"
	"duegate/internal/notices/notice"
)

// IssueClient returns a client of its own for issues, so that a rate limit on writing them holds back no look.
func IssueClient(apiURL string, secrets func(context.Context) (config.Secrets, error), now func() time.Time) (*github.Client, error) {
	client, err := github.New(apiURL, func(ctx context.Context) (github.Credentials, error) {
		s, err := secrets(ctx)
		return github.Credentials{Token: s.GitHubToken, AppID: s.AppID, AppKey: s.AppKey}, err
	}, now)
	if err != nil {
		return nil, fmt.Errorf("DUEGATE_GITHUB_API_URL: %w", err)
	}
	return client, nil
}

// Destinations returns the sweep's source of destinations. It reads the secrets each time, so that a change needs no restart.
func Destinations(
	client *github.Client, secrets func(context.Context) (config.Secrets, error), now func() time.Time, sleep func(context.Context, time.Duration) error,
) func(context.Context) ([]notice.Destination, error) {
	web := site(client.SiteURL())
	return func(ctx context.Context) (destinations []notice.Destination, err error) {
		s, err := secrets(ctx)
		if err != nil {
			return nil, err
		}
		configured, err := s.Destinations()
		for _, c := range configured {
			d := notice.Destination{ID: notice.Digest(c.Kind, c.URL), Name: c.Name, Filters: c.Filters}
			switch c.Kind {
			case config.Slack:
				d.Style, d.Sender = notice.Summary, slack{endpoint{c.URL, now}, web}
			case config.Webhook:
				d.Style, d.Sender = notice.Batches, webhook{endpoint{c.URL, now}, web, c.SigningKeys}
			case config.Issue:
				d.Style, d.Sender = notice.PerWorkflow, issues{client, web, sleep}
			}
			destinations = append(destinations, d)
		}
		return destinations, err
	}
}
