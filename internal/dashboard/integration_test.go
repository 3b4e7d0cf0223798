//go:build integration

package dashboard

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/fleet"
)

const markup = `</td></script><img src=x onerror="document.title='ran'">'"`

// In a largeFleet, repository n last ran n+1 days ago, and every hundredth is silent. One clock has never run, and has
// markup for every name.
func largeFleet(clocks int) Page {
	view := named(markup)
	view.Clocks[0].LastRunAt = nil
	for n := range clocks - 1 {
		clock := weekly(fmt.Sprintf("acme/app-%d", n), core.HealthOK)
		clock.LastRunAt, clock.Recent = daysAgo(float64(n+1)), nil
		for week := 20; week > 0; week-- {
			clock.Recent = append(clock.Recent, core.Attempt{RunID: int64(week), At: *daysAgo(float64(n + 7*week - 6)), Spent: true})
		}
		if n%100 == 0 {
			clock.Health, clock.UnderlyingHealth, clock.Scope = core.HealthSilent, core.HealthSilent, strings.Repeat("deep", 40)
			clock.Advice = core.Advice{Text: "Enable it, or:", Remedy: core.RemedyForget}
		}
		view.Clocks = append(view.Clocks, clock)
	}
	fleet.SortClocks(view.Clocks)
	return Page{Fleet: view, APIURL: "https://api.github.example"}
}

func TestIntegrationTwoThousandClocksAreSearchedAndSortedByKeyboard(t *testing.T) {
	tab := Open(t, largeFleet(2000), 0)
	tab.ExpectRows(100, "acme/app-0", "acme/app-100")
	tab.ExpectSeen("#shown", "2,000 in all; the first 100 are shown")
	tab.Search("AUDIT app-190")
	tab.ExpectRows(11, "acme/app-1900", "acme/app-190")
	tab.Press(".tally.silent")
	tab.ExpectRows(1, "acme/app-1900")
	tab.Search(" nowhere")
	tab.ExpectSeen("#shown, #nothing", "0 of 2,000 match", "No clock matches.")
	tab.Press("#reset")

	tab.Press("th [value=ran]")
	tab.ExpectRows(100, "acme/app-1998", "acme/app-1997")
	tab.do(chromedp.KeyEvent(kb.Enter))
	tab.ExpectRows(100, "acme/app-0", "acme/app-1")
	tab.Expect(`[...document.querySelectorAll("[aria-sort]")].map(th => th.textContent + " " + th.ariaSort)`, "Last ran descending")
	tab.Press("th [value=clock]")
	tab.ExpectRows(100, "acme/"+markup, "acme/app-0", "acme/app-1", "acme/app-2")
}

func TestIntegrationTheViewIsKept(t *testing.T) {
	tab := Open(t, largeFleet(211), 0)
	tab.Search("app-1")
	tab.Press(".tally.ok")
	tab.Press("#more")
	tab.Expect(`document.activeElement.closest("tbody") === document.querySelectorAll("tbody")[100]`, "true")
	tab.Press("th [value=ran]")
	tab.do(chromedp.Focus(chromedp.CSS("#exact")), chromedp.KeyEvent(" "))
	const address = "#q=app-1&health=ok&all=1&sort=ran&exact=1"
	expectTheView := func() {
		t.Helper()
		tab.ExpectRows(110, "acme/app-199", "acme/app-198")
		tab.ExpectSeen("[aria-pressed=true] .health, [aria-sort], tbody:first-of-type [data-label=Asked]", "ok", "Last ran", "2025-05-04 06:00 UTC")
		tab.Expect(`[location.hash, search.value, exact.checked]`, address+",app-1,true")
	}
	expectTheView()
	tab.do(chromedp.Reload())
	expectTheView()

	tab.Expect(`(scrollTo(0, 6000), scrollY)`, "6000")
	tab.do(chromedp.Navigate(tab.url+"/elsewhere"), chromedp.NavigateBack())
	expectTheView()
	tab.Expect(`new Promise(done => requestAnimationFrame(() => done(scrollY)))`, "6000")
	tab.do(chromedp.Navigate(tab.url+"/elsewhere"), chromedp.Navigate(tab.url+"/"+address))
	expectTheView()

	tab.Expect(`new Promise(done => { onhashchange = () => done("drawn"); location.hash = "health=gone&sort=%&x" })`, "drawn")
	tab.ExpectRows(100, "acme/app-0", "acme/app-100")
}

func TestIntegrationRowsAreInViewWithoutScrolling(t *testing.T) {
	page := largeFleet(200)
	for i := range 8 {
		page.Pools, page.Pauses = append(page.Pools, pool(fmt.Sprint("p", i), 30)), append(page.Pauses, page.Pauses[0])
	}
	page.Faults = nil
	tab := Open(t, page, 0)
	for _, width := range []int64{1280, 360} {
		tab.Resize(width)
		tab.Expect(`document.querySelector("tbody").getBoundingClientRect().top < innerHeight / 2`, "true")
	}
}

func TestIntegrationASearchLooksOnlyInNames(t *testing.T) {
	page := largeFleet(20)
	page.Clocks[3].Repository, page.Clocks[4].Repository = "acme/due-diligence", "acme/domain"
	page.Clocks[5].Workflow, page.Clocks[6].Job, page.Clocks[7].Scope, page.Clocks[8].Pool = "weekly.yml", "lint\nfuzz", "cli", "llm"
	tab := Open(t, page, 0)
	for text, i := range map[string]int{"due": 3, "main": 4, "weekly": 5, "fuzz": 6, "cli": 7, "llm": 8} {
		tab.Search(text)
		tab.ExpectRows(1, page.Clocks[i].Repository)
		tab.Press("#reset")
		tab.Expect(`document.activeElement.blur()`, "undefined")
	}
}

func TestIntegrationAPhoneShowsEveryPoolAndPauseOrCountsThem(t *testing.T) {
	page := largeFleet(5)
	page.Pools, page.Pauses = nil, nil
	for i, used := range []int{0, 1, 2, 3, 4, 5, 30, 30} {
		page.Pools = append(page.Pools, pool(fmt.Sprint("p", i), used))
		page.Pauses = append(page.Pauses, core.Pause{Repository: fmt.Sprint("a/", i), Reason: "drill", Until: *daysAgo(-1)})
	}
	page.Pauses = page.Pauses[:6]
	tab := Open(t, page, 0)
	tab.Resize(360)
	tab.ExpectSeen(".pool > b, #pools summary", "p6", "p7", "p5", "5 more pools, none spent or refusing")
	tab.ExpectSeen("#pauses b, #pauses summary", "a/0", "a/1", "a/2", "3 more pauses")
	tab.Press("#pools summary")
	tab.ExpectSeen(".pool:first-child.spent, details .pool:last-child",
		"p6 Spent: 0 left, 30 used of 30 per 1d · refills in 12h", "p0 30 left, 0 used of 30 per 1d")
	tab.Expect(`[...document.querySelectorAll(".panel, .panel ul")].some(e => e.scrollHeight > e.clientHeight)`, "false")
}

func TestIntegrationAFilteredOrAgeingPageSaysSo(t *testing.T) {
	page := largeFleet(1)
	page.Pools, page.Pauses[0].Until = []money.PoolUse{pool("llm", 30)}, now.Add(30*time.Minute)
	const times = "#old, #pauses time, #pools time, [data-label=Asked]"
	page.Selector, page.Faults = fleet.Selector{Healths: []core.Health{core.HealthFailing}}, nil
	Open(t, page, 0).ExpectSeen("h1, "+times, "Showing only 1 clock whose health is failing", "6h ago", "in 30m", "in 12h")
	Open(t, page, time.Hour).ExpectSeen(times, "7h ago", "2025-05-04 12:30 UTC", "in 11h")
	Open(t, page, 3*core.Day).ExpectSeen(times, "This page was written 3 days ago. It tells how things stood then, not now.",
		"2025-05-04 06:00 UTC", "2025-05-04 12:30 UTC", "2025-05-05 00:00 UTC")
}

func TestIntegrationMarkupStaysText(t *testing.T) {
	tab := Open(t, largeFleet(2), 0)
	tab.Search("<img")
	tab.ExpectRows(1, "acme/"+markup)
	for _, place := range []string{".job", ".note bdi", "#pauses bdi", "#pools b", ".faults b"} {
		tab.ExpectSeen(place, markup)
	}
	tab.Expect(`[document.images.length, document.scripts.length, document.title]`, "0,1,2 clocks need attention. 1 record could not be read · duegate")
	// Were any to get through, the policy would refuse its requests and scripts.
	tab.Expect(`fetch("/stray").then(() => "sent", () => "refused")`, "refused")
	tab.Expect(`(document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = 1"})), window.ran)`, "undefined")
}

func TestIntegrationThePageFitsEveryWidthInLightAndDark(t *testing.T) {
	tab := Open(t, largeFleet(5), 0)
	const background = `getComputedStyle(document.body).backgroundColor`
	tab.prefer("dark")
	tab.Expect(background, "rgb(15, 19, 24)")
	tab.prefer("light")
	tab.Expect(background, "rgb(246, 247, 249)")
	tab.Expect(`document.querySelectorAll("details").forEach(d => d.open = true)`, "undefined")
	for range 2 {
		for _, width := range []int64{320, 768, 1160, 1280} {
			tab.Resize(width)
			tab.Expect(`document.documentElement.scrollWidth - document.documentElement.clientWidth`, "0")
		}
		tab.do(chromedp.Click(chromedp.CSS(".toolbar label")))
	}
}

func TestIntegrationWithoutItsScriptThePageIsWholeAndItsTimesExact(t *testing.T) {
	tab := Open(t, largeFleet(211), 0, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
		return err
	}))
	tab.Expect(`[...document.querySelectorAll("tbody")].filter(rows => rows.checkVisibility()).length`, "211")
	tab.ExpectSeen("tbody:first-of-type [data-label=Asked], .toolbar", "2025-05-04 06:00 UTC")
}
