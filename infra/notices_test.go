//go:build integration

package infra_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/testkit/emulator"
)

const hiddenPath = "/hidden-path"

// inbox is a Slack that refuses its first message.
type inbox struct {
	*httptest.Server
	taken chan string
}

func startInbox(t *testing.T) inbox {
	var asked atomic.Bool
	in := inbox{taken: make(chan string, 10)}
	in.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); asked.Swap(true) {
			in.taken <- string(body)
		} else {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}))
	t.Cleanup(in.Close)
	return in
}

// playNotices takes record through a notice that is refused, then sent, and then a recovery.
func (d *deployment) playNotices(github *sandbox.GitHub, in inbox, decide, record *emulator.Lambda) {
	t, repo := d.t, github.AddRepo("acme/flaky")
	finish := func(conclusion string) {
		run := repo.Start(sandbox.Spec{})
		_, err := rig.NewClient(decide.URL).Decide(run, rig.Fields{"job": "audit", "interval": "0"})
		must(t, err)
		must(t, rig.NewClient(record.URL).Deliver(run.Finish(sandbox.Job("audit", conclusion))))
	}
	sweep := func() {
		_, err := record.Invoke(emulator.ScheduledEvent())
		must(t, err)
	}
	finish("failure")
	sweep()
	wantMetric(t, record, "duegate NoticesUnsent FunctionName=duegate-record", 1)
	sweep()
	finish("success")
	finish("success") // One success is not yet a recovery.
	sweep()
	if len(in.taken) != 2 || !strings.Contains(<-in.taken, "is failing") || !strings.Contains(<-in.taken, "has recovered") {
		t.Error("Slack did not hear of the fault and then of its end")
	}
	d.run("apply", "-refresh-only", "-auto-approve")
	if bytes.Contains(d.run("show", "-json"), []byte(hiddenPath)) {
		t.Error("Terraform's state holds a destination's URL")
	}
}
