package demo

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

// startsChapter is played with an hourly start_cron, at half past.
func startsChapter(s *stage) {
	s.tick("schedule", diesEarly)
	s.remark("this tick tells the service the cron")
	s.started(succeeds)
	s.Clock.Advance(2 * core.Day)
	s.tick("schedule", succeeds)
	s.remark("the weekly backstop")
	s.repo.Fail(sandbox.Fault{Path: "/dispatches", Status: http.StatusBadGateway, Starts: true})
	s.started(succeeds)
	s.repo.Mend()
	s.lines[len(s.lines)-1].Then += "; GitHub answered the dispatch 502, and it is not sent again"
	s.Clock.Advance(10 * time.Minute)
	if len(s.runTimer()) > 0 {
		s.check(errors.New("a dispatch was repeated"))
	}
}

// started runs the timer at each of the cron's times until it starts a run, and plays that.
func (s *stage) started(end ending) {
	for hours := 1; hours <= 10*24; hours++ {
		s.Clock.Set(s.Clock.Now().Add(-30 * time.Minute).Truncate(time.Hour).Add(90 * time.Minute))
		for _, dispatch := range s.runTimer() {
			decision, err := s.Decide(dispatch.Run, s.request())
			s.check(err)
			s.conclude(dispatch.Run, decision, end)
			if s.remark("started at " + s.Clock.Now().Format("15:04")); hours > 1 {
				s.remark(fmt.Sprint(hours-1, " ticks are left out"))
			}
			return
		}
	}
	s.check(errors.New("nothing was started"))
}

func (s *stage) runTimer() []sandbox.Dispatch {
	s.check(s.Timer())
	return s.repo.TakeDispatches()
}

// begin is the day's run of a member. One that has given the service its cron has none unless the timer starts it.
func (m member) begin(r *rig.Rig, repo *sandbox.Repo, spec sandbox.Spec, day int) (*sandbox.Run, error) {
	if m.fields["start_cron"] == nil || day == m.from {
		return repo.Start(spec), nil
	}
	err := r.Timer()
	if dispatches := repo.TakeDispatches(); len(dispatches) > 0 {
		return dispatches[0].Run, err
	}
	return nil, err
}
