package demo

import (
	"cmp"
	"context"
	_ "embed" // For the costliest workflow's file.
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/cli/fleet"
	"duegate/internal/cli/scan"
	"duegate/internal/cli/workflows"
	"duegate/internal/sandbox"
	"duegate/internal/wait"
)

// Exchange is a command line, and what it printed.
type Exchange struct {
	// Remark says what happened just before, if anything did.
	Remark   string `json:"remark,omitempty"`
	Command  string `json:"command"`
	Output   string `json:"output"`
	ExitCode int    `json:"exit_code"`
}

// cron is one nightly workflow of the made-up organisation.
type cron struct {
	repository, file, job, step, runner string
	minutes                             int
	// commitEvery is the days between commits, and from brokenOn, if that is set, every run fails.
	commitEvery, brokenOn int
}

var crons = []cron{
	{"acme/mobile", "devices.yml", "Test on devices (phone)", "Run the suite", "macos-15", 95, 9, 0},
	{"acme/parser", "fuzz.yml", "fuzz", "Fuzz", "ubuntu-latest", 300, 1, 8},
	{"acme/shop", "nightly.yml", "e2e", "Test", "windows-latest", 70, 1, 0},
	{"acme/docs", "stale.yml", "close", "Close stale issues", "ubuntu-slim", 1, 1, 0},
}

// costliestFile is the file of the first cron.
//
//go:embed devices.yml
var costliestFile string

const scannedDays = 30

func (c cron) play(hub *sandbox.GitHub, now time.Time) {
	repo := hub.AddRepo(c.repository)
	for day := range scannedDays {
		conclusion := "success"
		if c.brokenOn > 0 && day >= c.brokenOn {
			conclusion = "failure"
		}
		at, length := now.Add(9*time.Hour-time.Duration(scannedDays-day)*core.Day), time.Duration(c.minutes)*time.Minute
		step := sandbox.Step(c.step, conclusion)
		step.StartedAt, step.CompletedAt = at, at.Add(length)
		job := sandbox.Job(c.job, conclusion, step)
		job.Labels = []string{c.runner}
		repo.Start(sandbox.Spec{File: c.file, SHA: fmt.Sprintf("%040x", day/c.commitEvery), At: at}).Ungated().Finish(job).Lasted(length)
	}
}

// Adopt scans a made-up organisation, runs the first command that the scan suggests, and lints the result. While it
// plays, the process's working directory is a made-up checkout.
func Adopt(ctx context.Context) ([]Exchange, error) {
	now := func() time.Time { return time.Date(2026, time.March, 1, 18, 0, 0, 0, time.UTC) }
	hub, err := sandbox.Start(now)
	if err != nil {
		return nil, err
	}
	defer hub.Close()
	for _, c := range crons {
		c.play(hub, now())
	}
	file := filepath.Join(".github", "workflows", crons[0].file)
	leave, err := enterCheckout(file, costliestFile)
	if err != nil {
		return nil, err
	}
	defer leave()

	t := &terminal{now: now, env: map[string]string{"GITHUB_API_URL": hub.URL, "GH_TOKEN": sandbox.PlainToken}}
	_, suggested, _ := strings.Cut(t.run(ctx, "", "duegate scan --org acme", 0), "duegate adopt ")
	suggested, _, _ = strings.Cut(suggested, "\n")
	t.run(ctx, "", "duegate adopt "+suggested+" --write", 0)
	t.run(ctx, "", "duegate lint", 0)
	adopted, err := os.ReadFile(file)
	if err == nil {
		err = os.WriteFile(file, []byte(strings.Replace(string(adopted), "name: Test on devices", "name: Device tests", 1)), 0o600)
	}
	t.run(ctx, "Months later, somebody renames the job.", "duegate lint", cli.ExitFailure)
	return t.exchanges, cmp.Or(ctx.Err(), err, t.fault)
}

func enterCheckout(file, text string) (leave func(), err error) {
	dir, err := os.MkdirTemp("", "duegate-demo-")
	if err != nil {
		return nil, err
	}
	back, _ := os.Getwd() // One that has been deleted cannot be gone back to.
	leave = func() {
		_ = os.Chdir(back)
		_ = os.RemoveAll(dir)
	}
	path := filepath.Join(dir, file)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600), os.Chdir(dir)); err != nil {
		leave()
		return nil, err
	}
	return leave, nil
}

// terminal runs the real commands, and keeps the first that ended otherwise than the story says.
type terminal struct {
	now       func() time.Time
	env       map[string]string
	exchanges []Exchange
	fault     error
}

func (t *terminal) run(ctx context.Context, remark, line string, wantCode int) string {
	var commands struct {
		Scan      scan.Commands      `embed:""`
		Fleet     fleet.Commands     `embed:""`
		Workflows workflows.Commands `embed:""`
	}
	var output strings.Builder
	code := cli.Run(ctx, &commands, strings.Fields(line)[1:], &cli.Process{
		Stdout: &output, Stderr: &output, Getenv: func(name string) string { return t.env[name] }, Now: t.now, Sleep: wait.Sleep,
	})
	if code != wantCode && t.fault == nil {
		t.fault = fmt.Errorf("%s exited with %d: %s", line, code, &output)
	}
	t.exchanges = append(t.exchanges, Exchange{remark, line, output.String(), code})
	return output.String()
}
