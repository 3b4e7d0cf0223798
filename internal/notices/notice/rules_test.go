package notice

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"duegate/core"
)

var (
	now     = time.Date(2026, time.March, 15, 0, 0, 0, 0, time.UTC)
	subject = Subject{RepositoryID: 1, Workflow: "audit.yml"}
)

func TestWhatIsNews(t *testing.T) {
	const silent, miswired, overdue, failing, ok = core.HealthSilent, core.HealthMiswired, core.HealthOverdue, core.HealthFailing, core.HealthOK
	const retired = core.HealthRetired
	onlyFailing := Filter{Healths: []core.Health{failing}}
	elsewhere := Filter{Covers: func(string) bool { return false }}
	for name, c := range map[string]struct {
		told, is                    core.Health
		age                         time.Duration
		paused, redLately, unmissed bool
		filter                      Filter
		want                        Kind
		stands                      bool
	}{
		"a well clock":                             {is: ok},
		"a new fault":                              {is: silent, want: Unhealthy, stands: true},
		"a new fault under a pause":                {is: miswired, paused: true, want: Unhealthy, stands: true},
		"failing":                                  {is: failing, want: Unhealthy, stands: true},
		"declined":                                 {is: core.HealthDeclined, want: Unhealthy, stands: true},
		"one success after a failure":              {told: failing, is: ok, redLately: true, stands: true},
		"a success that has held":                  {told: failing, is: ok, want: Recovered},
		"a gate that has stopped":                  {is: retired, want: Retired, stands: true},
		"no reminder of it":                        {told: retired, is: retired, age: 2 * RemindAfter},
		"and its return":                           {told: retired, is: ok, want: Recovered},
		"a candidate that has gone":                {is: retired, unmissed: true},
		"a late candidate that has gone":           {told: overdue, is: retired, unmissed: true, want: Recovered},
		"retired, and not asked for":               {is: retired, filter: onlyFailing},
		"failing, asked for":                       {is: failing, filter: onlyFailing, want: Unhealthy, stands: true},
		"another destination's fault":              {is: silent, filter: elsewhere},
		"a second short of a week":                 {told: silent, is: silent, age: RemindAfter - time.Second, stands: true},
		"a week on":                                {told: silent, is: silent, age: RemindAfter, want: Unhealthy, stands: true},
		"another fault":                            {told: silent, is: overdue, want: Unhealthy, stands: true},
		"recovery":                                 {told: overdue, is: ok, want: Recovered},
		"replaced by another job":                  {told: miswired, is: retired, want: Retired, stands: true},
		"running again, and failing":               {told: silent, is: failing, want: Unhealthy, stands: true},
		"hidden by a worse fault":                  {told: failing, is: silent, age: 2 * RemindAfter, filter: onlyFailing, stands: true},
		"a pause over a fault":                     {told: miswired, is: miswired, paused: true, stands: true},
		"a pause that stops the waiting":           {told: overdue, is: ok, paused: true, stands: true},
		"mended under a pause":                     {told: silent, is: ok, paused: true, want: Recovered},
		"filtered out since, and still unhealthy":  {told: silent, is: silent, age: RemindAfter, filter: elsewhere, stands: true},
		"filtered out since, and recovered anyway": {told: silent, is: ok, filter: elsewhere, want: Recovered},
		"forgotten":                                {told: silent, want: Gone},
	} {
		var clocks []Clock
		var heard Heard
		if c.is != "" {
			clocks = []Clock{{Subject: subject, ID: "a", Health: c.is, Paused: c.paused, RedLately: c.redLately, Unmissed: c.unmissed}}
		}
		if c.told != "" {
			heard.Marks = map[string]Mark{"a": {c.told, now.Add(-c.age)}}
		}
		news := NewsOf(subject, clocks, heard, Filters{c.filter}, now)
		var got Kind
		for _, n := range news.Notices {
			got += n.Kind
		}
		if got != c.want || (len(news.Remaining) == 1) != c.stands {
			t.Errorf("%s: got %+v; want %q, and standing: %v", name, news, c.want, c.stands)
		}
		after := heard.After(news.Notices, now)
		if again := NewsOf(subject, clocks, after, Filters{c.filter}, now); len(again.Notices) > 0 || after.Empty() == (c.stands || c.is == retired && c.told == retired) {
			t.Errorf("%s: once heard, the marks are %+v and the news is %+v", name, after, again)
		}
	}
}

func TestAClockKeepsItsIDThroughARenameAndAPause(t *testing.T) {
	before := ClockOf(subject, core.Status{Repository: "acme/old", ClockID: core.ClockID{Job: "Audit"}, UnderlyingHealth: core.HealthSilent})
	after := ClockOf(subject, core.Status{Repository: "acme/new", ClockID: core.ClockID{Job: "audit"}, Health: core.HealthPaused, UnderlyingHealth: core.HealthSilent})
	if before.ID != after.ID || after.Health != core.HealthSilent || !after.Paused {
		t.Errorf("%+v became %+v", before, after)
	}
	for _, other := range []core.ClockID{{Job: "audit", Scope: "a"}, {Job: "audit", Branch: "a"}, {Job: "audit", Step: "a"}} {
		if ClockOf(subject, core.Status{ClockID: other}).ID == before.ID {
			t.Errorf("%+v has the same id", other)
		}
	}
}

func TestPacking(t *testing.T) {
	one := func(name string, kind Kind, health, was core.Health) News {
		return News{Notices: []Notice{{Kind: kind, Clock: Clock{Repository: name, Health: health, Hint: strings.Repeat("x", LargestBatch/3)}, Was: was}}}
	}
	news := []News{
		one("gone", Gone, "", core.HealthSilent), one("well", Recovered, core.HealthOK, core.HealthSilent), one("late", Unhealthy, core.HealthOverdue, ""),
		one("old", Unhealthy, core.HealthSilent, core.HealthSilent), one("stopped", Unhealthy, core.HealthSilent, ""),
	}
	for style, want := range map[Style]string{
		Summary: "[stopped old late well] 1", Batches: "[stopped old][late well] 1", PerWorkflow: "[stopped][old][late][well][gone] 0",
	} {
		messages, unspoken := Pack(style, news)
		var got strings.Builder
		for _, message := range messages {
			var names []string
			for _, n := range message.Notices {
				names = append(names, n.Repository)
			}
			fmt.Fprint(&got, names)
		}
		if fmt.Fprint(&got, " ", len(unspoken)); got.String() != want {
			t.Errorf("style %d gives %s, want %s", style, &got, want)
		}
	}
	news[2].Notices[0].Hint = strings.Repeat("x", LargestBatch)
	if messages, _ := Pack(Batches, slices.Repeat(news[2:3], 2)); len(messages) != 2 {
		t.Errorf("two notices that are each too large made %d messages", len(messages))
	}
}
