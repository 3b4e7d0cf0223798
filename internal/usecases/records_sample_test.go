package usecases_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
	"duegate/internal/notices/notice"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
	"duegate/internal/store/sqlite"
	"duegate/internal/usecases"
)

// writeSample plays ten days that leave a document of every kind.
func writeSample(t *testing.T) {
	dir := filepath.Join(samplesDir, fmt.Sprint("format-", core.Format))
	must(0, os.Mkdir(dir, 0o755))
	db := must(sqlite.Open(filepath.Join(dir, "embedded.sqlite")))
	defer db.Close()
	r := must(rig.Start(rig.Options{Store: db, Settings: map[string]string{"DUEGATE_POOLS": "llm=30/1d,models=$40/month,few=1/1d", "DUEGATE_STARTS": "true"}}))
	defer r.Close()
	repo, service := r.GitHub.AddRepo("acme/shop"), r.Handler.Service
	for day, conclusion := range []string{"success", "failure", "success", "timed_out", "success", "success", "success", "success", "success", "failure"} {
		r.Clock.Advance(core.Day)
		playSampleDay(r, repo, day, conclusion)
	}
	must(r.Select(repo.Start(sandbox.Spec{File: "line.yml"}), rig.Fields{"job": "review", "candidates": "c, e, d", "limit": 1, "pool": "llm"}))
	must(r.Decide(repo.Start(sandbox.Spec{File: "served.yml"}), rig.Fields{"job": "audit", "step": "Audit", "pool": "few"}))
	reserved := repo.Start(sandbox.Spec{File: "reserved.yml"})
	must(r.Decide(reserved, rig.Fields{"job": "audit", "step": "Audit", "cost": 2, "pool": "models"}))
	r.Clock.Advance(time.Minute)
	mend := repo.Start(sandbox.Spec{File: "audit.yml", Event: "workflow_dispatch"})
	must(r.Decide(mend, rig.Fields{"job": "audit", "step": "Audit"}))
	must(0, r.Deliver(mend.Finish(sandbox.Job("audit", "success", sandbox.Step("Audit", "success")))))
	useControls(t, service, r.Clock.Now())

	unsure := &recorder{fault: errors.New("no reply")}
	service.Destinations = sampleDestinations(&recorder{}, unsure, notice.Filter{})
	must(service.Fleet().Sweep(t.Context(), slog.New(slog.DiscardHandler)))

	// These come after the sweep, which would fold the report into its pool.
	must(r.Spend(reserved, rig.Fields{"dollars": 1, "key": "first leg"}))
	must(r.Decide(repo.Start(sandbox.Spec{File: "waiting.yml"}), rig.Fields{"job": "audit", "step": "Audit", "pool": "few"}))

	s := sample{At: r.Clock.Now(), Shown: show(t, service), InDoubt: unsure.ids[0]}
	for doc, err := range db.List(t.Context(), "") {
		doc.Version = ""
		s.Documents = append(s.Documents, must(doc, err))
	}
	must(0, os.WriteFile(filepath.Join(dir, "documents.json"), append(must(json.MarshalIndent(s, "", " ")), '\n'), 0o644))
}

func playSampleDay(r *rig.Rig, repo *sandbox.Repo, day int, conclusion string) {
	many := make([]string, 12)
	for i := range many {
		many[i] = fmt.Sprintf("services/%0150d", i)
	}
	for file, fields := range map[string]rig.Fields{
		"audit.yml": {"job": "audit", "step": "Audit", "interval": 1, "tick": "17 3,4 * * 1-5", "counted_events": "push", "retry_interval": "6h",
			"idle_interval": "2d after 1d", "fingerprint": day, "pool": "llm"},
		"miswired.yml": {"job": "adit"},
		"large.yml":    {"job": "audit", "step": "Audit", "interval": 1, "candidates": many},
		"costly.yml":   {"job": "audit", "step": "Audit", "interval": 1, "cost": 2, "pool": "models"},
		"started.yml":  {"job": "audit", "step": "Audit", "interval": 1, "start_cron": "0 3 * * *"},
	} {
		var run *sandbox.Run
		if fields["start_cron"] != nil && day > 0 {
			must(0, r.Timer())
			run = repo.TakeDispatches()[0].Run
		} else {
			run = repo.Start(sandbox.Spec{File: file})
		}
		if fields["candidates"] != nil {
			must(r.Select(run, fields))
		} else {
			must(r.Decide(run, fields))
		}
		if fields["cost"] != nil {
			must(r.Spend(run, rig.Fields{"dollars": 3.25}))
		}
		must(0, r.Deliver(run.Finish(sandbox.Job("audit", conclusion, sandbox.Step("Audit", conclusion)))))
	}
}

func useControls(t *testing.T, s *usecases.Set, now time.Time) {
	must(0, s.Fleet().Pause(t.Context(), core.Pause{Repository: "acme/other", Reason: "a drill", Until: now.Add(time.Hour)}))
	must(s.Fleet().Apply(t.Context(), fleet.Control{
		Actor: fleet.Actor{Name: "operator", Operator: true}, Action: logbook.Pause, Reason: "a move", For: time.Hour, Once: "sample",
		Selector: fleet.Selector{Repository: "acme/shop", Workflow: "large.yml"},
	}))
	key := store.Key{Partition: fmt.Sprint("repository/", sampleRepositoryID), Name: "costly.yml"}
	must(s.Fleet().Override(t.Context(), key, &core.Override{Interval: 3 * core.Day, Reason: "a lean month", Until: now.Add(30 * core.Day)}))
	must(s.Fleet().Request(t.Context(), key, func(core.ClockID) bool { return true }))
}
