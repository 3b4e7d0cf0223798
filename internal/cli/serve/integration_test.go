//go:build integration

package serve

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/dashboard"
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

// processes share a table, and have these pools. cli runs a command beside them.
func processes(t *testing.T, count int, pools string) (hub *sandbox.GitHub, services []rig.Client, cli func(args ...string) string) {
	program, moto := act.Duegate(t), emulator.StartMoto(t)
	hub, err := sandbox.Start(time.Now)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(hub.Close)
	env := append(moto.Env(), "DUEGATE_TABLE=fleet", "DUEGATE_POOLS="+pools)
	for name, value := range hub.Settings() {
		env = append(env, name+"="+value)
	}
	cli = func(args ...string) string {
		command := exec.Command(program, args...)
		command.Env = env
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v: %s", args, err, out)
		}
		return string(out)
	}
	for _, want := range []string{"Created", "already exists"} {
		if out := cli("init-table"); !strings.Contains(out, want) {
			t.Fatalf("init-table said %s", out)
		}
	}
	for range count {
		services = append(services, serveInAProcess(t, program, env))
	}
	return hub, services, cli
}

func TestIntegrationABudgetIsExactAcrossTwoProcesses(t *testing.T) {
	hub, services, cli := processes(t, 2, "llm=$300/month")
	month := money.MonthOf(time.Now())
	var group sync.WaitGroup
	runs, codes := make([]*sandbox.Run, 200), make([]core.Code, 200)
	for i := range runs {
		runs[i], codes[i] = hub.AddRepo(fmt.Sprint("acme/repo-", i)).Start(sandbox.Spec{}), core.Contended
		group.Go(func() {
			for asks := 0; codes[i] == core.Contended && asks < 20; asks++ {
				d, err := services[i%2].Decide(runs[i], rig.Fields{"job": "audit", "pool": "llm", "cost": 10})
				if codes[i] = d.Code; err != nil || d.Degraded && d.Code != core.Contended {
					t.Errorf("got %v, %v", d.Warnings, err)
				}
			}
		})
	}
	group.Wait()
	counts := map[core.Code]int{}
	for _, code := range codes {
		counts[code]++
	}
	if counts[core.FirstRun] > 30 && money.MonthOf(time.Now()) == month {
		t.Fatalf("the answers were %v", counts)
	}
	// Each granted run costs $4 and a minute, and tells the process that did not grant it.
	for own, service := range services {
		group.Go(func() {
			for i := 1 - own; i < len(runs); i += 2 {
				if codes[i] == core.FirstRun {
					_, err := service.Spend(runs[i], rig.Fields{"dollars": 4})
					if err := errors.Join(err, service.Deliver(runs[i].Finish(sandbox.Job("audit", "success")).Lasted(30*time.Second))); err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
	group.Wait()
	out := cli("report", "--json")
	if money.MonthOf(time.Now()) != month {
		TestIntegrationABudgetIsExactAcrossTwoProcesses(t) // The budget refilled in mid-race.
		return
	}
	var report struct {
		Totals money.Figures
		Pools  []dashboard.PoolJSON
	}
	if err := json.Unmarshal([]byte(out), &report); err != nil || counts[core.FirstRun] != 30 || counts[core.PoolSpent] != 170 {
		t.Fatalf("the answers were %v, and the report gave %v", counts, err)
	}
	const spent = 30 * (4*money.Dollar + 6000)
	if all, pool := report.Totals, report.Pools[0]; all.Dollars != spent || all.Ticks != 200 || *pool.UsedDollars != spent || *pool.ReservedDollars != 0 {
		t.Errorf("the report has %+v, and the pool %s used with %s reserved; want %s", all, pool.UsedDollars, pool.ReservedDollars, spent)
	}
}

func TestIntegrationAPoolIsExactAcrossTwoProcesses(t *testing.T) {
	hub, services, _ := processes(t, 2, "llm=30/3650d")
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
