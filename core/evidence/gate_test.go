package evidence

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestJobNames(t *testing.T) {
	for _, c := range []struct {
		job, name string
		want      bool
	}{
		{"audit", "weekly / Audit (linux, 3)", true},
		{"audit", "audit / gate", false},
		{"audit", "audit-report", false},
		{"audit", "Audit (scoped: api) (a (b), c / d)", true},
		{"audit (fast)", "audit (fast) (linux)", true},
		{"audit", "audit (a very long list of val...", true},
		{"audit", "oops :( / audit", true},
		{"weekly / *", "Weekly / Audit", true},
		{"weekly / audit", "outer / weekly / audit", false},
		{"a*b*b", "ab", false},
		{"[a]?", "[A]?", true},
		{"", "groom / Audit — finder", true},
		{"", "pathfinder / Gate", false},
		{"", "audit_find", false},
		{"", "audit_find (scoped: api)", true},
	} {
		if got := (Gate{Job: c.job}).Matches(c.name); got != c.want {
			t.Errorf("job %q, name %q: got %v", c.job, c.name, got)
		}
	}
}

func TestScopeMarkers(t *testing.T) {
	for name, want := range map[string][]string{
		"audit": {""}, "audit (scope)": {""}, "audit (scoped: a/B)": {"a/B"}, "call (scoped: a) / audit (linux)": {"a"},
		"audit (Scoped: a)": nil, "audit (scoped: serv...": nil, "audit (scop...": nil, "audit (scoped: )": nil,
	} {
		if got := scopesOf(name); !slices.Equal(got, want) {
			t.Errorf("%q belongs to %q, want %q", name, got, want)
		}
	}
}

func TestWhenAStepStarted(t *testing.T) {
	at := time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	for step, want := range map[Step]bool{
		{Status: "in_progress"}: true, {Conclusion: " Failure "}: true, {Status: "completed", Conclusion: "novel"}: true,
		{}: false, {Status: "Queued"}: false, {Status: "pending", Conclusion: "success"}: false,
		{Conclusion: "SKIPPED", StartedAt: at, CompletedAt: at.Add(time.Second)}:  false,
		{Conclusion: "canceled", StartedAt: at, CompletedAt: at.Add(time.Second)}: true,
		{Conclusion: "cancelled", StartedAt: at, CompletedAt: at}:                 false,
		{Conclusion: "cancelled", CompletedAt: at}:                                false,
	} {
		if got := step.started(); got != want {
			t.Errorf("%+v: got %v", step, got)
		}
	}
}

func TestAnchors(t *testing.T) {
	hour := func(n int) time.Time { return time.Date(2026, 3, 2, n, 0, 0, 0, time.UTC) }
	rerun, undated := Run{Attempt: 2, CreatedAt: hour(1), StartedAt: hour(5)}, Run{CreatedAt: hour(1)}
	for name, c := range map[string]struct {
		run  Run
		job  Job
		want int
	}{
		"the latest attempt":       {rerun, Job{Attempt: 2, StartedAt: hour(6)}, 5},
		"no attempt and no start":  {rerun, Job{}, 5},
		"carried along":            {rerun, Job{Attempt: 2, StartedAt: hour(2)}, 2},
		"an earlier attempt":       {rerun, Job{Attempt: 1, StartedAt: hour(2)}, 2},
		"earlier, with no start":   {rerun, Job{Attempt: 1}, 1},
		"a run with no start":      {undated, Job{StartedAt: hour(3)}, 3},
		"neither with a start set": {undated, Job{}, 1},
	} {
		if got := c.job.anchorIn(c.run); !got.Equal(hour(c.want)) {
			t.Errorf("%s: got %v, want hour %d", name, got, c.want)
		}
	}
}

func FuzzJobName(f *testing.F) {
	f.Add("a*t", "weekly / Audit (linux, a / b) (scoped: api)")
	f.Add("*", "x ((scoped: a...")
	f.Fuzz(func(t *testing.T, pattern, name string) {
		if !utf8.ValidString(pattern+" "+name) || len(pattern) > 200 {
			return
		}
		expression := regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, `.*`) + `$`)
		if got := glob(pattern, name); got != expression.MatchString(name) {
			t.Errorf("glob(%q, %q) is %v", pattern, name, got)
		}
		if !(Gate{Job: "*"}).Matches(name) {
			t.Errorf("* does not match %q", name)
		}
		(Gate{Job: pattern}).Matches(name)
		for _, scope := range scopesOf(name) {
			if scope == "" && strings.Contains(name, "(scoped:") || scope != "" && !strings.Contains(name, "(scoped: "+scope+")") {
				t.Errorf("%q belongs to %q", name, scope)
			}
		}
	})
}

func TestALonePatternLeavesNothingOutAndNoStepMatchesNone(t *testing.T) {
	if gate := (Gate{Job: "!audit"}); !gate.Matches("!audit") || gate.MatchesStep("") {
		t.Error("the name should match, and the blank step should not")
	}
}
