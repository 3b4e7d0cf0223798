package core

import (
	"slices"

	"duegate/core/evidence"
	"duegate/core/internal/list"
)

// mostPullRequestPages keeps each pull request of a busy repository from listing a whole interval of the others' runs.
const mostPullRequestPages = 3

// nextReads returns the first stage of the plan that has reads left to make.
func (q *Inquiry) nextReads() []Read {
	if q.look.stop != nil {
		return nil
	}
	needed, optional := q.plan()
	for _, stage := range append(needed, optional) {
		if reads := list.Only(stage, q.look.untried); len(reads) > 0 {
			return reads
		}
	}
	return nil
}

func (l *look) untried(read Read) bool {
	_, tried := l.ended[read]
	return !tried
}

// plan lists what could still change an answer, in stages, each of which may make the later ones needless.
// A read that failed stays on it for as long as it matters. The optional reads are for the books alone.
func (q *Inquiry) plan() (needed [][]Read, optional []Read) {
	interests := q.interests()
	wanted := q.readingList(interests)
	first := jobsOf(wanted.likely)
	if q.wantsOwnJobs(wanted) {
		first = slices.Insert(first, 0, Read{ReadJobs, q.ask.RunID})
	}
	// The listing goes on before short runs are read: a page may hold the long run that proves the skip.
	listing := []Read{{ReadPage, int64(q.look.pages + 1)}}
	if !q.wantsPage(interests) {
		listing = q.unlistedRuns(interests)
	}
	return [][]Read{first, listing, jobsOf(wanted.short), jobsOf(wanted.olderLong), jobsOf(wanted.olderShort)}, jobsOf(wanted.unbooked)
}

func jobsOf(runs []evidence.Run) []Read {
	reads := make([]Read, len(runs))
	for i, run := range runs {
		reads[i] = Read{ReadJobs, run.ID}
	}
	return reads
}

func (q *Inquiry) wantsPage(interests []interest) bool {
	l := q.look
	switch {
	case l.pages == 0:
		return true
	case !l.more, q.pastHorizon(), q.ask.fromPullRequest() && l.pages >= mostPullRequestPages:
		return false
	}
	// A skip is proved once the listing has passed every run whose end could undo it.
	return slices.ContainsFunc(interests, func(in interest) bool {
		return in.skip == "" || (in.skip != NotDue || !q.ask.Policy.plain()) && stampOf(l.oldest) >= in.since
	})
}

func (q *Inquiry) pastHorizon() bool {
	return !q.look.oldest.IsZero() && q.look.oldest.Before(q.horizon())
}

// unlistedRuns are the runs whose grants or ends matter to an answer, but which the listing did not show.
func (q *Inquiry) unlistedRuns(interests []interest) []Read {
	var runs []int64
	for _, in := range interests {
		if _, listed := q.look.runs[in.last.Run]; in.awaitsEnd && !listed {
			runs = append(runs, in.last.Run)
		}
		lastTwo := list.Newest(in.clock.countedGrants(), 2)
		for _, g := range in.clock.Grants {
			if _, listed := q.look.runs[g.Run]; listed || !q.unexamined(g) {
				continue
			}
			mayBrake := slices.Contains(lastTwo, g) && g.when() > in.last.At
			mayHold := in.skip == "" && g.counts() && q.live(g)
			if mayBrake || mayHold || in.mayMeetRequest(g) || q.mayUndoSkip(g, in.cadence) {
				runs = append(runs, g.Run)
			}
		}
	}
	slices.Sort(runs)
	var reads []Read
	for _, run := range slices.Compact(runs) {
		reads = append(reads, Read{ReadRun, run})
	}
	return reads
}

// readingList sorts the runs that are worth reading by how soon, each newest first.
type readingList struct {
	// likely are long, unfinished or granted. short are the rest of those that could change the code.
	likely, short []evidence.Run
	// The older ones can only date the last run.
	olderLong, olderShort []evidence.Run
	unbooked              []evidence.Run
	// awaitsAsker is true if a run would be worth reading, were it known that the asking job is not the work.
	awaitsAsker bool
}

func (q *Inquiry) readingList(interests []interest) (w readingList) {
	for _, run := range q.look.listed {
		if fault, tried := q.look.ended[Read{ReadJobs, run.ID}]; tried && fault == nil {
			continue
		}
		switch reason := q.whyRead(run, interests); {
		case !reason.reads():
			w.awaitsAsker = w.awaitsAsker || reason == awaitsAsker
		case reason == forTheBooks:
			w.unbooked = append(w.unbooked, run)
		case reason == mayDateLastRun && run.Long():
			w.olderLong = append(w.olderLong, run)
		case reason == mayDateLastRun:
			w.olderShort = append(w.olderShort, run)
		case run.Long() || !run.Finished() || q.gate.note(run.ID).Given >= grantedScopes:
			w.likely = append(w.likely, run)
		default:
			w.short = append(w.short, run)
		}
	}
	return w
}
