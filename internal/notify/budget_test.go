package notify

import (
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/notices/notice"
)

func TestABudgetNoticeHasAPoolInPlaceOfTheClock(t *testing.T) {
	now := time.Date(2026, time.March, 20, 0, 0, 0, 0, time.UTC)
	pool := money.PoolUse{Name: "llm"}.At(money.Pool{Budget: 300 * money.Dollar, Window: 30 * core.Day, Monthly: true}, now)
	pool.Dollars, pool.Reserved = 24_650*money.Cent, 10*money.Dollar
	notices := notice.BudgetNews(pool, notice.Heard{}, now).Notices
	const hint = "An estimated $246.50 of $300.00 is used, $10.00 of it reserved for runs under way. " +
		"A job that needs more than the $53.50 left is held back until it refills at 2026-04-01 00:00 UTC."

	_, body := capture(t, func(e endpoint) notice.Sender { return webhook{e, "https://github.com", nil} }, notices...)
	want := `[{"kind":"budget","pool":"llm","percent":80,"limit_dollars":300,"used_dollars":246.5,"ends":"2026-04-01T00:00:00Z","hint":"` + hint
	if !strings.Contains(string(body), want) {
		t.Errorf("the webhook got %s", body)
	}
	want = "*duegate:* 1 at 80% of budget\n\nThe pool `llm` has reached 80% of its budget.\n```\n" + hint
	if text := slackText(t, notices...); !strings.HasPrefix(text, want) {
		t.Errorf("Slack got %s", text)
	}
}
