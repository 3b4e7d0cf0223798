//go:build integration

package dashboard

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"duegate/internal/testkit/browser"
)

// Tab is a browser that shows a page. It is exported for the tests that get their fleet from the demo.
type Tab struct {
	*testing.T
	ctx context.Context
	url string
}

func (t Tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(t.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

// Expect compares what a script gives, as text.
func (t Tab) Expect(script, want string) {
	t.Helper()
	got, err := chromedp.Run(t.ctx, chromedp.Evaluate[string]("(async () => String(await ("+script+")))()", chromedp.EvalAwaitPromise))
	if err != nil || got != want {
		t.Errorf("%s\n got %q, %v\nwant %q", script, got, err, want)
	}
}

func (t Tab) ExpectRows(count int, first ...string) {
	t.Helper()
	t.Expect(`document.querySelectorAll("tbody").length`, fmt.Sprint(count))
	t.Expect(fmt.Sprintf(`[...document.querySelectorAll(".clock b")].slice(0, %d).map(b => b.textContent)`, len(first)), strings.Join(first, ","))
}

func (t Tab) Press(selector string) {
	t.Helper()
	t.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(kb.Enter))
}

// Search sends the slash as one event, as a keyboard does. KeyEvent would type it even though the page takes it.
func (t Tab) Search(text string) {
	t.Helper()
	if _, err := chromedp.Call(t.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "/", Text: "/"}); err != nil {
		t.Fatal(err)
	}
	t.do(chromedp.KeyEvent(text))
}

func (t Tab) prefer(scheme string) {
	t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(t.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		t.Fatal(err)
	}
}

// Open shows a page at a desktop's width, when it is of an age. The page must ask for nothing more.
func Open(t *testing.T, page Page, age time.Duration, first ...chromedp.Action[chromedp.Void]) Tab {
	t.Helper()
	html := render(t, page)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, html)
		case "/elsewhere":
			fmt.Fprint(w, "<!doctype html><p id=elsewhere>Another page")
		case "/favicon.ico":
		default:
			t.Errorf("the page asked for %s", r.URL)
		}
	}))
	t.Cleanup(server.Close)
	tab := Tab{t, browser.Start(t), server.URL}
	clock := cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: fmt.Sprintf("Date.now = () => %d", page.At.Add(age).UnixMilli())}
	if _, err := chromedp.Call(tab.ctx, cdppage.AddScriptToEvaluateOnNewDocument, clock); err != nil {
		t.Fatal(err)
	}
	tab.do(append(first, chromedp.EmulateViewport(1280, 800), chromedp.Navigate(server.URL))...)
	return tab
}

func (t Tab) Resize(width int64) {
	t.Helper()
	t.do(chromedp.EmulateViewport(width, 800))
}

// ExpectSeen compares the text of the visible elements that a selector finds.
func (t Tab) ExpectSeen(selector string, want ...string) {
	t.Helper()
	t.Expect(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility())
		.map(e => (e.innerText ?? e.textContent).replace(/\s+/g, " ").trim()).join("\n")`, selector), strings.Join(want, "\n"))
}
