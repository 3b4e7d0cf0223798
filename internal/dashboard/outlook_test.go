package dashboard

import (
	"maps"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/fleet"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

// job is one gated job, played through the real service.
type job struct {
	*rig.Rig
	t      *testing.T
	repo   *sandbox.Repo
	fields rig.Fields
	event  string
}

func (j *job) must(err error) {
	j.t.Helper()
	if err != nil {
		j.t.Fatal(err)
	}
}

// tick asks, and then waits. If it is told to run, its job ends so, or goes on if the conclusion is empty.
func (j *job) tick(conclusion string, then time.Duration) {
	j.t.Helper()
	run := j.repo.Start(sandbox.Spec{Event: j.event})
	decision, err := j.Decide(run, j.fields)
	j.must(err)
	switch {
	case !decision.ShouldRun || conclusion == "skipped":
		j.must(j.Deliver(run.Finish(sandbox.Job("audit", "skipped"))))
	case conclusion == "died early":
		j.must(j.Deliver(run.Finish(sandbox.Job("audit", "failure", sandbox.Step("Audit", "skipped")))))
	case conclusion != "":
		j.must(j.Deliver(run.Finish(sandbox.Job("audit", conclusion, sandbox.Step("Audit", conclusion)))))
	}
	j.Clock.Advance(then)
}

func (j *job) pause(d time.Duration) {
	j.must(j.Handler.Service.Fleet().Pause(j.t.Context(), core.Pause{Repository: core.Everything, Reason: "drill", Until: j.Clock.Now().Add(d)}))
}

func (j *job) request() {
	for report, err := range j.Handler.Service.Fleet().Survey(j.t.Context()) {
		j.must(err)
		_, err = j.Handler.Service.Fleet().Request(j.t.Context(), report.Key, func(core.ClockID) bool { return true })
		j.must(err)
	}
}

// starve has a rival spend the pool before each daily tick.
func (j *job) starve(days int) {
	rival := *j
	rival.repo, rival.fields = j.GitHub.AddRepo("acme/rival"), rig.Fields{"job": "audit", "step": "Audit", "pool": "llm", "interval": "1d"}
	for range days {
		rival.tick("success", 0)
		j.tick("success", core.Day)
	}
}

func TestOnlyALateJobLooksLate(t *testing.T) {
	const hour, day = time.Hour, core.Day
	once := func(conclusion string, then time.Duration) func(*job) {
		return func(j *job) { j.tick(conclusion, then) }
	}
	after := func(conclusion string) func(*job) {
		return func(j *job) { j.tick("success", day); j.tick(conclusion, hour) }
	}
	for name, c := range map[string]struct {
		fields rig.Fields
		play   func(*job)
		want   string
	}{
		"punctual":                      {nil, once("success", 19*hour), "in 5h"},
		"its cron is some hours slow":   {nil, once("success", 35*hour), "next tick"},
		"its tick was dropped":          {nil, once("success", 37*hour), "due 25h ago"},
		"weekly":                        {rig.Fields{"interval": "7d"}, once("success", 2*day), "in 5d"},
		"unthrottled":                   {rig.Fields{"interval": 0}, once("success", 19*hour), "in 5h"},
		"on weekdays":                   {rig.Fields{"tick": "0 6 * * 1-5"}, once("success", 19*hour), "in 5h or up to 2d later"},
		"on weekdays, on a Sunday":      {rig.Fields{"tick": "0 6 * * 1-5"}, once("success", 60*hour), "next tick"},
		"its first run is going":        {rig.Fields{"interval": "7d"}, once("", hour), "in 7d"},
		"it died before its work":       {nil, after("died early"), "due 13h ago"},
		"its own if: skipped it once":   {nil, after("skipped"), "in 23h"},
		"its backoff has just ended":    {rig.Fields{"failure_interval": "1d", "failure_limit": 1}, once("died early", 19*hour), "in 5h"},
		"requested while a run goes on": {rig.Fields{"interval": "7d"}, func(j *job) { j.tick("success", 7*day); j.tick("", hour); j.request() }, "in 23h"},
		"silent":                        {nil, once("success", 40*day+12*hour), "due 40d ago"},
		"silent, though not yet due":    {rig.Fields{"interval": "30d"}, once("success", 5*day), "not expected"},
		"new, and starved":              {rig.Fields{"pool": "llm"}, func(j *job) { j.starve(9) }, "due 9d ago"},
		"starved once":                  {rig.Fields{"pool": "llm"}, func(j *job) { j.starve(1) }, "due 1d ago"},
		"paused past its turn":          {nil, func(j *job) { j.tick("success", 2*hour); j.pause(60 * hour) }, "in 3d"},
		"paused, and refused meanwhile": {nil, func(j *job) { j.tick("success", day); j.pause(36 * hour); j.tick("", 10*hour) }, "in 38h"},
		"paused, and overdue before":    {rig.Fields{"pool": "llm"}, func(j *job) { j.starve(9); j.pause(day) }, "due 9d ago"},
		"asked only by pushes":          {nil, func(j *job) { j.event = "push"; j.tick("success", 30*day) }, "next tick"},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := rig.Start(rig.Options{Settings: map[string]string{"DUEGATE_POOLS": "llm=1/month"}})
			if err != nil {
				t.Fatal(err)
			}
			defer r.Close()
			j := &job{Rig: r, t: t, repo: r.GitHub.AddRepo("acme/api"), fields: rig.Fields{"job": "audit", "step": "Audit", "interval": "1d"}}
			maps.Copy(j.fields, c.fields)
			c.play(j)
			fleet := snapshot(t, r, fleet.Selector{Repository: "acme/api"})
			if got := nextRunCell(fleet.Clocks[0], fleet.At); got != c.want {
				t.Errorf("got %q, want %q:\n%s", got, c.want, table(t, fleet, false))
			}
		})
	}
}

func snapshot(t *testing.T, r *rig.Rig, selector fleet.Selector) Fleet {
	t.Helper()
	taken, err := r.Handler.Service.Fleet().Snapshot(t.Context(), selector)
	if err != nil {
		t.Fatal(err)
	}
	return Fleet(taken)
}
