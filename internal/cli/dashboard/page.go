package dashboard

import (
	"crypto/sha256"
	_ "embed" // The page's parts are files of their own.
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/cli"
	"duegate/internal/github"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

var pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{
	"plain": cli.Plain, "moment": moment, "relative": relative, "compact": compact, "subject": pauseSubject,
	"meaning": func(health core.Health) string { return meanings[health] },
	"iso":     func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
}).Parse(pageHTML))

var meanings = map[core.Health]string{
	core.HealthSilent: "stopped asking", core.HealthMiswired: "runs, no work seen", core.HealthOverdue: "due for too long",
	core.HealthFailing: "last run failed", core.HealthPaused: "held on purpose", core.HealthRetired: "renamed or gone",
	core.HealthOK: "on schedule",
}

// Page is a snapshot as one HTML file that loads nothing.
type Page struct {
	Fleet
	// APIURL is the GitHub API whose web pages the links lead to.
	APIURL string
	// MadeUp marks the demo's fleet.
	MadeUp bool
}

// Write renders the page.
func (p Page) Write(w io.Writer) error {
	site := github.SiteURL(p.APIURL)
	rows := make([]row, len(p.Clocks))
	for i, clock := range p.Clocks {
		rows[i] = newRow(clock, site, p.At)
	}
	// A browser hashes the text after it has dropped the carriage returns that a checkout may have added.
	style, script := strings.ReplaceAll(pageCSS, "\r", ""), strings.ReplaceAll(pageJS, "\r", "")
	return pageTemplate.Execute(w, map[string]any{
		"Page": p, "Rows": rows, "Tallies": p.tallies(), "Headline": p.headline(), "Size": p.size(), "Only": p.Filter.describe(),
		"Style": template.CSS(style), "Script": template.JS(script),
		"Policy": fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'",
			policyHash(style), policyHash(script)),
	})
}

func (p Page) headline() string {
	unhealthy := 0
	for _, clock := range p.Clocks {
		if clock.Health.Unhealthy() {
			unhealthy++
		}
	}
	switch {
	case unhealthy > 0:
		return cli.Count(unhealthy, "clock needs", "clocks need") + " attention"
	case len(p.Faults) > 0:
		return cli.Count(len(p.Faults), "record", "records") + " could not be read"
	case len(p.Clocks) == 0:
		return "No clocks"
	}
	return "No clock needs attention"
}

func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// row is a clock as the page shows it.
type row struct {
	core.Status
	// Rank is 0 for the worst health.
	Rank                    int
	WorkflowURL, Cadence    string
	Advice                  []phrase
	Asked, Ran, Failed, Due instant
	Timeline                timeline
}

// instant is a cell that holds a time, and perhaps a link to the run of that time.
type instant struct {
	At        *time.Time
	Text, URL string
}

func newRow(clock core.Status, site string, now time.Time) row {
	owner, name, _ := strings.Cut(clock.Repository, "/")
	actions := site + "/" + url.PathEscape(owner) + "/" + url.PathEscape(name) + "/actions"
	runURL := func(attempt core.Attempt) string { return fmt.Sprintf("%s/runs/%d", actions, attempt.RunID) }
	r := row{
		Status: clock, Rank: slices.Index(core.Healths(), clock.Health), Cadence: cadence(clock),
		WorkflowURL: actions + "/workflows/" + url.PathEscape(clock.Workflow),
		Asked:       instant{At: clock.LastAskedAt, Text: since(clock.LastAskedAt, now)},
		Ran:         instant{At: clock.LastRunAt, Text: since(clock.LastRunAt, now)},
		Failed:      instant{At: clock.LastFailedAt, Text: lastFailed(clock, now)},
		Due:         instant{At: dueAt(clock, now), Text: nextDue(clock, now)},
		Timeline:    newTimeline(clock, now, runURL),
	}
	if clock.Health != core.HealthPaused { // The pauses have a list of their own.
		r.Advice = phrases(cli.Plain(orEmpty(clock.Hint)))
	}
	for _, attempt := range clock.Recent {
		if attempt.Spent {
			r.Ran.URL = runURL(attempt)
		}
		if attempt.Failure != "" {
			r.Failed.URL = runURL(attempt)
		}
	}
	return r
}

// phrase is a part of a hint: prose, then perhaps the name of a command or an input.
type phrase struct{ Prose, Code string }

var codeSpan = regexp.MustCompile("`[a-z_: ]+`")

func phrases(hint string) []phrase {
	var parts []phrase
	for hint != "" {
		span := codeSpan.FindStringIndex(hint)
		if span == nil {
			return append(parts, phrase{Prose: hint})
		}
		parts = append(parts, phrase{Prose: hint[:span[0]], Code: hint[span[0]+1 : span[1]-1]})
		hint = hint[span[1]:]
	}
	return parts
}
