package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"testing"

	"duegate/core"
	"duegate/internal/gate"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

// serve starts the command, and returns its client, the means to signal it, and its exit code to come.
func (term *terminal) serve() (rig.Client, context.CancelFunc, <-chan int) {
	ctx, stop := context.WithCancel(term.t.Context())
	log, stdout := io.Pipe()
	exited := make(chan int, 1)
	go func() {
		defer stdout.Close()
		exited <- run(ctx, []string{"serve", "--listen", "127.0.0.1:0"}, &process{
			stdout: stdout, stderr: stdout, getenv: func(name string) string { return term.env[name] }, now: term.clock.Now, sleep: gate.Sleep,
		})
	}()
	var listening struct{ URL string }
	if err := json.NewDecoder(log).Decode(&listening); err != nil {
		term.t.Fatal(err)
	}
	go io.Copy(io.Discard, log) //nolint:errcheck // The rest of the log is of no interest.
	return rig.NewClient(listening.URL), stop, exited
}

func TestServeFinishesTheRequestInHandAndKeepsItsGrant(t *testing.T) {
	term := newTerminal(t)
	term.env = term.hub.Settings()
	term.env["DUEGATE_DB"] = filepath.Join(t.TempDir(), "duegate.db")
	client, stop, exited := term.serve()
	term.hub.Mux.HandleFunc("GET /repos/acme/shop/actions/workflows/slow.yml/runs", func(w http.ResponseWriter, _ *http.Request) {
		stop()
		fmt.Fprint(w, `{"workflow_runs": []}`)
	})
	for _, want := range []core.Code{core.FirstRun, core.InFlight} {
		got, err := client.Decide(term.repo.Start(sandbox.Spec{File: "slow.yml"}), nil)
		if code := <-exited; err != nil || got.Code != want || got.Degraded || code != 0 {
			t.Fatalf("got %+v, %v, and exit %d; want %s", got, err, code, want)
		}
		if want == core.FirstRun {
			client, stop, exited = term.serve()
		}
	}
}
