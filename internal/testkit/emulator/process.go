//go:build integration

package emulator

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

const (
	startTimeout = 2 * time.Minute
	logTailBytes = 4096
)

// process is a program that runs until its test ends.
type process struct {
	name    string
	logPath string
	exited  chan struct{}
}

// startProcess starts cmd in a process group of its own, so that its children end with it.
// If the test fails, the end of the program's output is logged.
func startProcess(t testing.TB, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{name: filepath.Base(cmd.Path), logPath: filepath.Join(t.TempDir(), "output"), exited: make(chan struct{})}
	log, err := os.Create(p.logPath)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatalf("start %s (make integration installs it): %v", p.name, err)
	}
	go func() {
		_ = cmd.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		<-p.exited
		if t.Failed() {
			output := p.output()
			t.Logf("%s last wrote:\n%s", p.name, output[max(0, len(output)-logTailBytes):])
		}
	})
	return p
}

// output is all that the program has written so far.
func (p *process) output() string {
	output, err := os.ReadFile(p.logPath)
	if err != nil {
		return err.Error()
	}
	return string(output)
}

// awaitListening returns once addr accepts connections, and fails the test if the program exits first.
func (p *process) awaitListening(t testing.TB, addr string) {
	t.Helper()
	timeout := time.After(startTimeout)
	for {
		if conn, err := net.Dial("tcp", addr); err == nil {
			conn.Close()
			return
		}
		select {
		case <-p.exited:
			t.Fatalf("%s exited before it listened on %s", p.name, addr)
		case <-timeout:
			t.Fatalf("%s did not listen on %s within %v", p.name, addr, startTimeout)
		case <-time.After(25 * time.Millisecond):
		}
	}
}
