package simulation

import (
	"context"
	"errors"
	"slices"
	"time"

	"duegate/core"
)

type pauseSpan struct {
	repository  string
	from, until instant
}

// operate brings on the outages, and plays the operator, who reads the status and now and then pauses.
func (w *world) operate() {
	for !w.over() {
		w.sleep(w.between(0, 2*w.tick))
		for _, outage := range []event{githubOutage, storeOutage, storeSlow, storeFull} {
			if w.strikes(outage) {
				w.outages[outage] = w.now + w.between(time.Minute, 6*w.tick)
				w.logf("%s until %s", outage, show(w.outages[outage]))
			}
		}
		oneOf(w, w.repos...).judgeHealth()
		if w.chance(.03) {
			w.pauseOrResume(oneOf(w, core.Everything, oneOf(w, w.repos...).name))
		}
	}
}

func (w *world) pauseOrResume(name string) {
	until, place := w.now, w.placeOf(name)
	var err error
	if w.chance(.7) {
		until += w.between(time.Minute, oneOf(w, 3*w.tick, 3*w.tick, 8*w.tick))
		place.Reason, place.Until = "drill", time.Unix(0, int64(until))
		err = w.operator.Fleet().Pause(context.Background(), place)
	} else {
		_, err = w.operator.Fleet().Resume(context.Background(), place)
	}
	if err != nil {
		w.violate(ruleLoud, "the operator's command failed: %v", err)
	}
	for _, p := range w.pauses {
		if p.repository == name {
			p.until = min(p.until, w.now)
		}
	}
	w.pauses = append(w.pauses, &pauseSpan{name, w.now, until})
	w.logf("%s is paused until %s", name, show(until))
}

// paused tells whether a pause began by one instant and lasted past another.
func (r *repo) paused(by, past instant) bool {
	return slices.ContainsFunc(r.pauses, func(p *pauseSpan) bool {
		return (p.repository == "*" || p.repository == r.name || p.repository == r.name+"/"+workflowFile) && p.from <= by && p.until > past
	})
}

// statuses reads the repository's status, by clock.
func (r *repo) statuses() map[clockName]core.Status {
	byName := map[clockName]core.Status{}
	for report, err := range r.operator.Fleet().SurveyRepository(context.Background(), r.target.Repository.ID) {
		if err = errors.Join(err, report.Fault); err != nil {
			r.violate(ruleLoud, "%s has no status: %v", r.name, err)
		}
		for _, s := range report.Clocks {
			byName[clockName{s.Branch, s.Scope}] = s
		}
	}
	return byName
}
