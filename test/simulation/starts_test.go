package simulation

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/internal/records"
)

var startWorlds = flag.Uint64("start-worlds", 10, "how many worlds with starts to play")

// sending is a dispatch that reached GitHub, for one of the cron's times.
type sending struct {
	time, at         instant
	refused, inDoubt bool
}

// startsOracle knows what was really sent and run.
type startsOracle struct {
	dispatches []*sending
	// worked is when the newest run that did the work began, and workedSoundly says that its ask met no fault.
	worked        instant
	workedSoundly bool
	// died has when the runs since then began, which all died in set-up.
	died []instant
	// paid has when each run that did the work was told to.
	paid []instant
	// going counts the runs that have not reported. settled is true once a start has done the work since faults stopped.
	going   int
	settled bool
}

func (w *startsWorld) violate(rule, format string, args ...any) {
	if w.violation == "" {
		w.violation = fmt.Sprintf("%s, at %s: %s", rule, show(w.now), fmt.Sprintf(format, args...))
	}
}

func (w *startsWorld) dueAt() instant {
	p, due := policy{tick: w.period, interval: w.interval}, dawn
	if w.worked != 0 {
		due = p.dueAfter(w.worked, w.interval)
	}
	if len(w.died) >= 3 {
		due = max(due, p.dueAfter(slices.Max(w.died), p.backOffFor()))
	}
	return due
}

// hasRoom tells whether the budget's window covers another run.
func (w *startsWorld) hasRoom() bool {
	spent := startCost
	for _, at := range w.paid {
		if w.budget.Budget > 0 && at/w.budget.Window == w.now/w.budget.Window {
			spent += startCost
		}
	}
	return w.budget.Budget == 0 || spent <= micros(w.budget.Budget)
}

// budgetSettled is false while the window may hold a reservation from the storm, or lack one of its costs.
func (w *startsWorld) budgetSettled() bool {
	return w.budget.Budget == 0 || w.now-w.now%w.budget.Window > w.calmAt+holdTime
}

func (w *startsWorld) dispatchesFor(at instant) []*sending {
	first := len(w.dispatches)
	for first > 0 && w.dispatches[first-1].time >= at {
		first--
	}
	return w.dispatches[first:]
}

// judgeDispatch allows a time one start, and one repeat five minutes after a start that was in doubt.
func (w *startsWorld) judgeDispatch(timerBegan instant) *sending {
	d := &sending{time: w.timeOf(timerBegan), at: w.now}
	switch earlier := w.dispatchesFor(d.time); {
	case len(earlier) == 0:
		w.tally["start"]++
	case len(earlier) > 1 || !earlier[0].inDoubt || d.at-earlier[0].at < 5*time.Minute-5*time.Second:
		w.violate("a start too many", "the time %s had %d, the first being %+v", show(d.time), len(earlier), *earlier[0])
	default:
		w.tally["repeat"]++
	}
	if n := len(w.dispatches); n > 0 {
		if last := w.dispatches[n-1]; last.refused && !last.inDoubt && d.at-last.at < day-2*time.Minute && w.down("dispatches refused") {
			w.violate("a refused start is tried more than daily", "the last was at %s", show(last.at))
		}
	}
	w.dispatches = append(w.dispatches, d)
	return d
}

// judgeWork excuses only a run whose own ask, or that of the work before it, met a fault.
func (w *startsWorld) judgeWork(run evidence.Run, sound bool) {
	if w.now < w.dueAt() && !w.excused(faultMet, !sound || !w.workedSoundly) {
		w.violate("paid twice", "run %d works, though the job ran at %s", run.ID, show(w.worked))
	}
	if !w.hasRoom() && !w.excused(startUnsettled, !w.budgetSettled()) {
		w.violate(rulePool, "run %d works, though the budget does not cover it", run.ID)
	}
	w.paid = append(w.paid, w.now)
	w.worked, w.workedSoundly, w.died = max(w.worked, time.Duration(run.StartedAt.UnixNano())), sound, nil
}

// judgeTime holds a settled world to the cron: a time is started within 90 seconds if the job is due and has room, and not otherwise.
func (w *startsWorld) judgeTime() {
	at, due, runs := w.now, w.now >= w.dueAt(), w.lastRunID
	if w.now+time.Hour > w.endAt {
		return
	}
	settled, going, waits := w.settled && w.budgetSettled(), w.going > 0, due && !w.hasRoom()
	due = due && !waits
	w.after(90*time.Second, func() {
		sent := len(w.dispatchesFor(at))
		switch backstopped := w.lastRunID > runs+int64(sent); {
		case due != (sent > 0) && (w.excused(startUnsettled, !settled) || w.excused(stillGoing, going || backstopped)):
		case due && sent == 0:
			w.violate("a due job was not started", "it was due at %s", show(w.dueAt()))
		case waits && sent > 0:
			w.violate("a wasted start", "the budget does not cover it")
		case waits:
			w.tally["a start that waited for room"]++
		case !due && sent > 0:
			w.violate("a wasted start", "it was not due until %s", show(w.dueAt()))
		default:
			w.tally[event(fmt.Sprintf("a time judged exactly, due %v", due))]++
		}
	})
}

const youngTokenWords = "the token is not known yet"

// judgeYoungToken wants no workflow blamed, and so put off for a day, for one refusal of a new token.
func (w *startsWorld) judgeYoungToken() {
	tx, err := (&records.DB{Store: w.store, Now: func() time.Time { return wall(w.now) }}).Begin(context.Background(), startsTarget.Key())
	if err != nil || strings.Contains(tx.Workflow.Starts.Refusal, youngTokenWords) {
		w.violate("a start put off for a young token", "it counts as refused (%v)", err)
	}
}

// judgeHealth wants somebody told of a job that has waited longer than its cron, and a grant's six hours, can explain.
func (w *startsWorld) judgeHealth() {
	if w.now < w.dueAt()+w.period+min(2*w.period+day, 2*day)+7*time.Hour {
		return
	}
	operator := w.newProcess().service()
	operator.Store = w.store
	for report, err := range operator.Fleet().SurveyRepository(context.Background(), startsTarget.Repository.ID) {
		if err = errors.Join(err, report.Fault); err == nil && report.Clocks[0].Health.Unhealthy() {
			w.tally[event("a waiting job read "+report.Clocks[0].Health)]++
			return
		}
	}
	w.violate("a silent skip", "the job has been due since %s, and reads healthy", show(w.dueAt()))
}

func playStarts(t *testing.T, seed uint64) tally {
	w := newStartsWorld(seed).play()
	if !w.settled {
		w.violate("starts did not come back", "none has done the work since faults stopped")
	}
	if w.violation != "" {
		t.Errorf("seed %d: %s (every %v under an interval of %v, with %v)", seed, w.violation, w.period, w.interval, w.chances)
	}
	return w.tally
}

func TestStarts(t *testing.T) {
	if *replay != 0 {
		playStarts(t, *replay)
		return
	}
	total := tally{}
	for seed := *first; seed < *first+*startWorlds; seed++ {
		for e, n := range playStarts(t, seed) {
			total[e] += n
		}
	}
	wanted := []event{"repeat", "a time judged exactly, due true", "a time judged exactly, due false", "a waiting job read silent", "a waiting job read miswired"}
	wanted = append(wanted, "a start that waited for room")
	for _, fault := range startFaults {
		wanted = append(wanted, fault.event)
	}
	for _, e := range wanted {
		if total[e] == 0 {
			t.Errorf("the run never met: %s", e)
		}
	}
	for _, e := range slices.Sorted(maps.Keys(total)) {
		t.Logf("%10d  %s", total[e], e)
	}
}
