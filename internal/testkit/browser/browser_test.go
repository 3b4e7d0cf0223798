//go:build integration

package browser

import (
	"testing"

	"github.com/chromedp/chromedp"
)

func TestIntegrationTheBrowserRunsAPage(t *testing.T) {
	ctx := Start(t)
	if err := chromedp.Do(ctx, chromedp.Navigate("data:text/html,<script>document.title = 6 * 7</script>")); err != nil {
		t.Fatal(err)
	}
	if title, err := chromedp.Run(ctx, chromedp.Title()); err != nil || title != "42" {
		t.Errorf("the title is %q, %v", title, err)
	}
}
