package dashboard

import (
	"crypto/sha256"
	_ "embed" // The page's parts are files of their own.
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/github"
	"duegate/internal/show"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed row.html
	rowHTML string
	//go:embed page.css
	pageCSS string
	//go:embed spend.html
	spendHTML string
	//go:embed spend.css
	spendCSS string
	//go:embed page.js
	pageJS string
)

var pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{
	"plain": show.Plain, "moment": core.Moment, "subject": pauseSubject,
	"share": share, "spent": spent, "low": low, "drawnOn": drawnOn, "use": poolUse, "line": poolLine,
	"dollars": OrUnknown, "outside": outsideOrUnknown,
	"count":    func(n int64, one, many string) string { return show.Count(int(n), one, many) },
	"patterns": show.Patterns, "ending": ending, "override": describeOverride,
	"meaning": func(health core.Health) string { return meanings[health] },
	"time":    timeElement,
}).Parse(pageHTML + rowHTML + spendHTML))

// timeElement has the exact time, which stays true however old the page is. The script words it as "3h ago".
func timeElement(t time.Time) template.HTML {
	return template.HTML(`<time datetime="` + t.UTC().Format(time.RFC3339) + `">` + core.Moment(t) + `</time>`)
}

var meanings = map[core.Health]string{
	core.HealthSilent: "stopped asking", core.HealthMiswired: "runs, no work seen", core.HealthOverdue: "due for too long",
	core.HealthDeclined: "its own if: skips it", core.HealthFailing: "last run failed", core.HealthPaused: "held on purpose",
	core.HealthRetired: "renamed or gone", core.HealthOK: "on schedule",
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
	style, script := strings.ReplaceAll(pageCSS+spendCSS, "\r", ""), strings.ReplaceAll(pageJS, "\r", "")
	return pageTemplate.Execute(w, map[string]any{
		"Page": p, "Rows": rows, "Tallies": p.tallies(), "Headline": p.headline(), "Size": p.size(),
		"Pools":  folded(p.poolsByNeed(), pressed),
		"Spend":  newSpendPanel(p.Spend),
		"Pauses": folded(p.Pauses, core.Pause.WholeFleet),
		"Style":  template.CSS(style), "Script": template.JS(script),
		"Policy": fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'",
			policyHash(style), policyHash(script)),
	})
}

// fold is a panel's list, of which the rest is shown on request so that it does not push the clocks off a phone.
type fold[T any] struct{ First, Rest []T }

// folded keeps the urgent items in view, however many they are. They must come first.
func folded[T any](items []T, urgent func(T) bool) fold[T] {
	shown := min(len(items), 3)
	for shown < len(items) && (urgent(items[shown]) || shown == len(items)-1) { // Folding one item away saves nothing.
		shown++
	}
	return fold[T]{items[:shown], items[shown:]}
}

func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
