//go:build integration

package console_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	chromium "duegate/internal/testkit/browser"
)

func TestIntegrationThreePeopleFollowALinkSteerAndReadTheLog(t *testing.T) {
	w, tab := newWorld(t), chromium.Start(t)
	do := func(steps ...chromedp.Action[chromedp.Void]) {
		t.Helper()
		if err := chromedp.Do(tab, steps...); err != nil {
			t.Fatal(err)
		}
	}
	click := func(selector, next string) {
		t.Helper()
		do(chromedp.Click(chromedp.CSS(selector)), chromedp.WaitVisible(chromedp.CSS(next)))
	}
	expect := func(selector, want string) {
		t.Helper()
		script := fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.textContent.trim()).join(", ")`, selector)
		if got := must(chromedp.Run(tab, chromedp.Evaluate[string](script))); got != want {
			t.Errorf("%s is %q, want %q", selector, got, want)
		}
	}
	steer := func(action string, typed ...string) {
		click(`.verdict a[href*="action=`+action+`&"]`, "#control")
		for field := range slices.Chunk(typed, 2) {
			do(chromedp.Focus(chromedp.CSS("[name="+field[0]+"]")), chromedp.KeyEvent(field[1]))
		}
		click("#control button", "#done")
	}
	as := func(login string, then func()) {
		do(chromedp.Navigate(w.job))
		click("#"+login, "#verdict")
		expect("h1, img", markup)
		then()
		click("#sign-out", "#retry")
	}
	as("walt", func() { steer("pause", "for", "2h", "reason", "drill") })
	as("olga", func() {
		expect(".verdict .health", "paused")
		steer("resume", "reason", "over")
		expect(".verdict .health", "ok")
		click(".bar .brand", ".tallies")
		click(`.titled a[href*="action=pause"]`, "#control")
		must(chromedp.Run(tab, chromedp.Evaluate[string](`document.querySelector("[name=pattern]").value = "*/api"`)))
		click("[name=preview]", `#control[action*="api"]`)
		expect("#touched b", "acme/api")
	})
	as("rita", func() {
		expect(".verdict .button", "")
		click(`.bar a[href$="/log"]`, "#log")
		expect("#log b, #log .reason", "olga, over, walt, drill")
	})
}
