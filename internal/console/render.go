package console

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"duegate/internal/dashboard"
	"duegate/internal/fleet"
	"duegate/internal/links"
)

var (
	//go:embed pages/*.html
	pageFiles embed.FS
	//go:embed pages/console.css
	consoleCSS string

	assets    = sync.OnceValue(func() dashboard.Assets { return dashboard.NewAssets(consoleCSS) })
	templates = sync.OnceValue(func() *template.Template {
		return template.Must(dashboard.Templates().Funcs(template.FuncMap{"sentence": sentence}).ParseFS(pageFiles, "pages/*.html"))
	})
)

// frame is what surrounds every page.
type frame struct {
	Title string
	// Tab is the part of the console that the page is in.
	Tab    string
	Links  links.Console
	Assets dashboard.Assets
	MadeUp bool
	Viewer fleet.Actor
	// Token is that of the form to sign out. It is empty for somebody who is not signed in.
	Token string
	// Done says what the control that led here did.
	Done string
	Body template.HTML
}

const (
	doneCookie = "done"
	doneLife   = time.Minute
)

var tabs = map[string]string{"fleet": "fleet", "job": "fleet", "jobs": "fleet", "pools": "pools", "pool": "pools", "spending": "spend", "log": "log"}

// show renders a page whole before it sends any of it.
func (v *visit) show(status int, page, title string, view any) (err error) {
	c := v.console
	var body, whole bytes.Buffer
	if err := templates().ExecuteTemplate(&body, page+".html", view); err != nil {
		return err
	}
	f := frame{Title: title, Tab: tabs[page], Links: c.links, Assets: assets(), MadeUp: c.MadeUp, Viewer: v.actor, Body: template.HTML(body.String())}
	if v.session.ID != "" && v.actor.Name != "" {
		if f.Token, err = v.formToken(); err != nil {
			return err
		}
		f.Done, _ = takeCookie[string](v, doneCookie)
	}
	if err := templates().ExecuteTemplate(&whole, "frame.html", f); err != nil {
		return err
	}
	// A search that is sent after the session has ended goes on to GitHub.
	v.w.Header().Set("Content-Security-Policy", f.Assets.Policy+"; frame-ancestors 'none'; form-action 'self' "+c.site+"/")
	v.send(status, "text/html; charset=utf-8", whole.Bytes())
	return nil
}

func (v *visit) page(snapshot fleet.Snapshot) dashboard.Page {
	return dashboard.Page{Fleet: dashboard.Fleet(snapshot), APIURL: v.console.service.Settings.GitHubAPIURL, MadeUp: v.console.MadeUp, Console: v.console.links}
}

// message is a page with nothing of the fleet on it.
type message struct {
	Title, Text string
	// Retry leads through a new sign-in, and Home to the fleet.
	Retry, Home string
	// Access explains why somebody may see less than they expect.
	Access bool
}

var refusalTitles = map[string]string{
	fleet.NotFound: "Not found", fleet.Forbidden: "You may not do that", fleet.Repeated: "Already done", "sign_in_failed": "You are not signed in",
	"session_ended": "Your session has ended", "stale_form": "Nothing has changed", "cross_site": "Nothing has changed", "bad_request": "That address is not right",
}

func (v *visit) showRefusal(r *refusal) {
	said := message{Title: refusalTitles[r.Code], Text: sentence(r.Message), Home: v.console.links.To(""), Access: r.Code == fleet.NotFound}
	if said.Title == "" {
		said.Title = "Something went wrong"
	}
	if r.retry != "" {
		said.Retry, said.Home = v.console.links.To("sign-in", "to", r.retry), ""
	}
	if v.show(r.status, "message", said.Title, said) != nil {
		v.send(http.StatusInternalServerError, "text/plain; charset=utf-8", []byte(said.Text))
	}
}

// sentence turns an error's words into a sentence.
func sentence(text string) string {
	runes := []rune(strings.TrimSuffix(text, "."))
	if len(runes) == 0 {
		return ""
	}
	runes[0] = unicode.ToUpper(runes[0])
	return string(runes) + "."
}

// with is the address of the present page, with some values of its query replaced. It leads to the first page of a list.
func (v *visit) with(changes ...string) string {
	var query []string
	for name := range v.URL.Query() {
		if name != "page" && name != "before" && !slices.Contains(evens(changes), name) {
			query = append(query, name, v.FormValue(name))
		}
	}
	return v.console.links.To(strings.TrimPrefix(v.URL.Path, links.Root), append(query, changes...)...)
}

func evens(pairs []string) (names []string) {
	for pair := range slices.Chunk(pairs, 2) {
		names = append(names, pair[0])
	}
	return names
}

// link is a choice among some, such as a count that filters or a column that sorts.
type link struct {
	Text, URL string
	Current   bool
}

// pager cuts a long list into pages.
type pager struct {
	From, To, Total int
	Previous, Next  string
}

const pageSize = 50

func (v *visit) pagerOf(total int) pager {
	page, _ := strconv.Atoi(v.FormValue("page"))
	page = max(min(page, (total+pageSize-1)/pageSize), 1)
	p := pager{From: (page - 1) * pageSize, To: min(page*pageSize, total), Total: total}
	if page > 1 {
		p.Previous = v.with("page", strconv.Itoa(page-1))
	}
	if p.To < total {
		p.Next = v.with("page", strconv.Itoa(page+1))
	}
	return p
}

// Range says which of the list are shown.
func (p pager) Range() string {
	return fmt.Sprintf("%s to %s of %s", humanize.Comma(int64(p.From+1)), humanize.Comma(int64(p.To)), humanize.Comma(int64(p.Total)))
}
