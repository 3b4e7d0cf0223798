package dashboard

import (
	"crypto/sha256"
	_ "embed" // The page's parts are files of their own.
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"
	"time"

	"duegate/core"
	"duegate/internal/fleet"
	"duegate/internal/links"
	"duegate/internal/show"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed parts.html
	partsHTML string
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

// Templates are the parts that every page shares. Each call makes a new set, to which the caller can add.
func Templates() *template.Template {
	return template.Must(template.New("page").Funcs(functions).Parse(partsHTML + rowHTML + spendHTML))
}

var pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(Templates().Parse(pageHTML)) })

var functions = template.FuncMap{
	"plain": show.Plain, "moment": core.Moment, "subject": pauseSubject,
	"lower": strings.ToLower, "dollars": OrUnknown, "outside": outsideOrUnknown,
	"count":    func(n int64, one, many string) string { return show.Count(int(n), one, many) },
	"patterns": show.Patterns, "ending": ending, "override": describeOverride,
	"meaning": func(health core.Health) string { return meanings[health] },
	"time":    timeElement, "foldFaults": foldFaults,
}

// timeElement has the exact time, which stays true however old the page is. The script words it as "3h ago".
func timeElement(t time.Time) template.HTML {
	return template.HTML(`<time datetime="` + t.UTC().Format(time.RFC3339) + `">` + core.Moment(t) + `</time>`)
}

var meanings = map[core.Health]string{
	core.HealthSilent: "stopped asking", core.HealthMiswired: "runs, no work seen", core.HealthOverdue: "due for too long",
	core.HealthDeclined: "its own if: skips it", core.HealthFailing: "last run failed", fleet.Late: "due, kept waiting", core.HealthPaused: "held on purpose",
	core.HealthRetired: "renamed or gone", core.HealthOK: "on schedule",
}

// Page is a snapshot as HTML: one file that loads nothing, or a part of the console.
type Page struct {
	Fleet
	// APIURL is the GitHub API whose web pages the links lead to.
	APIURL string
	// MadeUp marks the demo's fleet.
	MadeUp bool
	// Console is empty for a file.
	Console links.Console
}

// Assets are a page's style and script, and the policy that allows those and nothing else.
type Assets struct {
	Style  template.CSS
	Script template.JS
	Policy string
}

// NewAssets adds to the shared style. The policy says nothing of forms.
func NewAssets(moreCSS string) Assets {
	// A browser hashes the text after it has dropped the carriage returns that a checkout may have added.
	style, script := strings.ReplaceAll(pageCSS+spendCSS+moreCSS, "\r", ""), strings.ReplaceAll(pageJS, "\r", "")
	return Assets{template.CSS(style), template.JS(script),
		fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'", policyHash(style), policyHash(script))}
}

// Write renders the file.
func (p Page) Write(w io.Writer) error {
	return pageTemplate().Execute(w, map[string]any{
		"Page": p, "Assets": NewAssets(""), "Rows": p.Rows(p.Outline()),
		"Pools":  folded(p.PoolsByNeed(), func(pool Pool) bool { return pool.State() != "" }),
		"Pauses": folded(p.Pauses, core.Pause.WholeFleet),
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

// faultList leaves the clocks in view and the page small, even if a rollback has left every record too new to read.
type faultList struct {
	fold[fleet.Fault]
	Folded, Unlisted int
}

func foldFaults(faults []fleet.Fault) faultList {
	const mostListed = 50
	list := folded(faults[:min(len(faults), mostListed)], func(fleet.Fault) bool { return false })
	return faultList{list, len(faults) - len(list.First), max(len(faults)-mostListed, 0)}
}

func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
