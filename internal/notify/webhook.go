package notify

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"duegate/core"
	"duegate/internal/notices/notice"
)

// webhook is a receiver of Standard Webhooks.
type webhook struct {
	endpoint
	site site
	keys [][]byte
}

type event struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	Data      struct {
		Notices []any `json:"notices"`
		Test    bool  `json:"test,omitempty"`
	} `json:"data"`
}

type eventNotice struct {
	Kind       notice.Kind `json:"kind"`
	Repository string      `json:"repository"`
	Workflow   string      `json:"workflow"`
	Job        string      `json:"job"`
	Step       string      `json:"step,omitempty"`
	Branch     string      `json:"branch"`
	Scope      string      `json:"scope"`
	Health     core.Health `json:"health"`
	Was        core.Health `json:"was,omitempty"`
	Hint       string      `json:"hint"`
	URL        string      `json:"url"`
	DetailsURL string      `json:"details_url,omitzero"`
}

type eventBudget struct {
	Kind notice.Kind `json:"kind"`
	Pool string      `json:"pool"`
	notice.Passing
	Hint       string `json:"hint"`
	DetailsURL string `json:"details_url,omitzero"`
}

type eventControl struct {
	Kind notice.Kind `json:"kind"`
	*notice.Steering
	Hint       string `json:"hint"`
	DetailsURL string `json:"details_url,omitzero"`
}

func (w webhook) Send(ctx context.Context, message notice.Message) (int, error) {
	e := event{Type: "duegate.notices", Timestamp: message.At.UTC().Format(time.RFC3339)}
	e.Data.Test = message.Sample
	for _, n := range message.Notices {
		if n.Kind == notice.Control {
			e.Data.Notices = append(e.Data.Notices, eventControl{n.Kind, n.Control, n.Hint, n.DetailsURL})
			continue
		}
		if n.Kind == notice.Budget {
			e.Data.Notices = append(e.Data.Notices, eventBudget{n.Kind, n.Pool, n.Passing, n.Hint, n.DetailsURL})
			continue
		}
		e.Data.Notices = append(e.Data.Notices, eventNotice{
			Kind: n.Kind, Repository: n.Repository, Workflow: n.Workflow, Job: n.Job, Step: n.Step, Branch: n.Branch, Scope: n.Scope,
			Health: n.Health, Was: n.Was, Hint: cmp.Or(n.Hint, "There is nothing to do."), URL: w.site.runs(n.Clock), DetailsURL: n.DetailsURL,
		})
	}
	body, err := json.Marshal(e)
	if err != nil {
		return 0, err
	}
	if len(body) > notice.LargestBatch && len(message.Notices) > 1 {
		return 0, &notice.Refusal{Reason: "the body would be too large", TooLarge: true}
	}
	// The header has the time of this attempt, since a receiver refuses an old one.
	now := w.now()
	signatures := make([]string, len(w.keys))
	for i, key := range w.keys {
		signer, err := standardwebhooks.NewWebhookRaw(key)
		if err == nil {
			signatures[i], err = signer.Sign(message.ID, now, body)
		}
		if err != nil {
			return 0, err
		}
	}
	return 0, w.post(ctx, body, map[string]string{
		standardwebhooks.HeaderWebhookID:        message.ID,
		standardwebhooks.HeaderWebhookTimestamp: strconv.FormatInt(now.Unix(), 10),
		standardwebhooks.HeaderWebhookSignature: strings.Join(signatures, " "),
	})
}
