package start

import (
	"testing"
	"time"
)

func TestAClaimKnowsWhetherItsLastTryWasDeferred(t *testing.T) {
	for name, c := range map[string]struct {
		outcomes []Outcome
		then     time.Duration
		want     bool
	}{
		"deferred":                    {[]Outcome{Deferred}, time.Minute, true},
		"unsent":                      {[]Outcome{Unsent}, time.Minute, false},
		"deferred, and then unsent":   {[]Outcome{Deferred, Unsent}, time.Minute, true},
		"deferred, and then in doubt": {[]Outcome{Deferred, Unknown}, searchAfter, false},
		"an earlier time's":           {[]Outcome{Deferred}, time.Hour, false},
	} {
		now := time.Date(2026, time.March, 2, 3, 0, 0, 0, time.UTC)
		s := &State{Next: now.Add(time.Hour)}
		for _, outcome := range c.outcomes {
			now = now.Add(time.Minute)
			s.Settle(s.Claim(now), Result{Outcome: outcome}, now)
		}
		if got := s.Claim(now.Add(c.then)); got.Deferred != c.want || s.Refusal != "" {
			t.Errorf("%s: got %+v, with the refusal %q", name, got, s.Refusal)
		}
	}
}
