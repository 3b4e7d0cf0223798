package scan

import (
	"fmt"
	"io"
	"time"

	"duegate/internal/cli"
)

const (
	redrawPeriod = 200 * time.Millisecond
	eraseLine    = "\r\x1b[K"
)

// meter shows progress on one line of a terminal. A wait for a rate limit is told in a log too, where it would pass for a hang.
type meter struct {
	out      io.Writer
	now      func() time.Time
	terminal bool

	drawnAt, toldOfWait time.Time
}

func newMeter(p *cli.Process) *meter {
	return &meter{out: cli.Verbatim(p.Stderr), now: p.Now, terminal: p.StderrIsTerminal && p.Getenv("TERM") != "dumb"}
}

func (m *meter) show(p Progress) {
	now := m.now()
	// The reads that were under way each bring the same limit, a moment apart.
	if p.WaitsUntil.After(now) && !now.Before(m.toldOfWait) {
		m.erase()
		fmt.Fprintf(m.out, "Waiting %v for GitHub's rate limit to end.\n", p.WaitsUntil.Sub(now).Round(time.Second))
		m.toldOfWait = p.WaitsUntil
	}
	if !m.terminal || now.Sub(m.drawnAt) < redrawPeriod {
		return
	}
	text := "Listing the repositories"
	if p.Repositories > 0 {
		text = fmt.Sprintf("Scanned %d of %s", p.Read, cli.Count(p.Repositories, "repository", "repositories"))
	}
	fmt.Fprintf(m.out, "%s%s (%s)...", eraseLine, text, cli.Count(p.Calls, "call", "calls"))
	m.drawnAt = now
}

func (m *meter) erase() {
	if !m.drawnAt.IsZero() {
		fmt.Fprint(m.out, eraseLine)
		m.drawnAt = time.Time{}
	}
}
