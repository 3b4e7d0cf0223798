// Package demo plays some weeks of a made-up repository through the real service, its embedded store and a GitHub on
// loopback. The story says only what happens to the runs; every answer is the service's.
package demo

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"duegate/internal/sandbox/rig"
	"duegate/internal/show"
	"duegate/internal/store/sqlite"
)

// Chapter is one part of the story.
type Chapter struct {
	Title string `json:"title"`
	Lines []Line `json:"ticks"`
}

// Line is one tick and its answer.
type Line struct {
	At time.Time `json:"at"`
	// Answer is run, skip, the scopes selected, or a verdict.
	Answer string `json:"answer"`
	Code   string `json:"code"`
	Source string `json:"source"`
	// Calls counts the requests that reached the Actions API while the answer was made.
	Calls int `json:"github_calls"`
	// Then is what happened to the run.
	Then string `json:"then,omitempty"`
}

// Play runs every chapter, and then `duegate report` on the store that they leave.
func Play(ctx context.Context) (chapters []Chapter, report Exchange, err error) {
	dir, err := os.MkdirTemp("", "duegate-demo-")
	if err != nil {
		return nil, report, err
	}
	defer os.RemoveAll(dir)
	settings := map[string]string{"DUEGATE_DB": filepath.Join(dir, "duegate.db"), "DUEGATE_POOLS": storyPools, "DUEGATE_STARTS": "true"}
	db, err := sqlite.Open(settings["DUEGATE_DB"])
	if err != nil {
		return nil, report, err
	}
	defer db.Close()
	calls := &callLog{}
	r, err := rig.Start(rig.Options{Store: db, Settings: settings, Log: calls})
	if err != nil {
		return nil, report, err
	}
	defer r.Close()

	repo := r.GitHub.AddRepo("acme/shop")
	for _, part := range story {
		s := &stage{Rig: r, repo: repo, calls: calls, file: part.file, fields: part.fields}
		if part.play(s); s.fault == nil {
			s.fault = ctx.Err()
		}
		if s.fault != nil {
			return nil, report, fmt.Errorf("%s: %w", part.title, s.fault)
		}
		chapters = append(chapters, Chapter{part.title, s.lines})
	}
	t := &terminal{now: r.Clock.Now, env: settings}
	t.run(ctx, "", "duegate report", 0)
	return chapters, t.exchanges[0], t.fault
}

// Print writes the chapters as a timeline, a tick a line, and then the commands as a terminal would show them.
func Print(w io.Writer, chapters []Chapter, exchanges []Exchange, report Exchange) error {
	var out strings.Builder
	out.WriteString("The real service and store, with signed tokens and webhooks, against a GitHub on loopback.\n" +
		"CALLS counts the requests to the Actions API that an answer took.\n")
	for _, chapter := range chapters {
		fmt.Fprintf(&out, "\n%s\n", chapter.Title)
		rows := [][]string{{"  TICK", "ANSWER", "CODE", "SOURCE", "CALLS", "THEN"}}
		for _, l := range chapter.Lines {
			rows = append(rows, []string{"  " + l.At.Format("Mon 02 Jan"), l.Answer, l.Code, l.Source, strconv.Itoa(l.Calls), l.Then})
		}
		fmt.Fprintln(&out, strings.Join(show.Table(rows, 0), "\n"))
	}
	out.WriteString("\nFinding a made-up organisation's costliest cron, and gating it (scan, adopt, lint)\n")
	for _, e := range exchanges {
		e.print(&out)
	}
	out.WriteString("\nWhat the ticks above cost and saved in their last month (report)\n")
	report.print(&out)
	for line := range strings.Lines(out.String()) {
		if _, err := fmt.Fprintln(w, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}

func (e Exchange) print(out *strings.Builder) {
	if out.WriteString("\n"); e.Remark != "" {
		fmt.Fprintf(out, "  # %s\n", e.Remark)
	}
	for line := range strings.Lines("$ " + e.Command + "\n" + e.Output) {
		out.WriteString("  " + line)
	}
}
