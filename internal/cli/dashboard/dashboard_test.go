package dashboard

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"duegate/core"
)

var now = time.Date(2025, time.May, 4, 12, 0, 0, 0, time.UTC)

func daysAgo(days float64) *time.Time { return new(now.Add(-time.Duration(days * float64(core.Day)))) }

// weekly is a clock that ran two days ago.
func weekly(repository string, health core.Health) core.Status {
	return core.Status{
		Repository: repository, Workflow: "audit.yml", Job: "audit", Branch: "main", Health: health, LastCode: core.NotDue,
		IntervalDays: 7, EffectiveIntervalDays: 7, LastAskedAt: daysAgo(0.25), LastRunAt: daysAgo(2), NextDueAt: daysAgo(-5),
		Recent: []core.Attempt{{RunID: 71, At: *daysAgo(2), Spent: true}},
	}
}

// named is a fleet in which every text that a user can choose is name.
func named(name string) Fleet {
	clock := weekly("acme/"+name, core.HealthFailing)
	clock.Workflow, clock.Job, clock.Step, clock.Scope, clock.Branch, clock.Hint, clock.LastFailure = name, name, &name, name, name, &name, &name
	clock.Recent[0].Failure = name
	return Fleet{
		At: now, Clocks: []core.Status{clock}, Faults: []Fault{{name, name}},
		Pauses: []core.Pause{{Repository: name, Reason: name, Until: *daysAgo(-1)}},
		Pools:  []core.PoolUse{{Name: name, Pool: core.Pool{Limit: 1, Window: core.Day}, Ends: *daysAgo(-1)}},
	}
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

func TestTheTableIsAlignedWorstFirstWithHints(t *testing.T) {
	silent, wide, paused := weekly("acme/zoo", core.HealthSilent), weekly("acme/api", core.HealthOK), weekly("acme/web", core.HealthPaused)
	silent.Hint, silent.LastRunAt, silent.NextDueAt, silent.LastFailedAt = new("Enable it."), nil, nil, daysAgo(9)
	wide.Job, wide.Scope, wide.EffectiveIntervalDays = "監査監査", "cli", 1.5
	paused.Hint = new("A pause is listed once, not under each clock.")
	fleet := Fleet{
		At: now, Clocks: []core.Status{wide, paused, silent},
		Pools:  []core.PoolUse{{Name: "llm", Pool: core.Pool{Limit: 30, Window: core.Day}, Used: 4, Ends: *daysAgo(-0.5)}},
		Pauses: []core.Pause{{Repository: "acme/web", Reason: "drill", Until: now.Add(2 * time.Hour)}},
	}
	sortClocks(fleet.Clocks)
	want := `HEALTH  REPOSITORY  WORKFLOW   JOB       SCOPE  EVERY         ASKED   RAN     FAILED  DUE
silent  acme/zoo    audit.yml  audit     -      7d            6h ago  never   9d ago  now
  -> Enable it.
paused  acme/web    audit.yml  audit     -      7d            6h ago  2d ago  -       in 5d
ok      acme/api    audit.yml  監査監査  cli    7d (now 36h)  6h ago  2d ago  -       in 5d

The pool llm has spent 4 of 30 runs, and refills in 12h.
acme/web is paused until 2025-05-04 14:00 UTC (in 2h): drill
3 clocks in 3 repositories: 1 silent, 1 paused, 1 ok.
`
	if diff := cmp.Diff(want, table(t, fleet, false)); diff != "" {
		t.Error(diff)
	}
	if coloured := table(t, fleet, true); !strings.Contains(coloured, "\x1b[32mok\x1b[0m      acme/api") {
		t.Errorf("colour moved a column, or is missing:\n%q", coloured)
	}
}

func TestTheTableTellsTwinsApart(t *testing.T) {
	for title, change := range map[string]func(*core.Status){
		"STEP":   func(c *core.Status) { c.Step = new("other") },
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
			`workflows/a%20b%23.yml"`, `runs/71" title="2025-05-02 12:00 UTC">2d ago`, `runs/72" title="2025-05-03 12:00 UTC">1d ago`,
		} {
			if link = `href="` + site + "/acme/api/actions/" + link; !strings.Contains(page, link) {
				t.Errorf("%s: the page lacks %s", api, link)
			}
		}
	}
}

func TestAPageThatLacksRecordsDoesNotLookHealthy(t *testing.T) {
	page := render(t, Page{Fleet: Fleet{At: now, Clocks: []core.Status{weekly("acme/api", core.HealthOK)}, Faults: []Fault{{"x.yml", "damaged"}}}})
	if !strings.Contains(page, "<h1>1 record could not be read</h1>") || !strings.Contains(page, "<b>x.yml</b>: damaged") {
		t.Error(page)
	}
}

func TestMarksStayInThePictureAndApart(t *testing.T) {
	for name, ages := range map[string][]float64{
		"none": nil, "crowded lately": {80, 0.03, 0.02, 0.01, 0}, "crowded long ago": {80.02, 80.01, 80, 1}, "too many": make([]float64, 20),
	} {
		for _, due := range []float64{-3650, -0.01, 0.5, 400} {
			clock := weekly("acme/api", core.HealthOK)
			clock.Recent, clock.NextDueAt = nil, daysAgo(due)
			for _, age := range ages {
				clock.Recent = append(clock.Recent, core.Attempt{At: *daysAgo(age), Spent: true})
			}
			got := newTimeline(clock, now, func(core.Attempt) string { return "" })
			free := leftEdge
			for _, m := range got.Marks {
				if m.X < free || m.X > nowX {
					t.Errorf("%s, due %v days ago: a mark is at %d, not from %d to %d", name, due, m.X, free, nowX)
				}
				free = m.X + markSpacing
			}
			if len(got.Marks) != min(len(ages), mostMarks) || got.DueX < leftEdge || got.DueX > rightEdge || got.Late != (due > 0) || got.Late == (got.DueX > nowX) {
				t.Errorf("%s, due %v days ago: %+v", name, due, got)
			}
		}
	}
}
