//go:build integration

package serve

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/testkit/act"
	"duegate/internal/testkit/emulator"
)

func serveInAProcess(t *testing.T, program string, env []string) rig.Client {
	command := exec.Command(program, "serve", "--listen", "127.0.0.1:0")
	command.Env, command.Stderr = env, os.Stderr
	log, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	var listening struct{ URL string }
	if err := json.NewDecoder(log).Decode(&listening); err != nil {
		t.Fatal(err)
	}
	go io.Copy(io.Discard, log) //nolint:errcheck // The rest of the log is of no interest.
	return rig.NewClient(listening.URL)
}

func TestIntegrationAPoolIsExactAcrossTwoProcesses(t *testing.T) {
	program, moto := act.Duegate(t), emulator.StartMoto(t)
	hub, err := sandbox.Start(time.Now)
	if err != nil {
		t.Fatal(err)
	}
	defer hub.Close()
	env := append(moto.Env(), "DUEGATE_TABLE=fleet", "DUEGATE_POOLS=llm=30/3650d")
	for name, value := range hub.Settings() {
		env = append(env, name+"="+value)
	}
	for _, want := range []string{"Created", "already exists"} {
		command := exec.Command(program, "init-table")
		command.Env = env
		if out, err := command.CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("init-table: %v: %s", err, out)
		}
	}
	services := []rig.Client{serveInAProcess(t, program, env), serveInAProcess(t, program, env)}

	var mu sync.Mutex
	var group sync.WaitGroup
	codes := map[core.Code]int{}
	for i := range 200 {
		run := hub.AddRepo(fmt.Sprint("acme/repo-", i)).Start(sandbox.Spec{})
		group.Go(func() {
			d, err := services[i%2].Decide(run, rig.Fields{"job": "audit", "pool": "llm"})
			if err != nil || d.Degraded {
				t.Errorf("got %v, %v", d.Warnings, err)
			}
			mu.Lock()
			defer mu.Unlock()
			codes[d.Code]++
		})
	}
	if group.Wait(); codes[core.FirstRun] != 30 || codes[core.PoolSpent] != 170 {
		t.Errorf("the answers were %v", codes)
	}
}
