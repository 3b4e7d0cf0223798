package dashboard

import (
	"fmt"
	"strings"
	"testing"

	"duegate/core"
)

func TestMarksAreAtTheirTrueTimesAndMergeWhenCrowded(t *testing.T) {
	ran := func(ages ...float64) (attempts []core.Attempt) {
		for _, age := range ages {
			attempts = append(attempts, core.Attempt{At: *daysAgo(age), Spent: true})
		}
		return attempts
	}
	untidy := ran(170, 101, 100, 99, 50, 0)
	untidy[2].Failure, untidy[4].Partial, untidy[5].Open = "failure", true, true
	// Where the oldest time is 170 days ago, a day is one unit, and now is at 176.
	for name, c := range map[string]struct {
		recent  []core.Attempt
		outlook core.Outlook
		want    string
	}{
		"nothing":                {want: "1h"},
		"stopped":                {ran(170, 169, 168, 167, 160), core.Outlook{LateSince: *daysAgo(159)}, "170d ran:6-9x4 ran:16-16x1 late:17"},
		"crowded lately":         {ran(170, 0.03, 0.02, 0), core.Outlook{ExpectedAt: *daysAgo(-1)}, "170d ran:6-6x1 ran:176-176x3 next:177"},
		"no kind hides another":  {recent: untidy, want: "170d ran:6-6x1 ran:75-77x2 partial:126-126x1 running:176-176x1 failed:76-76x1"},
		"late, and never ran":    {nil, core.Outlook{LateSince: *daysAgo(9)}, "9d late:6"},
		"expected far ahead":     {ran(1), core.Outlook{ExpectedAt: *daysAgo(-38)}, "170d ran:175-175x1 next:214"},
		"expected at any moment": {ran(170), core.Outlook{ExpectedAt: *daysAgo(5)}, "170d ran:6-6x1 next:176"},
	} {
		picture := newTimeline(core.Status{Detail: core.Detail{Recent: c.recent, Outlook: c.outlook}}, now)
		got := picture.Span
		for _, m := range picture.Marks {
			got += fmt.Sprintf(" %s:%d-%dx%d", m.Kind, m.X, m.EndX, len(m.Attempts))
		}
		got += fmt.Sprintf(" late:%d next:%d", picture.LateX, picture.ExpectedX)
		if got = strings.NewReplacer(" late:0", "", " next:0", "").Replace(got); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAnAttemptSucceedsOnlyWhenEveryLegHas(t *testing.T) {
	for want, attempt := range map[string]core.Attempt{
		"succeeded":                    {Spent: true},
		"still running when last seen": {Spent: true, Open: true},
		"still running when last seen, after a leg ended in timed_out":                    {Spent: true, Open: true, Failure: "timed_out"},
		"ended in failure; no work was spent, so it did not reset the clock":              {Failure: "failure"},
		"succeeded; it had fewer legs than the cron's run, so it did not reset the clock": {Spent: true, Partial: true},
	} {
		if got := ending(attempt); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAPictureDoesNotCallEmptyTheDaysWhoseRunsWereDropped(t *testing.T) {
	clock := weekly("acme/api", core.HealthOK)
	clock.RecentSince = clock.Recent[0].At
	if picture := newTimeline(clock, now); picture.KnownX != picture.Marks[0].X || picture.Label != "1 run in 2 days" {
		t.Errorf("got %+v", picture)
	}
}
