package cli

import (
	"fmt"
	"io"
	"time"

	"duegate/internal/show"
)

// WantsColour says whether standard output may be coloured. Colours go through Verbatim.
func (p *Process) WantsColour() bool {
	return p.StdoutIsTerminal && p.Getenv("TERM") != "dumb" && p.Getenv("NO_COLOR") == ""
}

// Count is [show.Count].
func Count(n int, one, many string) string { return show.Count(n, one, many) }

const (
	progressDelay  = time.Second
	progressPeriod = 200 * time.Millisecond
	eraseLine      = "\r\x1b[K"
)

// Progress counts what has been read on one line of a terminal, once the work has proved to be long.
// It is not safe for concurrent use.
type Progress struct {
	out           io.Writer
	now           func() time.Time
	one, many     string
	wanted, shown bool
	next          time.Time
	read          int
}

// StartProgress takes the name of what is counted, in the singular and the plural.
func (p *Process) StartProgress(one, many string) *Progress {
	return &Progress{
		out: Verbatim(p.Stderr), now: p.Now, one: one, many: many,
		wanted: p.StderrIsTerminal && p.Getenv("TERM") != "dumb", next: p.Now().Add(progressDelay),
	}
}

// Step counts one more.
func (s *Progress) Step() {
	s.read++
	if now := s.now(); s.wanted && !now.Before(s.next) {
		fmt.Fprintf(s.out, "%sRead %s...", eraseLine, Count(s.read, s.one, s.many))
		s.shown, s.next = true, now.Add(progressPeriod)
	}
}

// End erases the line.
func (s *Progress) End() {
	if s.shown {
		fmt.Fprint(s.out, eraseLine)
	}
}
