package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"time"

	"duegate/core"
	"duegate/internal/sandbox"
)

// scanScaling scans made-up organisations, each of whose repositories has a month of one nightly.
func (b *bench) scanScaling() error {
	const mostCalls, longest = 16, 30 * time.Second
	var took []samples
	for i, size := range []int{200, 2000} {
		var s samples
		calls, peak, err := b.scanOrganisation(size, &s)
		if err != nil {
			return err
		}
		took = append(took, s)
		b.target(calls <= mostCalls && peak < memoryCapMB, "scanning %d repositories: at most %d calls each, peaking at %.0f MB (targets %d and %d)",
			size, calls, peak, mostCalls, memoryCapMB)
		if i == 0 {
			b.target(s.median() <= longest, "scanning %d repositories takes %.1f s (target %v)", size, s.median().Seconds(), longest)
		}
	}
	b.growth("a scan", took)
	return nil
}

const scannedNights = 30

func (b *bench) scanOrganisation(size int, took *samples) (mostCalls int, peakMB float64, err error) {
	hub, err := sandbox.Start(time.Now)
	if err != nil {
		return 0, 0, err
	}
	defer hub.Close()
	hub.SetLatency(50 * time.Millisecond)
	hub.SetRunSize(12_000)
	repos := make([]*sandbox.Repo, size)
	for i := range repos {
		repos[i] = hub.AddRepo(fmt.Sprint("acme/part-", i))
		for night := range scannedNights {
			spec := sandbox.Spec{At: time.Now().Add(-time.Duration(night)*core.Day - core.Day/2), SHA: fmt.Sprintf("%040x", night/(1+i%9))}
			repos[i].Start(spec).Ungated().Finish(audited).Lasted(time.Duration(10+(i+night)%50) * time.Minute)
		}
	}

	var stdout, stderr bytes.Buffer
	command := exec.Command("sh", "-c", fmt.Sprintf(`ulimit -d %d && exec "$0" scan --org acme --json`, memoryCapMB<<10), b.duegate)
	command.Env = environment(map[string]string{"GITHUB_API_URL": hub.URL, "GH_TOKEN": sandbox.PlainToken})
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := took.time(func() (err error) {
		peakMB, err = runForPeakMB(command)
		return err
	}); err != nil {
		return 0, 0, fmt.Errorf("%w: %.500s", err, &stderr)
	}
	var report struct{ Totals struct{ Runs int } }
	if err := json.Unmarshal(stdout.Bytes(), &report); err != nil || report.Totals.Runs != size*scannedNights {
		return 0, 0, fmt.Errorf("scan left runs out: %.200s", &stdout)
	}
	for _, repo := range repos {
		mostCalls = max(mostCalls, len(repo.TakeCalls()))
	}
	return mostCalls, peakMB, nil
}

// runForPeakMB watches the process while it lives. The figure in its exit status would take in this program's own memory,
// which it shared until exec.
func runForPeakMB(command *exec.Cmd) (peak float64, err error) {
	if err := command.Start(); err != nil {
		return 0, err
	}
	ended, watched := make(chan error), &server{command: command}
	go func() { ended <- command.Wait() }()
	for {
		select {
		case err := <-ended:
			return peak, err
		case <-time.After(5 * time.Millisecond):
			if mb, err := watched.peakMB(); err == nil {
				peak = max(peak, mb)
			}
		}
	}
}
