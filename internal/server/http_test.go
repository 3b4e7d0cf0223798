package server_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"duegate/core"
	"duegate/internal/config"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

var (
	audit   = rig.Fields{"job": "audit", "step": "Audit"}
	audited = sandbox.Job("audit", "success", sandbox.Step("Audit", "success"))
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantRefusal(t *testing.T, reply rig.Reply, status int, code string) {
	t.Helper()
	var body struct{ Error struct{ Code string } }
	if err := json.Unmarshal(reply.Body, &body); err != nil || reply.Status != status || body.Error.Code != code {
		t.Errorf("got %d %s, want %d %s", reply.Status, reply.Body, status, code)
	}
}

// logLines is a log that the server writes and the test reads.
type logLines struct {
	mu    sync.Mutex
	lines []string
}

func (l *logLines) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, string(line))
	return len(line), nil
}

func (l *logLines) all() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.lines)
}

func (l *logLines) last(t *testing.T) (entry rig.Fields) {
	lines := l.all()
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &entry); err != nil {
		t.Fatal(err)
	}
	return entry
}

func TestRefusalsChangeNothing(t *testing.T) {
	r := start(t, rig.Options{})
	repo := r.GitHub.AddRepo("acme/shop")
	run := repo.Start(sandbox.Spec{})
	for _, c := range []struct {
		method, path, token, body string
		status                    int
		code                      string
	}{
		{"POST", "/v1/decide", "", "{}", 401, "bad_token"},
		{"POST", "/v1/decide", run.TokenWith(rig.Fields{"aud": "other"}), "{}", 401, "bad_token"},
		{"GET", "/v1/status", run.TokenWith(rig.Fields{"exp": r.Clock.Now().Unix() - 1}), "", 401, "bad_token"},
		{"POST", "/v1/select", run.TokenWith(rig.Fields{"repository_owner_id": "1"}), "{}", 403, "owner_not_allowed"},
		{"POST", "/v1/decide", run.Token(), `{"repository": "acme/other"}`, 400, "bad_request"},
		{"POST", "/v1/verify", run.Token(), "{}", 400, "bad_request"},
		{"POST", "/v1/decide", run.Token(), strings.Repeat(" ", 1<<20+1), 413, "too_large"},
		{"POST", "/v1/webhook", "", strings.Repeat(" ", 5<<20+1), 413, "too_large"},
		{"POST", "/v1/webhook", "", string(run.Payload()), 401, "bad_signature"},
		{"GET", "/v1/decide", run.Token(), "", 405, "method_not_allowed"},
		{"GET", "/v2/decide", run.Token(), "", 404, "not_found"},
	} {
		wantRefusal(t, must(r.Send(c.method, c.path, c.token, []byte(c.body))), c.status, c.code)
	}
	if clocks, calls := must(r.Status(run)), repo.TakeCalls(); len(clocks)+len(calls) > 0 {
		t.Errorf("refusals left the clocks %v and made the calls %v", clocks, calls)
	}
}

func TestUnreachableKeysAreNotABadToken(t *testing.T) {
	r := start(t, rig.Options{})
	token := r.GitHub.AddRepo("acme/shop").Start(sandbox.Spec{}).Token()
	r.GitHub.Close()
	wantRefusal(t, must(r.Send("POST", "/v1/decide", token, nil)), 503, "keys_unreachable")
}

func TestAnUnfilledSecretIsSaidAndAlarmsOnlyWhenWorkIsTurnedAway(t *testing.T) {
	log := &logLines{}
	r := start(t, rig.Options{Log: log, Settings: map[string]string{"AWS_LAMBDA_FUNCTION_NAME": "record"}})
	unreadable := errors.New("access denied")
	for _, c := range []struct {
		fault               error
		method, path, event string
		alarms              bool
	}{
		{config.ErrNotConfigured, "POST", "/v1/webhook", "ping", false},
		{config.ErrNotConfigured, "POST", "/v1/webhook", "installation", false},
		{config.ErrNotConfigured, "GET", "/healthz", "", false},
		{config.ErrNotConfigured, "POST", "/v1/webhook", "workflow_run", true},
		{config.ErrNotConfigured, "POST", "/v1/decide", "ping", true},
		{unreadable, "POST", "/v1/webhook", "ping", true},
	} {
		r.Handler.Secrets = func(context.Context) (config.Secrets, error) { return config.Secrets{}, c.fault }
		request := must(http.NewRequest(c.method, r.URL+c.path, nil))
		request.Header.Set("X-GitHub-Event", c.event)
		wantRefusal(t, must(r.Do(request)), 503, "not_configured")
		if line := log.last(t); (line["ServerErrors"] == 1.0) != c.alarms {
			t.Errorf("%+v logged %v", c, line)
		}
	}
}

func TestAPanicIsAnErrorThatRevealsNothing(t *testing.T) {
	log := &logLines{}
	r := start(t, rig.Options{Log: log})
	r.Handler.Secrets = func(context.Context) (config.Secrets, error) { panic(errors.New("inner detail")) }
	reply := must(r.Send("GET", "/healthz", "", nil))
	wantRefusal(t, reply, 500, "internal")
	if bytes.Contains(reply.Body, []byte("inner detail")) || !strings.Contains(fmt.Sprint(log.last(t)["error"]), "inner detail") {
		t.Errorf("the reply is %s and the log %v", reply.Body, log.last(t))
	}
}

func TestDeliveries(t *testing.T) {
	r := start(t, rig.Options{Settings: map[string]string{"DUEGATE_WEBHOOK_SECRET": "the-next-one," + sandbox.WebhookSecret}})
	repo := r.GitHub.AddRepo("acme/shop")
	run := repo.Start(sandbox.Spec{})
	must(r.Decide(run, audit))
	payload := string(run.Finish(audited).Payload())
	repo.TakeCalls()
	deliver := func(body string) string {
		return string(must(r.Do(must(sandbox.Delivery(r.URL, []byte(body))))).Body)
	}
	for _, body := range []string{
		"not JSON", strings.Replace(payload, `"action":"completed"`, `"action":"requested"`, 1),
		strings.ReplaceAll(payload, fmt.Sprint(sandbox.OwnerID), "1"), strings.ReplaceAll(payload, sandbox.DefaultFile, "other.yml"),
	} {
		if reply := deliver(body); !strings.Contains(reply, "ignored") || len(repo.TakeCalls()) > 0 {
			t.Errorf("%.60s was not ignored at no cost: %s", body, reply)
		}
	}
	if reply := deliver(url.Values{"payload": {payload}}.Encode()); !strings.Contains(reply, "recorded") {
		t.Errorf("a form-encoded delivery got %s", reply)
	}
}

func TestOneOfManySimultaneousTicksWins(t *testing.T) {
	r := start(t, rig.Options{})
	repo := r.GitHub.AddRepo("acme/shop")
	codes := make([]core.Code, 20)
	var group sync.WaitGroup
	for i := range codes {
		run := repo.Start(sandbox.Spec{})
		group.Go(func() { codes[i] = must(r.Decide(run, audit)).Code })
	}
	group.Wait()
	slices.Sort(codes)
	if want := append([]core.Code{core.FirstRun}, slices.Repeat([]core.Code{core.InFlight}, 19)...); !slices.Equal(codes, want) {
		t.Errorf("the answers are %v", codes)
	}
}

func TestOneLogLineARequestAndNoSecret(t *testing.T) {
	log := &logLines{}
	r := start(t, rig.Options{Log: log, Settings: map[string]string{"AWS_LAMBDA_FUNCTION_NAME": "decide"}})
	repo := r.GitHub.AddRepo("acme/shop")
	repo.Fail(sandbox.Fault{Status: http.StatusUnprocessableEntity})
	must(r.Decide(repo.Start(sandbox.Spec{}), audit))
	entry := log.last(t)
	for key, want := range (rig.Fields{
		"repository": "acme/shop", "code": "history_unreadable", "source": "github", "github_calls": 1.0, "DegradedAnswers": 1.0, "FunctionName": "decide",
	}) {
		if entry[key] != want {
			t.Errorf("%s is %v, want %v", key, entry[key], want)
		}
	}
	if metrics := fmt.Sprint(entry["_aws"]); entry["duration_ms"] == nil || !strings.Contains(metrics, "Dimensions:[[FunctionName]]") {
		t.Errorf("the line is %v", entry)
	}
	must(r.Send("POST", "/v1/decide", repo.Start(sandbox.Spec{}).TokenWith(rig.Fields{"aud": "other"}), nil))
	lines := log.all()
	for _, secret := range []string{"eyJ", "ghs_", "PRIVATE KEY", sandbox.WebhookSecret} {
		if len(lines) != 2 || strings.Contains(strings.Join(lines, ""), secret) {
			t.Errorf("want two lines without %q, got %q", secret, lines)
		}
	}
}

func TestTheSweepCountsAndNamesUnhealthyClocks(t *testing.T) {
	log := &logLines{}
	r := start(t, rig.Options{Log: log, Settings: map[string]string{"AWS_LAMBDA_FUNCTION_NAME": "record"}})
	for _, name := range []string{"acme/stopped", "acme/well"} {
		r.Clock.Advance(4 * core.Day)
		run := r.GitHub.AddRepo(name).Start(sandbox.Spec{})
		must(r.Decide(run, audit))
		must(0, r.Deliver(run.Finish(audited)))
	}
	before := len(log.all())
	must(0, r.Handler.Sweep(t.Context()))
	lines, totals := log.all()[before:], log.last(t)
	if len(lines) != 2 || !strings.Contains(lines[0], `"repository":"acme/stopped"`) || !strings.Contains(lines[0], "cron") {
		t.Errorf("the sweep logged %q", lines)
	}
	for metric, want := range map[string]float64{"Sweeps": 1, "ClocksOk": 1, "ClocksSilent": 1, "ClocksMiswired": 0} {
		if totals[metric] != want {
			t.Errorf("%s is %v, want %v", metric, totals[metric], want)
		}
	}
}
