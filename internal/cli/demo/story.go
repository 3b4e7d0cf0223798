package demo

import (
	"net/http"
	"strings"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

const storyPools = "llm=$25/month"

// story gives each chapter a workflow of its own.
var story = []struct {
	title, file string
	fields      rig.Fields
	play        func(*stage)
}{
	{"A weekly audit, asked about every day (interval: 7d)", "audit.yml", rig.Fields{"interval": "7d"}, func(s *stage) {
		s.days(7, succeeds)
		s.days(1, diesEarly)
		s.days(1, fails)
		s.remark("tried again")
		s.days(1, succeeds)
		s.remark("a failure that was paid for is not tried again")
		s.days(6, unheard)
		s.days(1, succeeds)
		s.remark("a look finds the lost run before paying twice")
		s.days(5, succeeds)
		s.race(succeeds)
		s.remark("a second tick asked at the same moment")
		s.days(1, succeeds)
		s.tick("workflow_dispatch", succeeds)
		s.remark("a person starts it by hand")
		s.Clock.Advance(core.Day)
		s.days(1, succeeds)
	}},
	{
		"Retry after failure (retry_interval: 1d, max_retries: 2)", "fuzz.yml",
		rig.Fields{"interval": "7d", "retry_interval": "1d", "max_retries": 2}, func(s *stage) {
			s.days(4, fails)
			s.remark("both retries are used, so the plain interval applies")
		},
	},
	{
		"Only after new commits, but at least every 4 days (interval: 0, idle_interval: 4d)", "nightly.yml",
		rig.Fields{"interval": 0, "idle_interval": "4d"}, func(s *stage) {
			s.days(2, succeeds)
			s.commit = strings.Repeat("c0ffee00", 5)
			s.days(1, succeeds)
			s.remark("a new commit")
			s.days(4, succeeds)
			s.remark("still no commit")
		},
	},
	{
		"Five directories, two a night (select, limit: 2)", "monorepo.yml",
		rig.Fields{"interval": "7d", "limit": 2, "candidates": "api, web, cli, docs, infra"}, func(s *stage) {
			for range 4 {
				s.matrix()
			}
		},
	},
	{"A release held to a gated suite (verify)", "suite.yml", rig.Fields{"interval": "2d"}, func(s *stage) {
		s.days(2, fails)
		s.release("the newest run is green, but it only skipped")
		s.days(1, succeeds)
		s.repo.Fail(sandbox.Fault{Path: "/runs", Status: http.StatusBadGateway})
		s.release("GitHub answers 502, which is never a pass")
		s.repo.Mend()
		s.release("GitHub is back")
	}},
	{
		"The service starts it, and only when it is due (start_cron: 30 * * * *, interval: 7d)", "soak.yml",
		rig.Fields{"interval": "7d", "start_cron": "30 * * * *"}, startsChapter,
	},
	{"A model's review, on a budget of $25 a month (cost: 8, pool: llm)", "review.yml", rig.Fields{"interval": "1d", "cost": 8, "pool": "llm"}, func(s *stage) {
		s.days(1, reporting("2.40"))
		s.days(1, fails)
		s.remark("no figure is reported, so the $8 stands")
		s.days(1, reporting("5.15"))
		s.days(1, succeeds)
		s.remark("less than $8 is left")
	}},
}
