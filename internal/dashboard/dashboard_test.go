package dashboard

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/fleet"
)

var now = time.Date(2025, time.May, 4, 12, 0, 0, 0, time.UTC)

func daysAgo(days float64) *time.Time { return new(now.Add(-time.Duration(days * float64(core.Day)))) }

// weekly is a clock that ran two days ago.
func weekly(repository string, health core.Health) core.Status {
	return core.Status{
		Repository: repository, Workflow: "audit.yml", ClockID: core.ClockID{Job: "audit", Branch: "main"}, Health: health, UnderlyingHealth: health,
		LastCode:     core.NotDue,
		IntervalDays: 7, EffectiveIntervalDays: 7, LastAskedAt: daysAgo(0.25), LastRunAt: daysAgo(2), NextDueAt: daysAgo(-5),
		Detail: core.Detail{Outlook: core.Outlook{ExpectedAt: *daysAgo(-5)}, Recent: []core.Attempt{{RunID: 71, At: *daysAgo(2), Spent: true}}},
	}
}

// named is a fleet in which every text that a user can choose is name.
func named(name string) Fleet {
	clock := weekly("acme/"+name, core.HealthFailing)
	clock.Workflow, clock.Job, clock.Step, clock.Scope, clock.Branch, clock.Pool, clock.LastFailure = name, name, name, name, name, name, &name
	clock.Advice, clock.Answers = core.Advice{Text: name, Remedy: core.RemedyForget}, []core.Stretch{{Code: core.InFlight, Reason: name}, {Reason: name}}
	clock.Pause, clock.Override = &core.Pause{Reason: name}, &core.Override{Reason: name}
	clock.Recent[0].Failure = name
	return Fleet{
		At: now, Clocks: []core.Status{clock}, Faults: []fleet.Fault{{Record: name, Error: name}},
		Pauses: []core.Pause{{Repository: name, Reason: name, Until: *daysAgo(-1)}},
		Pools:  []money.PoolUse{pool(name, 0)},
	}
}

func pool(name string, used int) money.PoolUse {
	return money.PoolUse{Name: name, Pool: money.Pool{Limit: 30, Window: core.Day}, Used: used, Ends: *daysAgo(-0.5)}
}

func table(t *testing.T, fleet Fleet, colour bool) string {
	t.Helper()
	var out strings.Builder
	if err := fleet.WriteTable(&out, colour); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func render(t *testing.T, page Page) string {
	t.Helper()
	var out strings.Builder
	if err := page.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTheTableIsAlignedWorstFirstWithNotes(t *testing.T) {
	silent, wide, paused := weekly("acme/zoo", core.HealthSilent), weekly("acme/api", core.HealthOK), weekly("acme/web", core.HealthFailing)
	silent.Advice, silent.Outlook = core.Advice{Text: "Enable it, or:", Remedy: core.RemedyForget}, core.Outlook{LateSince: *daysAgo(9)}
	silent.LastRunAt, silent.LastFailedAt, silent.Job = nil, daysAgo(9), "a\n!b"
	silent.Answers = []core.Stretch{{Code: core.PoolSpent, Reason: "The pool is spent."}}
	wide.Job, wide.Scope, wide.EffectiveIntervalDays, wide.Recent[0].Open = "監査監査", "cli", 1.5, true
	wide.Override, wide.Answers = &core.Override{Interval: 36 * time.Hour, Reason: "launch"}, []core.Stretch{{Code: core.NotDue, Reason: "Not due."}}
	pause := core.Pause{Repository: "acme/web", Reason: "drill", Until: now.Add(2 * time.Hour)}
	paused.Health, paused.Pause, paused.Advice.Text, paused.Outlook.Leeway = core.HealthPaused, &pause, "Read its log.", 2*core.Day
	view := Fleet{
		At: now, Clocks: []core.Status{wide, paused, silent}, Pauses: []core.Pause{pause},
		Pools: []money.PoolUse{pool("idle", 0), pool("llm", 4), pool("lowered", 31)},
	}
	fleet.SortClocks(view.Clocks)
	want := `HEALTH           REPOSITORY  WORKFLOW   JOB       SCOPE  EVERY         ASKED   RAN                    FAILED  NEXT RUN
silent           acme/zoo    audit.yml  a | !b    -      7d            6h ago  never                  9d ago  due 9d ago
  -> Enable it, or:
     duegate forget --repo=acme/zoo --workflow=audit.yml --job='a\n!b' --step='' --branch=main --scope=''
  Skipped 6h ago. The pool is spent.
failing, paused  acme/web    audit.yml  audit     -      7d            6h ago  2d ago                 -       in 5d or up to 2d later
  -> Read its log.
  Paused until 2025-05-04 14:00 UTC (in 2h): drill
ok               acme/api    audit.yml  監査監査  cli    7d (now 36h)  6h ago  2d ago, still running  -       in 5d
  An operator has set its interval to 1.5 days: launch

The pool lowered has 0 left, 31 used of 30 per 1d, and refills in 12h.
The pool llm has 26 left, 4 used of 30 per 1d, and refills in 12h.
The pool idle has 30 left, 0 used of 30 per 1d.
acme/web is paused until 2025-05-04 14:00 UTC (in 2h): drill
3 clocks in 3 repositories: 1 silent, 1 failing, 1 paused, 1 ok. 1 paused clock also needs attention.
`
	if diff := cmp.Diff(want, table(t, view, false)); diff != "" {
		t.Error(diff)
	}
	if coloured := table(t, view, true); !strings.Contains(coloured, "\x1b[31mfailing, paused\x1b[0m  acme/web") {
		t.Errorf("colour moved a column, or is missing:\n%q", coloured)
	}
}

func TestEveryHealthHasItsLook(t *testing.T) {
	for _, health := range fleet.Shown() {
		name := string(health)
		if colours[health] == "" || meanings[health] == "" || !strings.Contains(partsHTML, `id="icon-`+name+`"`) || !strings.Contains(pageCSS, "\n."+name) {
			t.Errorf("%s lacks a colour, a meaning, an icon or a tone", health)
		}
	}
}

func TestTheHeadlineAndTheSummaryHideNothing(t *testing.T) {
	ok, silent, pausedSilent := weekly("acme/api", core.HealthOK), weekly("acme/web", core.HealthSilent), weekly("acme/web", core.HealthSilent)
	pausedSilent.Health = core.HealthPaused
	everything, damaged := []core.Pause{{Repository: core.Everything}}, []fleet.Fault{{Record: "x.yml", Error: "damaged"}}
	for _, c := range []struct {
		fleet             Fleet
		clocks            []core.Status
		headline, summary string
	}{
		{Fleet{}, nil, "There is no clock", "There are no clocks yet. One appears when a workflow first asks."},
		{Fleet{}, []core.Status{ok}, "No clock needs attention", "1 clock in 1 repository: 1 ok."},
		{
			Fleet{Pauses: everything}, []core.Status{pausedSilent, pausedSilent}, "The fleet is paused. 2 clocks need attention",
			"The fleet is paused. 2 clocks in 1 repository: 2 silent, 2 paused. 2 paused clocks also need attention.",
		},
		{
			Fleet{Selector: fleet.Selector{Healths: []core.Health{core.HealthOK}}, LeftOut: 1}, []core.Status{ok},
			"Showing only 1 clock whose health is ok. 1 other needs attention",
			"1 clock in 1 repository (only those whose health is ok): 1 ok. 1 other needs attention.",
		},
		{
			Fleet{Selector: fleet.Selector{Healths: []core.Health{core.HealthFailing}}, LeftOut: 2}, nil,
			"There is no clock whose health is failing. 2 others need attention", "There is no clock whose health is failing. 2 others need attention.",
		},
		{
			Fleet{Selector: fleet.Selector{Repository: "acme/api"}}, []core.Status{ok},
			"No clock of acme/api needs attention", "1 clock in 1 repository (only those of acme/api): 1 ok.",
		},
		{Fleet{Faults: damaged}, []core.Status{ok}, "1 record could not be read", "1 clock in 1 repository: 1 ok. 1 record could not be read."},
		{
			Fleet{Faults: damaged}, []core.Status{silent},
			"1 clock needs attention. 1 record could not be read", "1 clock in 1 repository: 1 silent. 1 record could not be read.",
		},
	} {
		c.fleet.Clocks = c.clocks
		if headline, summary := c.fleet.Headline(), c.fleet.Summary(); headline != c.headline || summary != c.summary {
			t.Errorf("got %q and %q\nwant %q and %q", headline, summary, c.headline, c.summary)
		}
	}
}

func TestAHintMarksUpOnlyItsOwnWords(t *testing.T) {
	clock := weekly("acme/api", core.HealthMiswired)
	clock.Advice = core.Advice{RunID: 7, Text: "In run 7, not run 71, no job matched \"\\\"`a` run 7\": set `job`."}
	want := []Phrase{
		{Prose: "In ", Link: "run 7", URL: "https://git.example/acme/api/actions/runs/7"},
		{Prose: ", not run 71, no job matched \"\\\"`a` run 7\": set ", Code: "job"}, {Prose: "."},
	}
	if diff := cmp.Diff(want, (Page{Fleet: Fleet{At: now}, APIURL: "https://git.example/api/v3"}).Row(clock).Hint()); diff != "" {
		t.Error(diff)
	}
}

func TestTheTableTellsTwinsApart(t *testing.T) {
	for title, change := range map[string]func(*core.Status){
		"STEP":   func(c *core.Status) { c.Step = "other" },
		"BRANCH": func(c *core.Status) { c.Branch = "other" },
		"JOB":    func(c *core.Status) { c.Job = strings.Repeat("long ", 38) + "other" },
	} {
		twin := weekly("acme/api", core.HealthOK)
		change(&twin)
		got := table(t, Fleet{At: now, Clocks: []core.Status{weekly("acme/api", core.HealthOK), twin}}, false)
		if header, _, _ := strings.Cut(got, "\n"); !strings.Contains(header, title) || !strings.Contains(got, "other") || len(header) > 140 {
			t.Errorf("%s:\n%s", title, got)
		}
	}
}

func TestNamesCannotCommandATerminal(t *testing.T) {
	const name, commands = "a\x1b[2J\r\u009b\u202e\u2066\x7f\U000e0041z", "\x1b\r\u009b\u202e\u2066\x7f\U000e0041"
	fleet := named(name)
	var text strings.Builder
	if err := fleet.WriteJSON(&text); err != nil {
		t.Fatal(err)
	}
	for form, got := range map[string]string{"table": table(t, fleet, false), "JSON": text.String(), "page": render(t, Page{Fleet: fleet})} {
		if strings.ContainsAny(got, commands) || !strings.Contains(got, `\u009b\u202e\u2066`) {
			t.Errorf("the %s has a control character, or hides it: %q", form, got)
		}
	}
	var decoded struct{ Clocks []core.Status }
	if err := json.Unmarshal([]byte(text.String()), &decoded); err != nil || decoded.Clocks[0].Job != name {
		t.Errorf("the JSON changed the name: %+v, %v", decoded, err)
	}
}

func TestRelativeTimes(t *testing.T) {
	for offset, want := range map[time.Duration]string{
		0: "now", -40 * time.Second: "40s ago", 3599 * time.Second: "in 1h", -36 * time.Hour: "36h ago", 156 * time.Hour: "in 7d",
	} {
		if got := relative(now.Add(offset), now); got != want {
			t.Errorf("%v is %q, want %q", offset, got, want)
		}
	}
}

func TestLinksLeadToTheAPIsOwnSite(t *testing.T) {
	clock := weekly("acme/api", core.HealthFailing)
	clock.Workflow, clock.LastFailedAt = "a b#.yml", daysAgo(1)
	clock.Recent = append(clock.Recent, core.Attempt{RunID: 72, At: *daysAgo(1), Failure: "failure"})
	for api, site := range map[string]string{
		"https://api.github.com":       "https://github.com",
		"https://api.acme.ghe.com":     "https://acme.ghe.com",
		"https://git.example/api/v3":   "https://git.example",
		"https://api.example:8/api/v3": "https://api.example:8",
	} {
		page := render(t, Page{Fleet: Fleet{At: now, Clocks: []core.Status{clock}}, APIURL: api})
		for _, link := range []string{
			`workflows/a%20b%23.yml"`, `runs/71"><time datetime="2025-05-02T12:00:00Z">`, `runs/72"><time datetime="2025-05-03T12:00:00Z">`,
		} {
			if link = `href="` + site + "/acme/api/actions/" + link; !strings.Contains(page, link) {
				t.Errorf("%s: the page lacks %s", api, link)
			}
		}
	}
}

func TestAPageThatLacksRecordsDoesNotLookHealthy(t *testing.T) {
	page := render(t, Page{Fleet: Fleet{At: now, Clocks: []core.Status{weekly("acme/api", core.HealthOK)}, Faults: []fleet.Fault{{Record: "x.yml", Error: "damaged"}}}})
	if !strings.Contains(page, "<h1>1 record could not be read</h1>") || !strings.Contains(page, "<b>x.yml</b>: damaged") {
		t.Error(page)
	}
}
