package simulation

import "time"

// The contract's figures and formulas, restated so that a change to core's cannot pass unseen.
const (
	grantLife    = 6 * time.Hour
	grantsKept   = 20
	outcomesKept = 20
	// With no step, a job that fails after longFailure on a runner has spent the work.
	longFailure = 10 * time.Minute
	// fallbackInterval is for a mistyped one, when no good one can be read.
	fallbackInterval = 7 * day
	// A job that skipped a step and lasted less than briefJob is no evidence. One over longJob can be seen to ignore the gate.
	briefJob = time.Minute
	longJob  = 2 * time.Minute
	// blur allows for times that are stored in whole seconds.
	blur = time.Second
)

// gaps are the shortest and the longest time between ticks.
func (p *policy) gaps() (shortest, longest time.Duration) {
	if p.twin {
		return twinGap, p.tick - twinGap
	}
	return p.tick, p.tick
}

func (p *policy) dueAfter(anchor instant, interval time.Duration) instant {
	shortest, longest := p.gaps()
	slack := min(shortest/2, interval/2, max(12*time.Hour, interval/4))
	if longest <= interval {
		slack = max(slack, min(longest/2, 12*time.Hour))
	}
	return anchor + interval - slack
}

// backOffFor is how long a job that keeps failing waits, or zero.
func (p *policy) backOffFor() time.Duration {
	if p.backOff != 0 || p.insists {
		return p.backOff
	}
	return min(day, p.interval)
}

func (p *policy) unthrottled() bool { return p.interval == 0 && p.ladder == nil && p.backOff == 0 }

func (p *policy) idleInterval(quiet time.Duration) time.Duration {
	interval := p.interval
	for _, r := range p.ladder {
		if quiet >= r.after {
			interval = max(interval, r.interval)
		}
	}
	return interval
}

func (p *policy) shortestInterval() time.Duration {
	if p.retry != 0 {
		return min(p.retry, p.interval)
	}
	return p.interval
}

func (p *policy) longestInterval() time.Duration { return max(p.idleInterval(never), p.backOff) }

func clockLife(longestInterval time.Duration) time.Duration { return max(90*day, 2*longestInterval) }

// holdLife is the longest that an unfinished run holds the gate.
func (p *policy) holdLife() time.Duration { return max(grantLife, p.interval) }

// yardstickLife is how long a scheduled run says how many legs the work has.
func (p *policy) yardstickLife() time.Duration { return max(30*day, 2*p.interval) }

// patience is how long a clock may stay due without an alarm.
func (p *policy) patience() time.Duration {
	shortest, _ := p.gaps()
	return 2*shortest + day
}

// silence is how long it may go unasked.
func (p *policy) silence() time.Duration {
	_, longest := p.gaps()
	return min(2*longest+day, longest+2*day)
}

func (s *setup) gateBranch(run *run) string {
	if s.branch == "" {
		return run.branch
	}
	return s.branch
}

func (s *setup) stores(run *run, peek bool) bool {
	outside := s.gateBranch(run) != run.branch && run.event != schedule
	return !peek && !outside && (!run.ofPullRequest() || !s.bypasses(run, false))
}

// unchanged tells whether the deed had seen all that the asking run brings.
func (s *setup) unchanged(d *deed, asker *run, scope string) bool {
	switch s.signal {
	case byTime:
		return wall(asker.changed[scope]).Before(wall(d.run.created))
	case byCommit:
		return !s.selects() && asker.sha == d.run.sha
	}
	return asker.changed[scope] == d.run.changed[scope]
}
