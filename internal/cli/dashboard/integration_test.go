//go:build integration

package dashboard

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"duegate/core"
	"duegate/internal/testkit/browser"
)

const markup = `</td></script><img src=x onerror="document.title='ran'">'"`

// largeFleet has 2,000 clocks. Repository n last ran n+1 days ago, and every hundredth is silent. One more has never
// run, and has markup for every name.
func largeFleet() Fleet {
	fleet := named(markup)
	fleet.Clocks[0].LastRunAt = nil
	for n := range 1999 {
		clock := weekly(fmt.Sprintf("acme/app-%d", n), core.HealthOK)
		clock.LastRunAt, clock.Recent = daysAgo(float64(n+1)), nil
		for week := 20; week > 0; week-- {
			clock.Recent = append(clock.Recent, core.Attempt{RunID: int64(week), At: *daysAgo(float64(7 * week)), Spent: true})
		}
		if n%100 == 0 {
			clock.Health, clock.Hint, clock.Scope = core.HealthSilent, new("Enable it."), strings.Repeat("deep", 40)
		}
		fleet.Clocks = append(fleet.Clocks, clock)
	}
	sortClocks(fleet.Clocks)
	return fleet
}

type tab struct {
	*testing.T
	ctx context.Context
}

func (t tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(t.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

// expect compares what a script gives, as text.
func (t tab) expect(script, want string) {
	t.Helper()
	got, err := chromedp.Run(t.ctx, chromedp.Evaluate[string]("(async () => String(await ("+script+")))()", chromedp.EvalAwaitPromise))
	if err != nil || got != want {
		t.Errorf("%s\n got %q, %v\nwant %q", script, got, err, want)
	}
}

func (t tab) expectRows(count int, first ...string) {
	t.Helper()
	t.expect(`document.querySelectorAll("tbody").length`, fmt.Sprint(count))
	t.expect(fmt.Sprintf(`[...document.querySelectorAll(".clock b")].slice(0, %d).map(b => b.textContent)`, len(first)), strings.Join(first, ","))
}

func (t tab) press(selector string) {
	t.Helper()
	t.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(kb.Enter))
}

// search sends the slash as one event, as a keyboard does. KeyEvent would type it even though the page takes it.
func (t tab) search(text string) {
	t.Helper()
	if _, err := chromedp.Call(t.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "/", Text: "/"}); err != nil {
		t.Fatal(err)
	}
	t.do(chromedp.KeyEvent(text))
}

func (t tab) prefer(scheme string) {
	t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(t.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		t.Fatal(err)
	}
}

func TestIntegrationTheDashboardWithTwoThousandClocks(t *testing.T) {
	page := render(t, Page{Fleet: largeFleet(), APIURL: "https://api.github.example"})
	var strays atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			fmt.Fprint(w, page)
		} else if r.URL.Path != "/favicon.ico" {
			strays.Add(1)
		}
	}))
	defer server.Close()
	visit := func(name string, test func(tab), first ...chromedp.Action[chromedp.Void]) {
		t.Run(name, func(t *testing.T) {
			opened := tab{t, browser.Start(t)}
			opened.do(append(first, chromedp.EmulateViewport(1280, 800), chromedp.Navigate(server.URL))...)
			test(opened)
		})
	}

	visit("search and filter", func(t tab) {
		t.expectRows(100, "acme/app-0", "acme/app-100")
		t.expect(`document.querySelector("#age").textContent.replace(/\d+/, "N")`, "That was N days ago.")
		t.expect(`document.querySelector("#shown").textContent`, "2,000 in all; the first 100 are shown")
		t.search("AUDIT app-190")
		t.expectRows(11, "acme/app-1900", "acme/app-190")
		t.press(".tally.silent")
		t.expectRows(1, "acme/app-1900")
		t.search(" nowhere")
		t.expect(`document.querySelector("#shown").textContent`, "0 of 2,000 match")
		t.press("#reset")
		t.press("#more")
		t.expectRows(2000, "acme/app-0")
		t.expect(`document.activeElement.closest("tbody") === document.querySelectorAll("tbody")[100]`, "true")
	})
	visit("sort", func(t tab) {
		t.press("th:nth-child(6) button")
		t.expectRows(100, "acme/app-1998", "acme/app-1997")
		t.do(chromedp.KeyEvent(kb.Enter))
		t.expectRows(100, "acme/app-0", "acme/app-1")
		t.expect(`[...document.querySelectorAll("[aria-sort]")].map(th => th.textContent + " " + th.ariaSort)`, "Last ran descending")
		t.press("th:nth-child(2) button")
		t.expectRows(100, "acme/"+markup, "acme/app-0", "acme/app-1", "acme/app-2")
	})
	visit("markup stays text", func(t tab) {
		t.search("<img")
		t.expectRows(1, "acme/"+markup)
		for _, place := range []string{".job", ".hint", "#pauses bdi", "#pools b", ".faults b"} {
			t.expect(fmt.Sprintf(`document.querySelector(%q).textContent`, place), markup)
		}
		t.expect(`[document.images.length, document.scripts.length, document.title]`, "0,1,21 clocks need attention · duegate")
		// Were any to get through, the policy would refuse its requests and scripts.
		t.expect(`fetch("/stray").then(() => "sent", () => "refused")`, "refused")
		t.expect(`(document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = 1"})), window.ran)`, "undefined")
	})
	visit("light, dark and narrow", func(t tab) {
		const background = `getComputedStyle(document.body).backgroundColor`
		t.prefer("dark")
		t.expect(background, "rgb(15, 19, 24)")
		t.prefer("light")
		t.expect(background, "rgb(246, 247, 249)")
		for _, width := range []int64{320, 768, 1160, 1280} {
			t.do(chromedp.EmulateViewport(width, 800))
			t.expect(`document.documentElement.scrollWidth - document.documentElement.clientWidth`, "0")
		}
	})
	visit("without its script", func(t tab) {
		t.expect(`[...document.querySelectorAll("tbody")].filter(rows => rows.checkVisibility()).length`, "2000")
	}, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
		return err
	}))
	if n := strays.Load(); n > 0 {
		t.Errorf("the page made %d requests", n)
	}
}
