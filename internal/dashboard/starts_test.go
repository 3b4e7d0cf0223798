package dashboard

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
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

func TestWhyTellsOfAPauseThatHeldBackStarts(t *testing.T) {
	r, err := rig.Start(rig.Options{Settings: map[string]string{"DUEGATE_STARTS": "true"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	j := &job{Rig: r, t: t, repo: r.GitHub.AddRepo("acme/api"), fields: rig.Fields{"job": "audit", "step": "Audit", "interval": "1d", "start_cron": "17 3 * * *"}}
	j.tick("success", time.Hour)
	_, err = r.Handler.Service.Fleet().Apply(t.Context(), fleet.Control{Actor: fleet.Actor{Name: "olga", Operator: true}, Action: logbook.Pause, For: 80 * time.Hour, Reason: "drill"})
	j.must(err)
	for range 4 {
		j.Clock.Advance(core.Day)
		j.must(j.Timer())
	}
	var why strings.Builder
	j.must(snapshot(t, r, fleet.Selector{Repository: "acme/api", Log: &fleet.LogPage{Limit: ControlsTold}}).WriteWhy(&why))
	for _, want := range []string{"olga paused the whole fleet until 2026-03-05 12:17 UTC: drill.", "3 starts were held back, the last at 2026-03-05 04:17 UTC. Paused until"} {
		if !strings.Contains(why.String(), want) {
			t.Errorf("%q is missing from:\n%s", want, &why)
		}
	}
}
