package start

import (
	"testing"
	"time"
)

// claimed has just claimed a start at 03:00, and plans the next for 04:00.
func claimed() (*State, Claim) {
	s := ticked()
	s.Next = three.Add(time.Hour)
	return s, s.Claim(three)
}

func TestAnAcceptedStartNamesItsRunAndEndsARefusal(t *testing.T) {
	for _, askedFirst := range []bool{false, true} {
		s, claim := claimed()
		if s.Refusal = "the workflow is disabled"; askedFirst {
			s.Hear(tick(11), three)
		}
		if s.Settle(claim, Result{Outcome: Accepted, Run: 11}, three); !s.Owns(11, "", "") || s.Refusal != "" || s.Pending != nil {
			t.Errorf("asked first is %t: got %+v", askedFirst, s)
		}
	}
}

func TestALateResultLeavesANewerClaimInDoubt(t *testing.T) {
	s, old := claimed()
	newer := s.Claim(s.Next)
	if s.Settle(old, Result{Outcome: Accepted}, s.Next); s.Pending == nil || *s.Pending != newer {
		t.Errorf("it awaits %+v, want %+v", s.Pending, newer)
	}
}

func TestAStartInDoubtIsSettledOnlyByARunThatItMayHaveMade(t *testing.T) {
	for name, c := range map[string]struct {
		// tries are ten minutes apart, from 03:00.
		tries   []Outcome
		run     int64
		created time.Duration
		settles bool
	}{
		"a new run":                        {[]Outcome{Unknown}, 11, time.Second, true},
		"by a clock that is behind":        {[]Outcome{Unknown}, 11, -30 * time.Second, true},
		"the first send's, after a repeat": {[]Outcome{Unknown, Unknown}, 11, time.Second, true},
		"an earlier time's":                {[]Outcome{Unknown}, 11, -5 * time.Minute, false},
		"the last tick":                    {[]Outcome{Unknown}, 10, time.Second, false},
		"nothing was sent":                 {[]Outcome{Unsent}, 11, time.Second, false},
		"nothing had been sent by then":    {[]Outcome{Unsent, Unknown}, 11, time.Second, false},
	} {
		s := &State{Tick: 10, Next: three.Add(time.Hour)}
		for i, outcome := range c.tries {
			now := three.Add(time.Duration(i) * 10 * time.Minute)
			s.Settle(s.Claim(now), Result{Outcome: outcome}, now)
		}
		if s.Listed(c.run, three.Add(c.created)); (s.Pending == nil) != c.settles {
			t.Errorf("%s: it awaits %+v", name, s.Pending)
		}
	}
}

func TestAFailedSearchDelaysOnlyAStartThatMayHaveBeenSent(t *testing.T) {
	for outcome, due := range map[Outcome]bool{Unknown: false, Unsent: true} {
		s, claim := claimed()
		s.Settle(claim, Result{Outcome: outcome}, three)
		now := three.Add(searchAfter)
		if s.Searched(false, now); s.Due(now) != due {
			t.Errorf("%s: due is %t", outcome, !due)
		}
	}
}
