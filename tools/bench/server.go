package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

const memoryCapMB = 128

// server is `duegate serve` on SQLite, in a process of its own that cannot grow past the cap.
type server struct {
	rig.Client
	command *exec.Cmd
	// sweep is how long its first sweep took, and swept how many clocks that counted as healthy.
	sweep time.Duration
	swept int
}

func environment(settings map[string]string) []string {
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}
	for name, value := range settings {
		env = append(env, name+"="+value)
	}
	return env
}

func (b *bench) database(name string) string { return filepath.Join(b.dir, name+".db") }

func (b *bench) serve(hub *sandbox.GitHub, database string, settings ...string) (*server, error) {
	return b.serveWithin(memoryCapMB, hub, database, settings...)
}

func (b *bench) serveWithin(dataMB int, hub *sandbox.GitHub, database string, settings ...string) (*server, error) {
	capped := fmt.Sprintf(`ulimit -d %d && exec "$0" serve --listen 127.0.0.1:0`, dataMB<<10)
	s := &server{command: exec.Command("sh", "-c", capped, b.duegate)}
	s.command.Env, s.command.Stderr = append(environment(hub.Settings()), "DUEGATE_DB="+database), os.Stderr
	s.command.Env = append(s.command.Env, settings...)
	stdout, err := s.command.StdoutPipe()
	if err == nil {
		err = s.command.Start()
	}
	if err != nil {
		return nil, err
	}
	var listening time.Time
	for log := bufio.NewScanner(stdout); log.Scan(); {
		var line struct {
			Time     time.Time
			Msg, URL string
			OK       int
		}
		_ = json.Unmarshal(log.Bytes(), &line) // Another kind of line is passed over.
		switch line.Msg {
		case "listening":
			s.Client, listening = rig.NewClient(line.URL), line.Time
		case "sweep":
			s.sweep, s.swept = line.Time.Sub(listening), line.OK
			go func() {
				for log.Scan() { //nolint:revive // The log must be drained, or the server blocks.
				}
			}()
			return s, nil
		}
	}
	return nil, fmt.Errorf("serve did not start: %w", s.command.Wait())
}

func (s *server) stop() {
	_ = s.command.Process.Signal(os.Interrupt)
	_ = s.command.Wait()
}

// processorTime is how much the process has used, which a busy machine changes less than it does the time taken.
func (s *server) processorTime() (time.Duration, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.command.Process.Pid))
	if err != nil {
		return 0, err
	}
	const userField, tick = 11, 10 * time.Millisecond // Fields count from the end of the program's name.
	_, rest, _ := strings.Cut(string(stat), ") ")
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(rest)[userField:], " "), &user, &system)
	return (user + system) * tick, err
}

// peakMB is the most memory that the process has had resident.
func (s *server) peakMB() (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.command.Process.Pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kB float64
	_, err = fmt.Sscan(rest, &kB)
	return kB / 1024, err
}
