package notice

import (
	"maps"
	"slices"
	"time"

	"duegate/core"
)

// RemindAfter is how long a fault that lasts goes unmentioned.
const RemindAfter = 7 * core.Day

// Filter chooses the faults that a destination hears of.
type Filter struct {
	// Covers is nil for every repository.
	Covers func(repository string) bool
	// Healths is empty for all of them.
	Healths []core.Health
}

// Filters choose what any one of them does.
type Filters []Filter

// Cover tells whether the repository is one of the destination's.
func (filters Filters) Cover(repository string) bool {
	return slices.ContainsFunc(filters, func(f Filter) bool { return f.covers(repository) })
}

func (f Filter) covers(repository string) bool { return f.Covers == nil || f.Covers(repository) }

func (filters Filters) want(c Clock) bool {
	return c.Newsworthy() && slices.ContainsFunc(filters, func(f Filter) bool {
		return (len(f.Healths) == 0 || slices.Contains(f.Healths, c.Health)) && f.covers(c.Repository)
	})
}

// Newsworthy tells whether any destination could want to hear of the clock.
func (c Clock) Newsworthy() bool {
	return c.Health.Unhealthy() || c.Health == core.HealthRetired && !c.Unmissed
}

// Mark is a fault that a destination has heard of, and when it last did.
type Mark struct {
	Health core.Health `json:"health"`
	At     time.Time   `json:"at"`
}

// Heard is what one destination knows of one workflow, or one pool.
type Heard struct {
	// Repository is the name when it last heard.
	Repository string `json:"repository"`
	// Marks are by the clock's ID.
	Marks map[string]Mark `json:"marks"`
	// Issue outlives the marks, so that the next fault reopens it.
	Issue int `json:"issue,omitempty"`
	// Passed is what it has heard of a pool's latest windows.
	Passed []Passing `json:"passed,omitempty"`
}

// Empty tells whether there is nothing to remember.
func (h Heard) Empty() bool { return len(h.Marks) == 0 && h.Issue == 0 && len(h.Passed) == 0 }

// After is what the destination knows once it has accepted these notices, which are all about this subject.
func (h Heard) After(notices []Notice, now time.Time) Heard {
	marks := map[string]Mark{}
	maps.Copy(marks, h.Marks)
	h.Passed = slices.DeleteFunc(slices.Clone(h.Passed), func(p Passing) bool { return p.stale(now) })
	for _, n := range notices {
		switch h.Repository = n.Repository; n.Kind {
		case Budget:
			h.Passed = append(h.Passed, n.Passing)
		case Control:
			maps.DeleteFunc(marks, func(_ string, mark Mark) bool { return now.Sub(mark.At) >= 2*RemindAfter })
			marks[n.ID] = Mark{At: now}
		case Unhealthy, Retired:
			marks[n.ID] = Mark{n.Health, now}
		default:
			delete(marks, n.ID)
		}
	}
	h.Marks = marks
	return h
}

// News is what there is to tell about one workflow.
type News struct {
	Notices []Notice
	// Remaining are the faults that the destination knows of once it has accepted the notices.
	Remaining []Notice
	Issue     int
}

// NewsOf compares a workflow's clocks with what was told. A marked clock that is not among them is taken to be gone.
//
// A clock that turns silent on 1 March is told then, on the 8th and on the 15th. If it asks again on the 17th, its
// recovery is told then, and its next fault at once.
func NewsOf(subject Subject, clocks []Clock, heard Heard, filters Filters, now time.Time) News {
	news, unseen := News{Issue: heard.Issue}, maps.Clone(heard.Marks)
	repository := heard.Repository
	for _, c := range clocks {
		mark, marked := heard.Marks[c.ID]
		delete(unseen, c.ID)
		repository = c.Repository
		n, wanted := Notice{Kind: Unhealthy, Clock: c, Was: mark.Health}, filters.want(c)
		switch {
		case c.Health == core.HealthRetired && mark.Health == c.Health:
		case c.Health == core.HealthRetired && wanted:
			n.Kind = Retired
			news.Notices, news.Remaining = append(news.Notices, n), append(news.Remaining, n)
		case wanted && (c.Health != mark.Health || now.Sub(mark.At) >= RemindAfter):
			news.Notices, news.Remaining = append(news.Notices, n), append(news.Remaining, n)
		case marked && !wanted && ended(mark.Health, c):
			n.Kind = Recovered
			news.Notices = append(news.Notices, n)
		case marked:
			news.Remaining = append(news.Remaining, n)
		}
	}
	for id, mark := range unseen {
		news.Notices = append(news.Notices, Notice{Kind: Gone, Clock: Clock{Subject: subject, ID: id, Repository: repository}, Was: mark.Health})
	}
	slices.SortFunc(news.Notices, worstFirst)
	slices.SortFunc(news.Remaining, worstFirst)
	return news
}

// ended tells whether a fault is over, as opposed to hidden. A worse fault hides any other. A pause hides lateness, because
// time under it does not count as waiting. And one success does not end a failure, or a flaky job would be told every other day.
func ended(fault core.Health, c Clock) bool {
	hiddenByPause := c.Paused && (fault == core.HealthOverdue || fault == core.HealthDeclined)
	mayRelapse := fault == core.HealthFailing && c.Health == core.HealthOK && c.RedLately
	return rank(c.Health) > rank(fault) && !hiddenByPause && !mayRelapse
}
