package console_test

import (
	"context"
	"fmt"
	"html"
	"io"
	"iter"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"duegate/internal/console"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
	"duegate/internal/store/memory"
	"duegate/internal/testkit/openapi"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// counted notes the store's listings and reads.
type counted struct {
	store.Store
	trips, scans atomic.Int64
}

func (c *counted) Get(ctx context.Context, key store.Key) (store.Document, error) {
	c.trips.Add(1)
	return c.Store.Get(ctx, key)
}

func (c *counted) List(ctx context.Context, partition string) iter.Seq2[store.Document, error] {
	if c.trips.Add(1); partition == "" {
		c.scans.Add(1)
	}
	return c.Store.List(ctx, partition)
}

const markup = `<img src=x onerror=alert(1)>`

// world has a job of acme/api, and one of acme/secret that waits for the same pool. Only the operator sees the second.
type world struct {
	*rig.Rig
	t              *testing.T
	db             *counted
	api            *sandbox.Repo
	reader, writer *sandbox.Person
	job, secretJob string
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, db: &counted{Store: memory.New()}}
	w.Rig = must(rig.Start(rig.Options{
		Store: w.db, Console: console.Beside, Wrap: openapi.Hold(t, "/console/v1/"),
		Settings: map[string]string{"DUEGATE_POOLS": "llm=1/1d"},
	}))
	t.Cleanup(w.Close)
	people, fields := w.GitHub.People(), rig.Fields{"job": markup, "pool": "llm", "cost": 3}
	w.api, w.reader, w.writer = w.GitHub.AddRepo("acme/api"), people.Add("rita", ""), people.Add("walt", "")
	people.Allow(w.reader, false, w.api)
	people.Allow(w.writer, true, w.api)
	w.job = must(w.Decide(w.api.Start(sandbox.Spec{}), fields)).DetailsURL
	w.secretJob = must(w.Decide(w.GitHub.AddRepo("acme/secret").Start(sandbox.Spec{}), fields)).DetailsURL
	return w
}

type browser struct {
	*world
	client *http.Client
	person *sandbox.Person
}

func (w *world) browser(person *sandbox.Person) browser {
	return browser{w, &http.Client{Jar: must(cookiejar.New(nil))}, person}
}

func (b browser) send(request *http.Request, status int, parts ...string) string {
	b.t.Helper()
	b.GitHub.People().AtBrowser(b.person)
	response := must(b.client.Do(request)) //nolint:bodyclose // The next line closes it.
	defer response.Body.Close()
	page := string(must(io.ReadAll(response.Body)))
	_, shown, _ := strings.Cut(page, "</nav>")
	if response.StatusCode != status || strings.Contains(page, markup) || strings.Contains(page, "ghu_") {
		b.t.Fatalf("%s gave %d, not %d, or markup or a token:\n%s", request.URL, response.StatusCode, status, shown)
	}
	for _, part := range parts {
		if text, absent := strings.CutPrefix(part, "!"); strings.Contains(html.UnescapeString(page), text) == absent {
			b.t.Errorf("%s fails %q:\n%s", request.URL, part, shown)
		}
	}
	return page
}

// get expects a status, and some parts. One that begins with ! must be absent.
func (b browser) get(address string, status int, parts ...string) string {
	b.t.Helper()
	if strings.HasPrefix(address, "/") {
		address = b.URL + "/console" + address
	}
	return b.send(must(http.NewRequestWithContext(b.t.Context(), http.MethodGet, address, nil)), status, parts...)
}

func find(page, pattern string) string {
	return html.UnescapeString(append(regexp.MustCompile(pattern).FindStringSubmatch(page), "", "")[1])
}

// fill follows a button of a page, and returns what makes its form's request.
func (b browser) fill(page, button, typed string) func() *http.Request {
	b.t.Helper()
	return b.submit(b.get(find(page, `href="([^"]*)">`+button), 200, "This touches"), typed)
}

func (b browser) submit(form, typed string) func() *http.Request {
	typed += "&token=" + url.QueryEscape(find(form, `id="control".*\s*.*value="([^"]*)"`))
	return func() *http.Request {
		request := must(http.NewRequestWithContext(b.t.Context(), http.MethodPost, find(form, `id="control".*action="([^"]*)"`), strings.NewReader(typed)))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		return request
	}
}

func TestEachPageShowsOnlyWhatItsViewerSees(t *testing.T) {
	w := newWorld(t)
	reader, operator := w.browser(w.reader), w.browser(w.Operator)
	reader.get(w.job, 200, "acme/api", markup, "is doing the work", "!Pause…")
	for _, page := range []string{"/", "/?sort=-cost&health=ok&page=9", "/pools", "/pool?name=llm", "/spend", "/spend?q=llm", "/spend.csv", "/log"} {
		reader.get(page, 200, "!secret", "!refusing 1", "!1 waiting")
		operator.get(page, 200)
	}
	operator.get("/pool?name=llm", 200, "acme/secret")
	missing := regexp.MustCompile(`value="[^"]*"`).ReplaceAllString
	if missing(reader.get(w.secretJob, 404), "") != missing(reader.get("/job?repository=77", 404), "") {
		t.Error("a hidden repository can be told from one that does not exist")
	}
	w.db.trips.Store(0)
	w.db.scans.Store(0)
	if operator.get(w.job, 200); w.db.trips.Load() > 4 || w.db.scans.Load() > 0 {
		t.Errorf("a job's page took %d round trips and %d scans", w.db.trips.Load(), w.db.scans.Load())
	}
	w.GitHub.People().Remove(w.reader)
	w.Clock.Advance(5 * time.Minute)
	reader.get(w.job, 404)
	w.GitHub.People().SetDown(true)
	operator.get("/", 503, "!acme/api")
}

func TestAFormChangesSomethingOnlyOnceAndOnlyInItsOwnSession(t *testing.T) {
	w := newWorld(t)
	writer, operator := w.browser(w.writer), w.browser(w.Operator)
	pause := writer.fill(writer.get(w.job, 200), "Pause…", "for=2h&reason="+url.QueryEscape(markup))
	forged := pause()
	forged.Header.Set("Sec-Fetch-Site", "cross-site")
	writer.send(forged, 403, "another site")
	operator.get("/", 200)
	operator.send(pause(), 403, "earlier session")
	writer.get("/log", 200, "Nobody has paused")

	paused := writer.send(pause(), 200, "Paused audit.yml of acme/api.", "walt paused")
	writer.send(writer.fill(paused, "Pause…", "for=soon&reason=kept")(), 400, "How long", `value="kept"`)
	writer.send(writer.fill(paused, "Pause…", "for=1h&reason=x")(), 409, "cut a longer pause short")
	writer.send(writer.fill(paused, "Resume…", "reason=over")(), 200, "Resumed")
	writer.send(pause(), 409, "sent before")
	writer.get("/log", 200, markup, "over")

	operator.send(operator.fill(operator.get(w.job, 200), "Pause…", "for=2h&reason=mine")(), 200)
	due := writer.fill(writer.get(w.job, 200, "!Resume…", "only an operator may lift"), "Run at the next tick…", "reason=x")
	w.Clock.Advance(9 * time.Hour)
	writer.send(due(), 401, "session had ended", "Sign in again")
	writer.get("/log", 200, "!made job")
}

func TestSignInLeadsOnlyToTheConsoleAndOnlyOnce(t *testing.T) {
	w := newWorld(t)
	b, callback := w.browser(w.reader), ""
	b.client.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		if next.URL.Path == "/console/callback" {
			callback = next.URL.String()
		}
		if address := next.URL.String(); !strings.HasPrefix(address, w.URL+"/console/") && !strings.HasPrefix(address, w.GitHub.URL+"/login/") {
			return fmt.Errorf("it led to %s", address)
		}
		return nil
	}
	for _, to := range []string{"https://elsewhere.invalid/console/", "//elsewhere.invalid", "/console/../healthz", "/console/sign-in"} {
		b.get("/sign-in?to="+url.QueryEscape(to), 200, "acme/api")
	}
	b.get(callback, 400, "Sign in again")
	w.browser(w.reader).get(callback, 400, "Sign in again", "!acme/api")
}

func TestALargeFleetIsCachedAndShowsAControlAtOnce(t *testing.T) {
	w := newWorld(t)
	var candidates []string
	for n := range 200 {
		candidates = append(candidates, fmt.Sprint("part-", n))
	}
	for _, name := range []string{"acme/m1", "acme/m2", "acme/m3"} {
		must(w.Select(w.GitHub.AddRepo(name).Start(sandbox.Spec{}), rig.Fields{"job": "audit", "candidates": candidates}))
	}
	operator := w.browser(w.Operator)
	if page := operator.get("/", 200, "1 to 50 of 602", `!id="cached"`); len(page) > 300_000 {
		t.Errorf("the first page is %d bytes", len(page))
	}
	w.Clock.Advance(20 * time.Second)
	w.db.scans.Store(0)
	operator.send(operator.fill(operator.get(w.job, 200), "Pause…", "for=2h&reason=drill")(), 200)
	if operator.get("/?health=paused", 200, "read 20 seconds ago", "1 found"); w.db.scans.Load() > 0 {
		t.Error("it scanned again")
	}
}

func TestDamagedRecordsAreNamedAndLeaveThePageSmall(t *testing.T) {
	w := newWorld(t)
	tear := func(name string) {
		doc := must(w.db.Get(t.Context(), store.Key{Partition: fmt.Sprint("repository/", w.api.ID), Name: name}))
		doc.Format, doc.Body = max(doc.Format, 1), []byte("noise")
		must(0, w.db.Commit(t.Context(), store.Write{Document: doc}))
	}
	tear("audit.yml")
	w.browser(w.reader).get(w.job, 200, "audit.yml of acme/api", "!has been forgotten")
	for n := range 299 {
		tear(fmt.Sprintf("torn-%03d.yml", n))
	}
	w.browser(w.Operator).get("/", 200, "300 records could not be read", "297 more records", "And 250 more", "!torn-298")
}

func TestThePoolsPageTellsOfAPausedPool(t *testing.T) {
	w := newWorld(t)
	operator := w.browser(w.Operator)
	operator.send(operator.fill(operator.get("/pool?name=llm", 200), "Pause this pool…", "for=2h&reason=drill")(), 200)
	w.browser(w.reader).get("/pools", 200, "The pool llm</b> is paused", "!Resume…")
}

func TestAPatternThatWasTypedIsShownBeforeAnythingIsPaused(t *testing.T) {
	w := newWorld(t)
	operator := w.browser(w.Operator)
	const typed = "for=2h&reason=drill&pattern=acme/a*"
	shown := operator.send(operator.fill(operator.get("/", 200), "Pause…", typed)(), 200, "Nothing has changed yet", "Pause acme/a*", "1 clock in", `value="drill"`)
	operator.send(operator.submit(shown, typed+"&preview=yes")(), 200, "Pause acme/a*", "!Nothing has changed yet")
	operator.get("/log", 200, "Nobody has paused")
	operator.send(operator.submit(shown, typed)(), 200, "Paused acme/a*.", "!The fleet is paused")
}
