package serve

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/wait"
)

// served is a running command, with what it logged as it began to listen.
type served struct {
	rig.Client
	Store, Metrics string
	// messages has those of the log's later lines, as far as it has room.
	messages chan string
}

// start starts the command, and returns it, the means to signal it, and its exit code to come.
func start(t *testing.T, env map[string]string, now func() time.Time) (served, context.CancelFunc, <-chan int) {
	ctx, stop := context.WithCancel(t.Context())
	log, stdout := io.Pipe()
	exited := make(chan int, 1)
	go func() {
		defer stdout.Close()
		exited <- cli.Run(ctx, &Commands{}, []string{"serve", "--listen", "127.0.0.1:0"}, &cli.Process{
			Stdout: stdout, Stderr: stdout, Getenv: func(name string) string { return env[name] }, Now: now, Sleep: wait.Sleep,
		})
	}()
	var listening struct{ URL, Store, Metrics string }
	lines, messages := json.NewDecoder(log), make(chan string, 100)
	if err := lines.Decode(&listening); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer io.Copy(io.Discard, log) //nolint:errcheck // What is not JSON is of no interest.
		defer close(messages)
		for line := new(struct{ Msg string }); lines.Decode(line) == nil && len(messages) < cap(messages); {
			messages <- line.Msg
		}
	}()
	return served{rig.NewClient(listening.URL), listening.Store, listening.Metrics, messages}, stop, exited
}

// until returns the log's messages up to this one.
func (s served) until(last string) (messages string) {
	for message := range s.messages {
		if messages += message + "\n"; message == last {
			break
		}
	}
	return messages
}

func TestServeFinishesTheRequestInHandAndKeepsItsGrant(t *testing.T) {
	now := func() time.Time { return time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC) }
	hub, err := sandbox.Start(now)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(hub.Close)
	repo, env := hub.AddRepo("acme/shop"), hub.Settings()
	env["DUEGATE_DB"] = filepath.Join(t.TempDir(), "duegate.db")
	client, stop, exited := start(t, env, now)
	hub.Mux.HandleFunc("GET /repos/acme/shop/actions/workflows/slow.yml/runs", func(w http.ResponseWriter, _ *http.Request) {
		stop()
		fmt.Fprint(w, `{"workflow_runs": [{"id": 1, "status": "completed", "head_branch": "other", "created_at": "2026-03-02T00:00:00Z"}]}`)
	})
	for _, want := range []core.Code{core.FirstRun, core.InFlight} {
		got, err := client.Decide(repo.Start(sandbox.Spec{File: "slow.yml"}), nil)
		if code := <-exited; err != nil || got.Code != want || got.Degraded || code != 0 {
			t.Fatalf("got %+v, %v, and exit %d; want %s", got, err, code, want)
		}
		if want == core.FirstRun {
			client, stop, exited = start(t, env, now)
		}
	}
}
