package notify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"duegate/core"
	"duegate/internal/notices/notice"
)

const unruly = "<!channel> @octocat #1 ![x](https://x.example/i.png) `` *b* & ```\u202e\n# title `"

var stopped = notice.Notice{Kind: notice.Unhealthy, Clock: notice.Clock{
	Subject: notice.Subject{RepositoryID: 1, Workflow: "night audit.yml"}, Repository: "acme/shop", ClockID: core.ClockID{Job: "audit", Branch: "main"},
	Health: core.HealthSilent, Hint: "Check its cron.",
}}

// capture returns what a sender posts.
func capture(t *testing.T, sender func(endpoint) notice.Sender, notices ...notice.Notice) (header http.Header, body []byte) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header = r.Header
		body, _ = io.ReadAll(r.Body)
		w.WriteHeader(http.StatusNoContent)
	}))
	defer server.Close()
	message := notice.Message{ID: "msg_1", At: time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC), Notices: notices}
	if _, err := sender(endpoint{server.URL, time.Now}).Send(t.Context(), message); err != nil {
		t.Fatal(err)
	}
	return header, body
}

func slackText(t *testing.T, notices ...notice.Notice) string {
	t.Helper()
	_, body := capture(t, func(e endpoint) notice.Sender { return slack{e, "https://github.com"} }, notices...)
	var message struct{ Text, Parse string }
	if err := json.Unmarshal(body, &message); err != nil || message.Parse != "none" {
		t.Fatalf("%v: %s", err, body)
	}
	return message.Text
}

func TestAWebhookIsSignedWithEachKey(t *testing.T) {
	keys := [][]byte{[]byte("old"), []byte("new")}
	header, body := capture(t, func(e endpoint) notice.Sender { return webhook{e, "https://ghe.example", keys} }, stopped)
	for _, key := range keys {
		verifier, _ := standardwebhooks.NewWebhookRaw(key)
		if err := verifier.Verify(body, header); err != nil || header.Get("Webhook-Id") != "msg_1" {
			t.Errorf("%s: %v, with %v", key, err, header)
		}
	}
	want := `{"type":"duegate.notices","timestamp":"2026-03-01T00:00:00Z","data":{"notices":[{"kind":"unhealthy","repository":"acme/shop",` +
		`"workflow":"night audit.yml","job":"audit","branch":"main","scope":"","health":"silent","hint":"Check its cron.",` +
		`"url":"https://ghe.example/acme/shop/actions/workflows/night%20audit.yml"}]}}`
	if diff := cmp.Diff(want, string(body)); diff != "" {
		t.Error(diff)
	}
}

func TestSlackIsCutToFitAndCountsTheRest(t *testing.T) {
	well := stopped
	well.Kind, well.Health, well.Was = notice.Recovered, core.HealthOK, core.HealthSilent
	text := slackText(t, append(slices.Repeat([]notice.Notice{stopped}, 100), well)...)
	shown := strings.Count(text, "`acme/shop` `night audit.yml`, job `audit` on `main` is silent. <https://github.com/acme/shop/actions/workflows/night%20audit.yml|Runs>")
	rest := fmt.Sprintf("and %d more (%d silent, 1 recovered)", 101-shown, 100-shown)
	if len(text) > 4000 || shown < 10 || !strings.HasPrefix(text, "*duegate:* 100 silent, 1 recovered\n") || !strings.Contains(text, rest) {
		t.Errorf("%d bytes:\n%s", len(text), text)
	}
}

func unrulyNotice() notice.Notice {
	n := stopped
	n.Workflow, n.Job, n.Scope, n.Branch, n.Hint = unruly, unruly, unruly, unruly, unruly
	return n
}

func TestNamesStayTextInSlack(t *testing.T) {
	text := slackText(t, unrulyNotice())
	outsideCode := regexp.MustCompile("```\n[^\n]*\n```|`[^`\n]+`").ReplaceAllString(text, "")
	if !regexp.MustCompile(`^\*duegate:\* 1 silent\s+, job , scope  on  is silent\. <https://github.com/[^\s<>|]+\|Runs>\s*$`).MatchString(outsideCode) ||
		strings.Count(text, "<") != 1 || strings.Count(text, "```") != 2 || strings.Contains(text, "\u202e") {
		t.Errorf("got:\n%s", text)
	}
}

func TestNamesStayTextInAnIssue(t *testing.T) {
	notices := []notice.Notice{unrulyNotice()}
	message := notice.Message{Notices: notices, Remaining: notices}
	body := issues{site: "https://github.com"}.body(message)
	// The name has three backticks in a row, so its fence has four.
	outsideCode := regexp.MustCompile("```` [^\n]*? ````|\\(<https://github.com/[^\\s<>]+>\\)").ReplaceAllString(body, "")
	if strings.ContainsAny(outsideCode+title(message), "@#<!`&\u202e") || !strings.Contains(body, "@octocat") {
		t.Errorf("got %q:\n%s", title(message), body)
	}
	message.Remaining = slices.Repeat(notices, 1000)
	if body := (issues{}).body(message); len(body) > 65536 || !strings.Contains(body, " more (") {
		t.Errorf("the body of many faults is %d bytes", len(body))
	}
}

func TestAFailedPostSaysWhyAndNotWhere(t *testing.T) {
	now := time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC)
	status := func(code int, header ...string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/elsewhere" {
				return
			} else if header != nil {
				w.Header().Set(header[0], header[1])
			}
			http.Error(w, "no route for "+r.Host+r.URL.Path, code)
		}
	}
	for name, c := range map[string]struct {
		handler           http.HandlerFunc
		secure, closed    bool
		says              string
		inDoubt, outwaits bool
		wait              time.Duration
	}{
		"an error":          {handler: status(500), says: "HTTP 500"},
		"gone":              {handler: status(410), says: "remove it"},
		"a gateway":         {handler: status(504), says: "HTTP 504", inDoubt: true},
		"a redirect":        {handler: status(307, "Location", "/elsewhere"), says: "no redirect"},
		"a limit":           {handler: status(429, "Retry-After", "30"), wait: 30 * time.Second},
		"a limit by date":   {handler: status(429, "Retry-After", now.Add(time.Hour).Format(http.TimeFormat)), wait: time.Hour},
		"a limit of zero":   {handler: status(429, "Retry-After", "0"), wait: time.Second},
		"a limit unnamed":   {handler: status(429), wait: 5 * time.Second},
		"nobody there":      {closed: true, says: "no connection"},
		"a bad certificate": {secure: true, says: "certificate"},
		"a reset":           {handler: func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, says: "broke", inDoubt: true},
		"too late":          {outwaits: true, says: "in time", inDoubt: true},
	} {
		server := httptest.NewUnstartedServer(c.handler)
		if server.Config.ErrorLog = log.New(io.Discard, "", 0); c.secure {
			server.StartTLS()
		} else if server.Start(); c.closed {
			server.Close()
		}
		ctx, cancel := context.WithCancel(t.Context())
		if c.outwaits {
			cancel()
			ctx, cancel = context.WithDeadline(t.Context(), now.AddDate(-10, 0, 0))
		}
		err := endpoint{server.URL + "/hidden", func() time.Time { return now }}.post(ctx, nil, nil)
		cancel()
		server.Close()
		refusal, refused := errors.AsType[*notice.Refusal](err)
		if text := fmt.Sprint(err); !strings.Contains(text, c.says) || strings.Contains(text, "hidden") || strings.Contains(text, "127.0.0.1") ||
			refused == c.inDoubt || refused && refusal.Wait != c.wait {
			t.Errorf("%s: got %#v", name, err)
		}
	}
}
