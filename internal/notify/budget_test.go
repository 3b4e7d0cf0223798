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

func TestAFirstRefusalSaysWhoWaitsAndNoShareThatWasNotReached(t *testing.T) {
	now := time.Date(2026, time.March, 20, 0, 0, 0, 0, time.UTC)
	for used, want := range map[money.Amount]string{
		60: "is holding back 2 jobs, which need $120.00.", 90: "has reached 80% of its budget, and is holding back 2 jobs, which need $120.00.",
	} {
		pool := money.PoolUse{Name: "llm"}.At(money.Pool{Budget: 100 * money.Dollar, Window: core.Day}, now)
		pool.Dollars = used * money.Dollar
		for id := range int64(2) {
			pool = pool.Joined(money.Waiter{WaiterID: money.WaiterID{RepositoryID: id + 1}, Needs: 60 * money.Dollar})
		}
		notices := notice.BudgetNews(pool, notice.Heard{}, now).Notices
		if text := slackText(t, notices...); !strings.HasPrefix(text, "*duegate:* 1 holding back jobs\n\nThe pool `llm` "+want) {
			t.Errorf("Slack got %s", text)
		}
		_, body := capture(t, func(e endpoint) notice.Sender { return webhook{e, "https://github.com", nil} }, notices...)
		if !strings.Contains(string(body), `"waiting":2,"waiting_dollars":120,`) {
			t.Errorf("the webhook got %s", body)
		}
	}
}
