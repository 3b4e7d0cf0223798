package simulation

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"duegate/core"
)

const (
	workflowPaused  event = "pause or resume of one workflow"
	renamedInPause  event = "repository renamed under a pause"
	runRequested    event = "run requested"
	overridden      event = "interval overridden"
	overrideCleared event = "override cleared"
	overrideEnded   event = "override ended by itself"
	overriddenSkips event = "skips under an override"
)

var controlEvents = []event{
	workflowPaused, renamedInPause, runRequested, overridden, overrideCleared, overrideEnded, overriddenSkips, "answer requested",
}

// operations says whether a world's operator uses every control, and whether anybody is sent notices.
type operations struct {
	dice            dice
	steers, notices bool
}

func newOperations(seed uint64) operations {
	d := newDice(seed, 0x0b5)
	lot := d.Float64()
	return operations{d, lot < .15, .11 < lot && lot < .18}
}

func (o operations) describe() (text string) {
	if o.steers {
		text += "; with controls"
	}
	if o.notices {
		text += "; with notices"
	}
	return text
}

func (w *world) beginOperations() {
	if w.ops.steers {
		w.after(0, w.steer)
	}
	if w.ops.notices {
		w.after(0, newPost(w).sweepNowAndThen)
	}
}

// steer plays an operator who uses the controls, some of them while a tick is asking.
func (w *world) steer() {
	for d := w.ops.dice; !w.over(); {
		w.sleep(d.between(0, 8*w.tick))
		if d.chance(.2) {
			w.sleep(w.tick - (w.now-dawn)%w.tick + d.between(0, 40*time.Second))
		}
		switch r, lot := roll(d, w.repos...), d.Float64(); {
		case lot < .4:
			r.requestRun()
		case lot < .65:
			r.overrideInterval()
		case lot < .75:
			r.setOverride(nil)
		case lot < .9:
			w.tally[workflowPaused]++
			w.pauseOrResume(r.name + roll(d, "", "/"+workflowFile, "/"+workflowFile, "/other.yml"))
			if d.chance(.5) {
				r.rename()
			}
		default:
			r.rename()
		}
	}
}

// placeOf is a repository, or one workflow of it, as the operator would name it today. The oracle keeps to the first names.
func (w *world) placeOf(name string) core.Pause {
	for _, r := range w.repos {
		if file, found := strings.CutPrefix(name+"/", r.name+"/"); found && w.ops.steers {
			return core.Pause{Repository: r.target.Repository.Name, RepositoryID: r.target.Repository.ID, Workflow: strings.TrimSuffix(file, "/")}
		}
	}
	return core.Pause{Repository: name}
}

// rename draws from few names, so that one often passes to another repository.
func (r *repo) rename() {
	name := fmt.Sprint("acme/r", 1+r.ops.dice.IntN(len(r.repos)+1))
	if slices.ContainsFunc(r.repos, func(other *repo) bool { return other.target.Repository.Name == name }) {
		return
	}
	if r.target.Repository.Name = name; r.paused(r.now, r.now) {
		r.tally[renamedInPause]++
	}
	r.logf("%s is now called %s", r.name, name)
}

func (r *repo) requestRun() {
	only, all := roll(r.ops.dice, r.scopes...), r.ops.dice.chance(.5)
	matches := func(id core.ClockID) bool { return all || id.Scope == only }
	matching := 0
	for name := range r.statuses() {
		if matches(core.ClockID{Scope: name.scope}) {
			l := r.ledgerOf(name)
			r.lapse(l)
			r.noteRequest(l)
			matching, l.requested = matching+1, r.now
		}
	}
	before := r.record()
	touched, err := r.operator.Fleet().Request(context.Background(), r.key(), matches)
	r.logf("%s: a run is requested of %d clocks (all %t, else %q)", r.name, touched, all, only)
	if changed := r.record().Version != before.Version; err != nil || touched != matching || changed != (matching > 0) {
		r.violate(ruleLoud, "%s: due touched %d clocks of %d, and changed the record (%t): %v", r.name, touched, matching, changed, err)
	}
	r.tally[runRequested] += touched
	r.watchRecord(nil)
}

func (r *repo) overrideInterval() {
	d := r.ops.dice
	o := &core.Override{Interval: r.tick * roll[time.Duration](d, 0, 1, 2, 5, 10, 20), Reason: overrideReason}
	// A retry is never slower than the interval.
	if o.Interval = max(o.Interval, r.retry); d.chance(.7) {
		o.Until = wall(r.now + d.between(time.Minute, 25*r.tick))
	}
	r.setOverride(o)
}

// setOverride clears it if given nil.
func (r *repo) setOverride(o *core.Override) {
	if len(r.statuses()) == 0 {
		return // The command finds workflows by their clocks.
	}
	_, stood := r.overrideAt(r.now)
	changed, err := r.operator.Fleet().Override(context.Background(), r.key(), o)
	if err != nil || changed != (stood || o != nil) {
		r.violate(ruleLoud, "%s: override says that it changed something (%t), and one stood (%t): %v", r.name, changed, stood, err)
	}
	if changed {
		r.logf("%s: the override is now %+v", r.name, o)
		r.noteOverride(o)
		r.watchRecord(nil)
	}
}
