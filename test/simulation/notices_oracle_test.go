package simulation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"duegate/core"
	"duegate/internal/fleet"
	"duegate/internal/notices/notice"
)

const (
	ruleFalseNotice = "false notice"
	ruleToldTwice   = "told twice"
	ruleUntold      = "notice lost"

	week = 7 * day
	// longestSweep bounds how old a sweep's news can be, and how long after a send its record.
	longestSweep = 20 * time.Minute

	toldFault    event = "faults told"
	toldAgain    event = "faults reminded of"
	toldEnd      event = "recoveries told"
	repeatedByID event = "messages repeated with their id"
	settledUp    event = "destinations held to be up to date"
	toldRetired  event = "retirements told"
)

var noticeEvents = []event{
	sendRefused, sendLimited, sendHangs, replyLost, sweepCrash, sweepsAtOnce, toldFault, toldAgain, toldEnd, toldRetired, repeatedByID, settledUp,
	toldShare, toldRefusal,
}

// unhealthy has the worst first.
var unhealthy = []core.Health{"silent", "miswired", "overdue", "declined", "failing"}

type clockKey struct {
	repository int64
	clockName
}

// condition is what notices go by. It is taken from the status, which the oracle of healths judges. The zero one is no clock.
type condition struct {
	health     core.Health
	repository string
	// redLately is true until a recovery can be trusted, and unmissed of a select's candidate that has retired.
	paused, redLately, unmissed bool
}

type sighting struct {
	at     instant
	clocks map[clockKey]condition
}

func (p *post) sight() {
	clocks := map[clockKey]condition{}
	for _, r := range p.repos {
		for name, s := range r.statuses() {
			clocks[clockKey{r.target.Repository.ID, name}] = condition{s.UnderlyingHealth, s.Repository, s.Health == "paused", s.RedLately, s.Unmissed}
		}
	}
	p.sightings = append(p.sightings, sighting{p.now, clocks})
}

// seen has the conditions that a clock was in between two instants.
func (p *post) seen(key clockKey, from, to instant) (conditions []condition) {
	for _, s := range slices.Backward(p.sightings) {
		if s.at < from {
			break
		}
		if s.at <= to && !slices.Contains(conditions, s.clocks[key]) {
			conditions = append(conditions, s.clocks[key])
		}
	}
	return conditions
}

type destination struct {
	name      string
	style     notice.Style
	healths   []core.Health
	leavesOut string
	chances   map[event]float64
	// limited is the sweep that was told of the last rate limit.
	limitEnds instant
	limited   *sweep
	heard     map[clockKey]*telling
	// received is by id, for a destination that drops those which it has seen.
	received map[string]*letter
	// failingSince has, by repository, the first of the sends to its issue that have failed in a row.
	failingSince map[int64]instant
	budgets      []budgetTelling
}

// telling is the last that a destination heard of a clock. Its health is empty if that was of no fault.
type telling struct {
	health core.Health
	// first and last differ if the message was repeated.
	first, last instant
	// inDoubt means that the service may not have recorded it, and so may still go by the one before.
	inDoubt bool
	before  *telling
	// gone marks the clock's disappearance, of which nobody need be told.
	gone bool
}

// letter is a message with an id.
type letter struct {
	news     string
	tellings []*telling
	// carrier sent it last, and had a 2xx if answered.
	carrier  *sweep
	answered bool
}

// beliefs are what the service may think that the destination heard last, the truth first.
func (to *destination) beliefs(key clockKey) (all []*telling) {
	for t := to.heard[key]; ; t = t.before {
		if all = append(all, cmp.Or(t, &telling{})); t == nil || !t.inDoubt || to.style == notice.Batches && !t.gone {
			return all
		}
	}
}

// owed is the contract: what a destination that last heard t at an instant should hear of a clock now.
func (to *destination) owed(t *telling, age time.Duration, c condition) notice.Kind {
	chosen := slices.Contains(to.healths, c.health) || to.healths == nil && slices.Contains(unhealthy, c.health)
	mayRelapse := t.health == "failing" && c.health == "ok" && c.redLately
	worse := slices.Contains(unhealthy[:slices.Index(unhealthy, t.health)+1], c.health)
	worse = worse || t.health == "retired" && slices.Contains(unhealthy, c.health) // To come back with a fault is no recovery.
	lateUnderPause := c.paused && (t.health == "overdue" || t.health == "declined")
	switch {
	case c.health == "", c.health == "retired" && t.health == "retired":
	case c.health == "retired" && !c.unmissed && to.healths == nil && c.repository != to.leavesOut:
		return "retired"
	case chosen && c.repository != to.leavesOut:
		if c.health != t.health || age >= week {
			return "unhealthy"
		}
	case t.health != "" && !worse && !lateUnderPause && !mayRelapse:
		return "recovered"
	}
	return ""
}

func (l line) checkRested() {
	if p, to := l.post, l.to; p.now < to.limitEnds && !p.excused(sweepHurt, to.limited.hurt) {
		p.violate(ruleWaste, "destination %s is sent to, though its rate limit lasts until %s", to.name, show(to.limitEnds))
	}
}

// noteUnanswered enters a message that never arrived. The service cannot know that.
func (l line) noteUnanswered(m notice.Message) {
	if known := l.to.received[m.ID]; known != nil {
		known.answered = false
	}
}

// mayGiveUp follows a send, and tells whether its news may be dropped: it is of a repository that is now left out, or
// would only close an issue that has been out of reach for a day.
func (l line) mayGiveUp(m notice.Message, failed bool) bool {
	p, to, repository := l.post, l.to, m.Notices[0].RepositoryID
	if !failed || to.style != notice.PerWorkflow {
		l.reached[to] = append(l.reached[to], repository)
		return false
	}
	to.failingSince[repository] = cmp.Or(to.failingSince[repository], p.now)
	closesLate := len(m.Remaining) == 0 && p.now-to.failingSince[repository] > day-longestSweep
	if m.Notices[0].Repository != to.leavesOut && !p.excused(closingGivenUp, closesLate) {
		return false
	}
	for _, n := range m.Notices {
		key := clockKey{repository, clockName{n.Branch, n.Scope}}
		to.heard[key] = &telling{gone: true, inDoubt: true, before: to.heard[key]}
	}
	return true
}

// receive judges a message that has arrived.
func (l line) receive(m notice.Message, answered bool) {
	p, to := l.post, l.to
	news := ""
	for _, n := range m.Notices {
		news += fmt.Sprintf("[%s: repository %d, %q of %s is %s] ", n.Kind, n.RepositoryID, n.Scope, n.Branch, n.Health)
	}
	known := to.received[m.ID]
	p.logf("destination %s receives (a known id %t, answered %t) %s", to.name, known != nil, answered, news)
	switch {
	case known == nil:
		known = &letter{news: news}
		for _, n := range m.Notices {
			switch n.Kind {
			case "budget":
				l.hearBudget(n.Passing, instant(m.At.UnixNano()), answered)
			case "unhealthy", "recovered", "retired":
				known.tellings = append(known.tellings, l.hear(n, instant(m.At.UnixNano()), answered))
			}
		}
		to.received[m.ID] = known
	case known.news != news:
		p.violate(ruleUntold, "destination %s drops %s, whose id it knows from %s", to.name, news, known.news)
	case known.answered && !p.excused(sweepHurt, known.carrier.hurt):
		p.violate(ruleToldTwice, "destination %s gets %s again, with nothing wrong", to.name, news)
	default:
		p.tally[repeatedByID]++
	}
	known.carrier, known.answered = l.sweep, answered && (known.carrier == nil || !known.carrier.hurt)
	for _, t := range known.tellings {
		t.last = p.now
	}
}

// hear holds a notice to be true when it was written, and to be news.
func (l line) hear(n notice.Notice, written instant, answered bool) *telling {
	p, to, key := l.post, l.to, clockKey{n.RepositoryID, clockName{n.Branch, n.Scope}}
	truths := slices.DeleteFunc(p.seen(key, written-longestSweep, written), func(c condition) bool { return c.health != n.Health })
	isNews := func(t *telling) bool {
		return slices.ContainsFunc(truths, func(c condition) bool {
			c.paused = c.paused && n.Paused // The pauses are read a moment before the clocks.
			return to.owed(t, p.now-t.first, c) == n.Kind
		})
	}
	last := to.beliefs(key)[0]
	switch {
	case len(truths) == 0:
		p.violate(ruleFalseNotice, "destination %s hears that %v is %s, which it was not", to.name, key, n.Health)
	case isNews(last), p.excused(replyUnheard, slices.ContainsFunc(to.beliefs(key), isNews)):
	case n.Health == last.health || n.Kind == "recovered" && last.health == "":
		p.violate(ruleToldTwice, "destination %s hears %s of %v, as it did at %s", to.name, n.Kind, key, show(last.first))
	default:
		p.violate(ruleFalseNotice, "destination %s hears %s of %v, which is %+v and was %q", to.name, n.Kind, key, truths, last.health)
	}
	t := &telling{health: n.Health, first: p.now, inDoubt: !answered, before: to.heard[key]}
	switch {
	case n.Kind == "recovered":
		t.health = ""
		p.tally[toldEnd]++
	case n.Kind == "retired":
		p.tally[toldRetired]++
	case n.Health != last.health:
		p.tally[toldFault]++
	case p.now-last.first >= week:
		p.tally[toldAgain]++
	}
	to.heard[key], l.unrecorded = t, append(l.unrecorded, t)
	return t
}

// judge follows a sweep. One that met no fault must leave each destination that answered up to date, and any other must say so.
func (s *sweep) judge(census fleet.Census, err error) {
	p := s.post
	if err != nil && !s.hurt {
		p.violate(ruleLoud, "a sweep failed with nothing wrong: %v", err)
	}
	for i, d := range census.Deliveries {
		to := p.destinations[i]
		s.noteGone(to)
		if !s.hurt { // One that is may not have stored that an issue's failures have ended.
			maps.DeleteFunc(to.failingSince, func(repository int64, _ instant) bool { return slices.Contains(s.reached[to], repository) })
		}
		_, troubled := s.failed[to]
		switch alarmed := len(d.Faults) > 0; {
		case p.excused(sweepHurt, s.crashed):
		case s.failed[to] && !alarmed:
			p.violate(ruleLoud, "destination %s failed, and the sweep raised no alarm", to.name)
		case p.excused(sweepHurt, s.hurt || alarmed && (troubled || s.began < to.limitEnds+time.Minute)):
		case alarmed:
			p.violate(ruleLoud, "the sweep raised an alarm for destination %s with nothing wrong: %v", to.name, d.Faults)
		case d.Busy && p.running == 0 && p.lastEnded < s.began-longestSweep:
			p.violate(ruleUntold, "destination %s is taken to be busy, and no other sweep ran", to.name)
		case !p.excused(sweepsOverlap, d.Busy || p.running > 0):
			s.checkUpToDate(to)
			s.checkBudgetTold(to)
		}
	}
}

func (s *sweep) noteGone(to *destination) {
	for key, t := range to.heard {
		if !t.gone && slices.Contains(s.post.seen(key, s.began, never), condition{}) {
			to.heard[key] = &telling{gone: true, inDoubt: true, before: t}
		}
	}
}

func (s *sweep) checkUpToDate(to *destination) {
	p := s.post
	p.tally[settledUp]++
	keys := slices.AppendSeq(slices.Collect(maps.Keys(to.heard)), maps.Keys(p.sightings[len(p.sightings)-1].clocks))
	slices.SortFunc(keys, func(a, b clockKey) int {
		return cmp.Or(cmp.Compare(a.repository, b.repository), cmp.Compare(a.branch, b.branch), cmp.Compare(a.scope, b.scope))
	})
	for _, key := range slices.Compact(keys) {
		seen := p.seen(key, s.began-longestSweep, never)
		if p.excused(changedInSweep, len(seen) > 1) {
			continue
		}
		if seen[0].health == "" {
			delete(to.heard, key)
			continue
		}
		beliefs := to.beliefs(key)
		behind := func(t *telling) bool { return to.owed(t, s.began-longestSweep-t.last, seen[0]) != "" }
		content := slices.DeleteFunc(slices.Clone(beliefs), behind)
		switch last := beliefs[0]; {
		case len(content) == 0:
			p.violate(ruleUntold, "%v is %+v, and destination %s last heard %q, at %s", key, seen[0], to.name, last.health, show(last.last))
			return
		case content[0] != last && !last.gone:
			p.excused(replyUnheard, true)
		}
		// The beliefs under which this sweep would have spoken are ruled out.
		to.heard[key] = content[0]
		for i, t := range content {
			if t.inDoubt = i+1 < len(content); t.inDoubt {
				t.before = content[i+1]
			}
		}
	}
}
