package action

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/history"
)

const (
	// skipState names the gate's file. action/post.cjs starts the program only if it is set.
	skipState = "skipped"
	// cancelWait is how long the runner is given to stop the job, once GitHub has accepted the cancellation.
	cancelWait = 45 * time.Second
	// mostRedsNamed is how many errors GitHub shows for a step.
	mostRedsNamed = 10
)

// Gate is what one gate leaves for the post steps of its job. Its file, in the job's folder, stays empty unless it says skip.
type Gate struct {
	Skipped bool
	OnSkip  string
	// Reds has a sentence for each clock whose work last failed.
	Reds []string

	file string
}

// Ending is how a job that is otherwise green ends.
type Ending string

// The endings, as GitHub names a job's conclusions.
const (
	Green     Ending = "success"
	Red       Ending = "failure"
	Cancelled Ending = "cancelled"
)

// EndingOf also names the one gate whose post step acts for the job. To cancel, it must be one that has the token to.
func EndingOf(gates []Gate) (Ending, Gate) {
	if slices.ContainsFunc(gates, func(g Gate) bool { return !g.Skipped }) {
		return Green, Gate{}
	}
	if i := slices.IndexFunc(gates, func(g Gate) bool { return g.OnSkip == "cancel" }); i >= 0 {
		return Cancelled, gates[i]
	}
	if i := slices.IndexFunc(gates, func(g Gate) bool { return g.OnSkip == "repeat" && len(g.Reds) > 0 }); i >= 0 {
		return Red, gates[i]
	}
	return Green, Gate{}
}

// enrol makes the gate's file. A step that holds no job back, such as a peek, gets none.
func (s Step) enrol(in inputs) (path string, err error) {
	if !in.asks() || in.peeks() {
		return "", nil
	}
	job := url.QueryEscape(strings.Join([]string{s.Env("GITHUB_RUN_ID"), s.Env("GITHUB_RUN_ATTEMPT"), s.Env("GITHUB_JOB")}, "-"))
	dir := filepath.Join(cmp.Or(s.Env("RUNNER_TEMP"), os.TempDir()), "duegate-gates-"+job)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(dir, "gate-")
	if err != nil {
		return "", err
	}
	return file.Name(), file.Close()
}

func (s Step) noteSkip(file string, in inputs, a answer) error {
	note := Gate{Skipped: true, OnSkip: in.choice("on-skip", "repeat")}
	for _, decision := range append(a.objects("decisions"), a.object) {
		if decision.text("last_result") == "failure" {
			note.Reds = append(note.Reds, s.redSentence(in.given["job"], decision))
		}
	}
	return errors.Join(os.WriteFile(file, []byte(encode(note)), 0o644), s.appendTo("GITHUB_STATE", assignment(skipState, file)))
}

func (s Step) redSentence(job string, decision object) string {
	work := fmt.Sprintf("%.200q", job)
	if scope := decision.text("scope"); scope != "" {
		work += " for " + scope
	}
	next := "on the first tick that is not held back"
	if due := decision.time("next_due_at"); due.After(s.Now()) {
		next = "on the first tick from " + core.Moment(due)
	}
	server := strings.TrimRight(cmp.Or(s.Env("GITHUB_SERVER_URL"), "https://github.com"), "/")
	return fmt.Sprintf("The job %s last failed, in %s/%s/actions/runs/%s and this tick skipped it. It is next tried %s.",
		work, server, s.Env("GITHUB_REPOSITORY"), decision.text("last_result_run_id"), next)
}

// Post gives a tick that skipped its colour, and tells whether the step passes.
func (s Step) Post(ctx context.Context) bool {
	own := s.Env("STATE_" + skipState)
	if own == "" {
		return true
	}
	gates, err := readGates(filepath.Dir(own))
	if err != nil {
		s.annotate("error", fmt.Sprintf("This tick skipped its work, and how it should end could not be read: %v.", err))
		return false
	}
	switch ending, acting := EndingOf(gates); {
	case ending == Green || acting.file != own:
		return true
	case ending == Cancelled:
		s.reportReds("warning", gates)
		s.annotate("error", s.cancel(ctx))
	default:
		s.reportReds("error", gates)
	}
	return false
}

func readGates(dir string) ([]Gate, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	gates := make([]Gate, len(entries))
	for i, entry := range entries {
		gates[i].file = filepath.Join(dir, entry.Name())
		text, err := os.ReadFile(gates[i].file)
		if err == nil && len(text) > 0 {
			err = json.Unmarshal(text, &gates[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return gates, nil
}

func (s Step) reportReds(level string, gates []Gate) {
	var reds []string
	for _, g := range gates {
		if g.OnSkip != "pass" {
			reds = append(reds, g.Reds...)
		}
	}
	if more := len(reds) - mostRedsNamed; more > 0 {
		reds = append(reds[:mostRedsNamed-1], fmt.Sprintf("%d more are red too.", more+1))
	}
	for _, red := range reds {
		s.annotate(level, red)
	}
}

// cancel returns only if the job is still going afterwards, and then says why it fails instead.
func (s Step) cancel(ctx context.Context) string {
	const instead = "This tick skipped its work, and fails so as not to end green: "
	client, repo, err := s.gitHub(readInputs(s.Env))
	if err != nil {
		return instead + err.Error() + "."
	}
	p := s.withRetries(ctx, func() *problem {
		ctx, stop := context.WithTimeout(ctx, tokenLimit)
		defer stop()
		err := client.Cancel(ctx, repo, s.number("GITHUB_RUN_ID"))
		if err == nil {
			return nil
		}
		failure := &history.Error{}
		errors.As(err, &failure)
		return &problem{failure.Status, err.Error()}
	})
	if p != nil {
		return instead + fmt.Sprintf("it could not cancel its run (%s). For on-skip: cancel, the job needs \"permissions: actions: write\".", p.text)
	}
	fmt.Fprintln(s.Log, "duegate: this tick skipped its work, and has cancelled its run so that nobody takes it for a pass.")
	_ = s.Sleep(ctx, cancelWait)
	return instead + "GitHub accepted the cancellation, but has not stopped the job."
}
