package dashboard

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/fleet"
	"duegate/internal/sandbox/rig"
)

func TestAStartedJobShowsItsNextStart(t *testing.T) {
	gateRemoved := func(j *job) {
		j.tick("success", 7*core.Day)
		for range 3 {
			j.must(j.Timer())
			for _, dispatch := range j.repo.TakeDispatches() {
				j.must(j.Deliver(dispatch.Run.Finish()))
			}
			j.Clock.Advance(core.Day)
		}
	}
	for name, c := range map[string]struct {
		interval   string
		play       func(*job)
		want, note string
	}{
		"the run's own":        {"7d", func(j *job) { j.tick("success", core.Day) }, "in 6d, by a start", "by a start"},
		"one after eight days": {"30d", func(j *job) { j.tick("success", core.Day) }, "in 29d, next start in 7d", "next start <time"},
		"with no timer":        {"7d", func(j *job) { j.tick("success", 7*core.Day+3*time.Hour) }, "next tick, start was due 3h ago", "start was due <time"},
		"stopped":              {"7d", gateRemoved, "not expected, no start planned", "no start planned"},
	} {
		r, err := rig.Start(rig.Options{Settings: map[string]string{"DUEGATE_STARTS": "true"}})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(r.Close)
		j := &job{Rig: r, t: t, repo: r.GitHub.AddRepo("acme/api"), fields: rig.Fields{"job": "audit", "step": "Audit", "interval": c.interval, "start_cron": "17 3 * * *"}}
		c.play(j)
		fleet := snapshot(t, r, fleet.Selector{})
		var page bytes.Buffer
		j.must(Page{Fleet: fleet, APIURL: r.GitHub.URL}.Write(&page))
		if got := nextRunCell(fleet.Clocks[0], fleet.At); got != c.want || !strings.Contains(page.String(), "<small>"+c.note) {
			t.Errorf("%s: the table says %q, want %q, and %q in the page", name, got, c.want, c.note)
		}
	}
}
