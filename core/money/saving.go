package money

import (
	"cmp"
	"math"
	"time"
)

// Cover is what became of the time that scheduled ticks stand for. A tick covers the time since the one before.
type Cover struct {
	// Of the Seconds, the gate Skipped some because the work was not due, and Withheld some in which it was.
	Seconds  int64 `cbor:"1,keyasint,omitzero"`
	Skipped  int64 `cbor:"2,keyasint,omitzero"`
	Withheld int64 `cbor:"3,keyasint,omitzero"`
	// Skips, Holds and Grants count the ticks that were skipped, withheld and granted.
	Skips  int64 `cbor:"4,keyasint,omitzero"`
	Holds  int64 `cbor:"5,keyasint,omitzero"`
	Grants int64 `cbor:"6,keyasint,omitzero"`
}

// Plus adds two covers.
func (c Cover) Plus(d Cover) Cover {
	return Cover{c.Seconds + d.Seconds, c.Skipped + d.Skipped, c.Withheld + d.Withheld, c.Skips + d.Skips, c.Holds + d.Holds, c.Grants + d.Grants}
}

// Minus takes back a cover that was added.
func (c Cover) Minus(d Cover) Cover {
	return c.Plus(Cover{-d.Seconds, -d.Skipped, -d.Withheld, -d.Skips, -d.Holds, -d.Grants})
}

// Scheduled sums the attempts of ticks. A saving is priced from these alone, so one dear run by hand does not raise it.
type Scheduled struct {
	// Tries spent the work or failed, and cost Dollars. Idle is what the other attempts' jobs cost.
	Tries   int64  `cbor:"1,keyasint,omitzero"`
	Dollars Amount `cbor:"2,keyasint,omitzero"`
	Idle    Amount `cbor:"3,keyasint,omitzero"`
	// Declines were granted and left the work out. Declined is the seconds that their ticks covered.
	Declines int64 `cbor:"4,keyasint,omitzero"`
	Declined int64 `cbor:"5,keyasint,omitzero"`
}

func (s Scheduled) plus(t Scheduled) Scheduled {
	return Scheduled{s.Tries + t.Tries, s.Dollars + t.Dollars, s.Idle + t.Idle, s.Declines + t.Declines, s.Declined + t.Declined}
}

// Baseline is the period of the cron that a saving is measured against: the one given, the workflow's own, or else a day or the tick.
func (s Summary) Baseline(given time.Duration) time.Duration {
	return cmp.Or(given, time.Duration(s.Tally.Baseline)*time.Second, max(24*time.Hour, time.Duration(s.Tally.Tick)*time.Second))
}

// savedAndWithheld counts the runs that the baseline's cron would have made and the gate did not. Only time skipped as
// not due is saved, and no more of it than leaves room for the runs that were made.
//
// A weekly job on daily ticks saves six runs a week. A daily one on hourly ticks skips 23 hours a day, and saves none.
func (s Summary) savedAndWithheld(given time.Duration) (saved, withheld Amount) {
	cover, ran, period := s.Tally.Cover, s.Sums.Scheduled, s.Baseline(given).Seconds()
	skipped, held := float64(cover.Skipped)/period, float64(cover.Withheld+ran.Declined)/period
	if given == 0 && s.Tally.Baseline == 0 { // A weekday's cron would not have run at the weekend.
		skipped, held = min(skipped, float64(cover.Skips)), min(held, float64(cover.Holds+ran.Declines))
	}
	made := float64(max(ran.Tries, cover.Grants-ran.Declines))
	spared := min(skipped, float64(cover.Seconds-cover.Withheld-ran.Declined)/period-made)
	each := float64(s.Tally.Typical)
	if ran.Tries > 0 {
		each = float64(ran.Dollars) / float64(ran.Tries)
	}
	return Amount(math.Round(wholeRuns(spared)*each)) - ran.Idle - s.Tally.Dollars, Amount(math.Round(wholeRuns(held) * each))
}

// wholeRuns drops the part of a run that is only a month's edge, and allows for a tick that came hours late.
func wholeRuns(runs float64) float64 { return math.Trunc(runs + math.Copysign(0.25, runs)) }

// savedInFormat1 keeps the figure of a month whose book cannot say which time was skipped. It takes a plain cron to have run
// from the first tick to a tick after the last, at the month's mean cost or else at that of the months before.
func (s Summary) savedInFormat1(earlier Sums, baseline time.Duration, now time.Time) Amount {
	t, sample := s.Tally, s.Sums
	if sample.Runs == 0 {
		sample = earlier
	}
	if t.Ticks == 0 {
		return 0
	}
	saved := -s.Sums.Gated - t.Dollars
	if sample.Runs == 0 {
		return saved
	}
	gated := min(t.Last-t.First+max(t.Tick, t.Quiet), t.Ticks*max(t.Tick, t.LongestGap, t.Quiet)+t.Quiet)
	passed := min(now.Unix(), t.Month().End().Unix()-1) - t.First
	runs := max(min(math.Round(float64(gated)/baseline.Seconds()), math.Floor(float64(passed)/baseline.Seconds())+1), 1)
	return saved + Amount(math.Round(float64(sample.dollars())*runs/float64(sample.Runs)))
}
