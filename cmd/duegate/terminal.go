package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/mattn/go-isatty"

	"duegate/internal/cli/dashboard"
)

// isTerminal is a variable so that tests can have a terminal.
var isTerminal = func(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && isatty.IsTerminal(file.Fd())
}

func (p *process) takesEscapes(w io.Writer) bool { return isTerminal(w) && p.getenv("TERM") != "dumb" }

func (p *process) wantsColour() bool { return p.takesEscapes(p.stdout) && p.getenv("NO_COLOR") == "" }

const (
	progressDelay  = time.Second
	progressPeriod = 200 * time.Millisecond
	eraseLine      = "\r\x1b[K"
)

// scanProgress counts workflows on one line of a terminal, once a scan has proved to be long.
type scanProgress struct {
	p             *process
	wanted, shown bool
	next          time.Time
	read          int
}

func startScan(p *process) *scanProgress {
	return &scanProgress{p: p, wanted: p.takesEscapes(p.stderr), next: p.now().Add(progressDelay)}
}

func (s *scanProgress) step() {
	s.read++
	if now := s.p.now(); s.wanted && !now.Before(s.next) {
		fmt.Fprintf(s.p.stderr, "%sRead %s...", eraseLine, dashboard.Count(s.read, "workflow", "workflows"))
		s.shown, s.next = true, now.Add(progressPeriod)
	}
}

func (s *scanProgress) end() {
	if s.shown {
		fmt.Fprint(s.p.stderr, eraseLine)
	}
}
