package simulation

import (
	"slices"
	"time"
)

type clockName struct{ branch, scope string }

// span is when a call began and when it ended. The service's own time for it lies between.
type span struct{ from, to instant }

// trueBooks is what the oracle knows of one repository.
type trueBooks struct {
	ledgers []*ledger
	// lastTicks has the last three scheduled runs whose asks were stored, and newestTick and newestAsk when that last happened.
	lastTicks             []*run
	newestTick, newestAsk span
	newestAsker           *run
	// large is true if the record was a largeRecord before the latest write.
	large bool
	// A clock last went for lack of room at crowded, and one that was surely live at liveDropped.
	crowded, liveDropped instant
	// lastStale and lastUnread are when GitHub last showed an old state, and last failed. refusals counts its stored 403s.
	lastStale, lastUnread instant
	refusals              int
	// lineMoved is when a select last granted the cron's work to anybody in its turn.
	lineMoved span
}

// ledger is what the oracle knows of one clock.
type ledger struct {
	clockName
	owner *repo
	// deeds and errands are in the order of their attempts' starts.
	deeds, errands []*deed
	// allPromises are in the order in which they were made, and promises has those for the cron's work.
	allPromises, promises []*promise
	replies               map[*run][]reply
	// ignoredUntil is when work that had been refused last ended, or was delivered.
	ignoredUntil instant
	// vague is true once the clock has been asked about so near its expiry that it may or may not have gone.
	vague bool
	// tidied is when it was last dropped for being due and no longer asked about.
	tidied instant
	wait   wait
	retained
}

// retained is what the store surely holds of a clock. It is lost when the clock expires or is dropped.
type retained struct {
	exists                         bool
	firstAsk, lastAsk, lastTickAsk span
	// anchor and anchorRun are what the newest stored answer said of the last run, at anchorSaid.
	anchor, anchorSaid instant
	anchorRun          int64
	// The gate had seen the change by seenBy at the latest.
	change string
	seenBy instant
	// deferred is true if it has waited in a line since its last grant.
	deferred bool
	// idled and backedOff are the last asks that were told so, and held spans the last row of those told paused.
	idled, backedOff, held span
	// lastRefused is the attempt refused last, and newestRefused the highest id of any. obeyed is the start of the newest
	// that was then recorded as having done no work.
	lastRefused   *attempt
	newestRefused int64
	obeyed        instant
	obeyedBy      *run
	// refusedLooks counts the looks in a row that GitHub refused. It had made refusalsBefore refusals by the last good one.
	refusedLooks, refusalsBefore int
	// requested is when the operator last asked for a run, and requestDone the last such time whose work was known
	// to be done, at requestDoneAt.
	requested, requestDone, requestDoneAt instant
	// reach is the longest interval that has been in force since its last ask.
	reach time.Duration
}

// reply is an answer that the store took.
type reply struct {
	*attempt
	span
	granted bool
}

// promise is a grant.
type promise struct {
	*attempt
	span
	ledger  *ledger
	charged bool
	// settled is true once a delivery has shown how the attempt ended.
	settled bool
}

func (r *repo) ledgerOf(name clockName) *ledger {
	for _, l := range slices.Backward(r.ledgers) {
		if l.clockName == name {
			return l
		}
	}
	l := &ledger{clockName: name, owner: r, replies: map[*run][]reply{}}
	r.ledgers = append(r.ledgers, l)
	return l
}

// lapse forgets what the store held of a clock, if that may have expired.
func (r *repo) lapse(l *ledger) {
	if age, life := r.now-l.lastAsk.from+blur, clockLife(r.reachOf(l)); l.exists && age >= life {
		had := l.retained
		if l.retained, l.vague = (retained{}), age < life+2*timeAllowed; l.vague {
			l.requested, l.requestDone = had.requested, had.requestDone // An ask may have read it just in time.
		}
	}
}

// keeps tells whether the clock has lasted since a call that wrote to it.
func (l *ledger) keeps(written span) bool { return l.exists && written.to >= l.firstAsk.to }

// lastReply is the last answer that the store took for the ask that an attempt acts on.
func (l *ledger) lastReply(a *attempt) (reply, bool) {
	for _, r := range slices.Backward(l.replies[a.run]) {
		if r.attempt == a.asking {
			return r, true
		}
	}
	return reply{}, false
}

func (l *ledger) everGranted(run *run) bool {
	return slices.ContainsFunc(l.replies[run], func(r reply) bool { return r.granted })
}

func (l *ledger) everRefused(run *run) bool {
	return slices.ContainsFunc(l.replies[run], func(r reply) bool { return !r.granted })
}

// refusedEverything tells whether the store took answers to the attempt, and a grant to none of its run.
func (r *repo) refusedEverything(a *attempt) (refused bool) {
	for _, l := range r.ledgers {
		if slices.ContainsFunc(l.replies[a.run], func(r reply) bool { return r.granted && l.keeps(r.span) }) {
			return false
		}
		refused = refused || len(l.replies[a.run]) > 0
	}
	return refused
}

func (l *ledger) promiseTo(a *attempt) *promise {
	for _, p := range slices.Backward(l.allPromises) {
		if p.attempt == a {
			return p
		}
		if p.to < a.start {
			break
		}
	}
	return nil
}

// newest has the last n of a list.
func newest[T any](list []T, n int) []T { return list[max(len(list)-n, 0):] }

// granted tells whether an attempt acts on a grant that the clock still has.
func (l *ledger) granted(a *attempt) bool {
	last, stored := l.lastReply(a)
	if !stored || !last.granted || !l.keeps(last.span) {
		return false
	}
	among := func(n int) bool {
		own := func(p *promise) bool { return p.attempt == a.asking }
		return slices.ContainsFunc(newest(l.allPromises, n), own) || slices.ContainsFunc(newest(l.promises, n), own)
	}
	return !l.owner.excused(oldGrant, !among(grantsKept)) && !l.owner.excused(smallRecord, l.owner.bounds.RecordBytes != 0 && !among(2))
}

// readable tells whether GitHub still shows all of an attempt.
func (r *repo) readable(a *attempt) bool {
	return r.now < a.run.gone && r.now-a.run.created < r.stepsKept
}

// noteRecorded enters what a delivery that had everything that it needed must have stored.
func (r *repo) noteRecorded(a *attempt, began instant) {
	if !r.readable(a) || a.run.lastAsk > a.number {
		return
	}
	read := a.long() || !r.refusedEverything(a)
	for _, scope := range a.run.scopes {
		l := r.ledgerOf(clockName{r.gateBranch(a.run), scope})
		if r.lapse(l); !l.exists || began <= l.firstAsk.to {
			continue
		}
		a.recorded = min(a.recorded, r.now)
		if d := l.deedOf(a); d != nil && !d.illusion && !l.keeps(span{d.stored, d.stored}) {
			dossier{repo: r, ledger: l, since: r.now}.noteStored(d, read)
		}
		r.surely(func() {
			if p := l.promiseTo(a.asking); p != nil && l.granted(a) {
				p.settled = true
			}
		})
		l.noteRequestMet()
		telling := a.number == 1 && !a.run.fork
		if last, stored := l.lastReply(a); telling && stored && l.keeps(last.span) && !l.everGranted(a.run) && !l.worked(a, 0) && a.start > l.obeyed {
			l.obeyed, l.obeyedBy = a.start, a.run
		}
	}
}

// noteStored enters a deed whose webhook was taken, or else what excuses the store from holding it.
func (k dossier) noteStored(d *deed, read bool) {
	stored := false
	_, pleaded := k.trial(everyExemption, func() {
		// With no step, a run that holds no grant waits for a look to tell the asking job from the work.
		stored = !k.excused(onlyRefusals, !read) && k.vouchedFor(d) && !k.excused(unvouched, !k.step && !k.granted(d.attempt))
	})
	if stored {
		d.stored, d.unstored = k.now, unrecorded
	} else {
		d.unstored = pleaded.each()[0]
	}
}

// worked tells whether a job of the attempt began the scope's work, and lasted longer than least.
func (l *ledger) worked(a *attempt, least time.Duration) bool {
	return slices.ContainsFunc(a.jobs, func(j *job) bool {
		return !j.idle && j.stepAt != never && j.lasted() > least && slices.Contains(j.serves, l.scope)
	})
}
