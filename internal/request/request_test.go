package request_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/release"
	"duegate/internal/request"
)

var caller = core.Caller{Repository: "acme/shop", RunID: 9, RunAttempt: 1, Event: "schedule", Branch: "main"}

type parser = func(request.Fields, core.Caller) (core.Ask, error)

func parse(parser parser, body string) (core.Ask, error) {
	fields, err := request.DecodeBody([]byte(body))
	if err != nil {
		return core.Ask{}, err
	}
	return parser(fields, caller)
}

func mustParse(t *testing.T, parser parser, body string) core.Ask {
	t.Helper()
	ask, err := parse(parser, body)
	if err != nil {
		t.Fatalf("%q: %v", body, err)
	}
	return ask
}

func TestDefaults(t *testing.T) {
	want := core.Ask{
		Caller: caller, Gate: evidence.Gate{Branch: "main"}, Policy: core.Policy{Interval: 7 * core.Day, Tick: core.Day},
		Candidates: []core.Candidate{{}}, Limit: 1, Bypassing: core.Events{Names: []string{"workflow_dispatch"}}, EventsDefaulted: true,
	}
	for _, body := range []string{"", " \r\n", "\ufeff", "{}", `{"interval": null, "job": " ", "force": "", "bypass_events": "", "tick": null}`} {
		if diff := cmp.Diff(want, mustParse(t, request.Decide, body)); diff != "" {
			t.Errorf("%q: %s", body, diff)
		}
	}
}

func TestBodiesAsPeopleSaveThem(t *testing.T) {
	clean := "{\n\"job\": \"Prüfung\",\n\"interval\": 3,\n\"force\": true,\n\"scope\": \"api\",\n\"bypass_events\": [\"push\", \"release\"]\n}"
	forms := []string{
		"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n") + "\r\n", "\n\n " + clean + "\n\n",
		`{"job": " Prüfung ", "interval_days": "3 Days", "force": "TRUE", "path": "./api/", "bypass_events": "Push,\r\n\r\n release\n"}`,
	}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		wide, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		forms = append(forms, wide)
	}
	for _, form := range forms {
		if diff := cmp.Diff(mustParse(t, request.Decide, clean), mustParse(t, request.Decide, form)); diff != "" {
			t.Errorf("%q: %s", form, diff)
		}
	}
}

func TestCandidatesAsPeopleTypeThem(t *testing.T) {
	want := []core.Candidate{{Scope: "api"}, {Scope: "12"}}
	for _, form := range []string{
		"api,12", "\ufeffapi\r\n\r\n 12 \r\n", "./api/\r12", `["api", 12]`, "\"api\"\n\"12\"\n", "{\"scope\": \"api\"}\n{\"scope\": 12}",
	} {
		quoted, _ := json.Marshal(form)
		if diff := cmp.Diff(want, mustParse(t, request.Select, `{"candidates": `+string(quoted)+`}`).Candidates); diff != "" {
			t.Errorf("%q: %s", form, diff)
		}
	}
}

func TestBadRequestsNameTheField(t *testing.T) {
	for _, c := range []struct {
		parser     parser
		body, want string
	}{
		{request.Decide, `{"intreval": 3, "scope": ".."}`, `"intreval": unknown field`},
		{request.Decide, `{"Retry-Interval": 3}`, `spelt "retry_interval"`},
		{request.Decide, `{"limit": 3}`, `"limit"`},
		{request.Decide, `{"interval": 3, "interval_days": 4}`, "not both"},
		{request.Decide, `{"path": "a/../b"}`, "path: "},
		{request.Decide, `{"scope": "/a"}`, "begin with /"},
		{request.Decide, `{"scope": "a b"}`, "only letters"},
		{request.Decide, `{"scope": "` + strings.Repeat("x", 161) + `"}`, "160"},
		{request.Decide, `{"job": "` + strings.Repeat("é", 201) + `"}`, "job: "},
		{request.Decide, `{"step": 4}`, "step: must be a string"},
		{request.Decide, `{"branch": "release/*"}`, "branch: "},
		{request.Decide, `{"peek": "perhaps"}`, "peek: "},
		{request.Decide, `{"tick": "0 0 30 2 *"}`, "never fires"},
		{request.Decide, `{"tick": "0 0 * *"}`, "five fields"},
		{request.Decide, `{"tick": "TZ=UTC 0 0 * *"}`, "tick: "},
		{request.Decide, `{"tick": "` + strings.Repeat(`0 0 * * *\n`, 201) + `"}`, "tick: is longer than 2000"},
		{request.Decide, `{"tick": "0 0 * * *\n1h"}`, `tick: "1h" is not a cron`},
		{request.Decide, `{"job": ["!gate"]}`, "job: only leaves names out"},
		{request.Decide, `{"job": []}`, "job: is an empty list"},
		{request.Decide, `{"job": ["audit", 7]}`, "job: must be a string"},
		{request.Decide, `{"step": "` + strings.Repeat(`a\n`, 51) + `"}`, "step: has 51 patterns"},
		{request.Decide, `{"gated_events": "all, push"}`, "gated_events: "},
		{request.Decide, `{"failure_interval": "soon"}`, "failure_interval: "},
		{request.Decide, `{"failure_limit": 0}`, "failure_limit: "},
		{request.Decide, `{"failure_limit": 21}`, "failure_limit: "},
		{request.Decide, `{"bypass_events": "none, push"}`, "bypass_events: "},
		{request.Decide, `{"retry_interval": "soon"}`, "retry_interval: "},
		{request.Decide, `{"max_retries": 11}`, "max_retries: "},
		{request.Decide, `{"max_retries": "NaN"}`, "max_retries: "},
		{request.Decide, `{"idle_interval": "1d after"}`, "idle_interval: "},
		{request.Decide, `{"idle_interval": "1d, 2d"}`, "same time"},
		{request.Decide, `{"changed_at": "2026-03-01 10:00:00"}`, "offset"},
		{request.Decide, `{"changed_at": 1772359200000}`, "seconds"},
		{request.Decide, `[]`, "one JSON object"},
		{request.Decide, `{} {}`, "one JSON object"},
		{request.Decide, `{"job": "a",}`, "not valid JSON"},
		{request.Decide, "{\"job\": \"Pr\xfcfung\"}", "UTF-8"},
		{request.Decide, "{\x00}\x00", "UTF-16"},
		{request.Decide, strings.Repeat("[", 1<<20), "nested"},
		{request.Select, `{"scope": "a"}`, `"scope"`},
		{request.Select, `{"limit": 0}`, "limit: "},
		{request.Select, `{"candidates": "a, ./a"}`, "candidates[1]: scope: \"a\" is listed twice"},
		{request.Select, `{"candidates": [null]}`, "candidates[0]"},
		{request.Select, `{"candidates": [{"scope": "a", "changed": 1}]}`, `candidates[0]: "changed"`},
		{request.Select, `{"candidates": "[\"a\""}`, "candidates: not valid JSON"},
		{request.Select, `{"candidates": "` + strings.Repeat("a,", 1001) + `"}`, "candidates: has 1001 items"},
		{request.Select, `{"candidates": [` + strings.Repeat("{},", 300_000) + `{}]}`, `"candidates"`},
	} {
		if _, err := parse(c.parser, c.body); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, want an error with %q", c.body, err, c.want)
		}
	}
}

func TestIntervals(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"3": 72 * time.Hour, ".1": 144 * time.Minute, "0": 0, "1e1": 10 * core.Day, "36H": 36 * time.Hour, "1d 12h": 36 * time.Hour,
		"2 weeks": 14 * core.Day, "300s": 5 * time.Minute, "Hourly": time.Hour, "": 7 * core.Day,
		"1mo": 30 * core.Day, "2 Months": 60 * core.Day, "monthly": 30 * core.Day,
	} {
		if got, warning := request.ParseInterval(text); got != want || warning != "" {
			t.Errorf("%q: got %v and the warning %q, want %v", text, got, warning, want)
		}
	}
	for text, days := range map[string]time.Duration{"-1": 7, "NaN": 7, "inf": 7, "1e999": 7, "3x": 7, "1,5": 7, "1e9": 3650, "9999999999999w": 3650} {
		if got, warning := request.ParseInterval(text); got != days*core.Day || !strings.Contains(warning, text) {
			t.Errorf("%q: got %v and the warning %q, want %d days and a warning", text, got, warning, days)
		}
	}
}

func TestAnIntervalUnderFiveMinutesIsTakenWithAWarning(t *testing.T) {
	for text, want := range map[string]time.Duration{"1M": time.Minute, "299s": 299 * time.Second, "1e-30": time.Microsecond} {
		if got, warning := request.ParseInterval(text); got != want || !strings.Contains(warning, "m is minutes") {
			t.Errorf("%q: got %v and the warning %q, want %v", text, got, warning, want)
		}
	}
}

func TestPatternsAsPeopleTypeThem(t *testing.T) {
	for want, forms := range map[string][]string{
		"!gate\nBuild, signed\nfuzz *": {
			`["fuzz *", "Build, signed", "!gate"]`, `"!gate\r\n\r\n fuzz * \nBuild, signed\nfuzz *\n"`, `"[\"Build, signed\", \"!gate\", \"fuzz *\"]"`,
		},
		"[nightly] build": {`"[nightly] build"`, `["[nightly] build"]`},
		"!important":      {`"!important"`},
	} {
		for _, form := range forms {
			if got := mustParse(t, request.Decide, `{"job": `+form+`}`).Gate.Job; got != want {
				t.Errorf("%s was read as %q, want %q", form, got, want)
			}
		}
	}
}

func TestGlobs(t *testing.T) {
	for pattern, want := range map[string]bool{"*": true, "ACME/ml-*": true, "acme/*.x": true, "acme/ml-": false, "acme/ml-a?x": false, "ml-*": false} {
		if glob, err := request.ParseGlob(" " + pattern + " "); err != nil || glob.Matches("acme/ml-a.x") != want {
			t.Errorf("%q: %v, and it should match: %v", pattern, err, want)
		}
	}
	if _, err := request.ParseGlob(" "); err == nil {
		t.Error("a blank glob was taken")
	}
}

func TestTicks(t *testing.T) {
	const h, d = time.Hour, core.Day
	for tick, want := range map[string][2]time.Duration{
		"6h": {6 * h, 0}, "17 3 * * *": {d, 0}, "*/15 * * * *": {h / 4, 0}, "0 1,22 * * *": {3 * h, 21 * h},
		"0 9 * * MON-FRI": {d, 3 * d}, "0 9 * * 7": {7 * d, 0}, "0 9 * * 5-7": {d, 5 * d}, "0 9 * * 1-7/3": {d, 3 * d},
		"0 0 1 * *": {28 * d, 31 * d}, "0 0 1 * 1": {d, 7 * d}, "0 0 29 2 *": {1461 * d, 0},
		"0 6 * * *\n0 12 * * *\r\n0 18 * * *\n": {6 * h, 12 * h}, "0 6 * * *\n0 6 * * 1": {d, 0}, "30 23 * * 0\n0 0 * * 1": {h / 2, 7*d - h/2},
	} {
		p := mustParse(t, request.Decide, fmt.Sprintf(`{"tick": %q}`, tick)).Policy
		if got := [2]time.Duration{p.Tick, p.LongestGap}; got != want {
			t.Errorf("%q: the shortest and longest gaps are %v, want %v", tick, got, want)
		}
	}
}

func TestLadders(t *testing.T) {
	want := []core.Rung{{Interval: time.Hour}, {Interval: 2 * time.Hour, After: core.Day}, {Interval: core.Day, After: 7 * core.Day}}
	if diff := cmp.Diff(want, mustParse(t, request.Decide, `{"idle_interval": "1 day AFTER 1w\r\n2h after 1d, 1h"}`).Policy.Idle); diff != "" {
		t.Error(diff)
	}
}

func TestTimes(t *testing.T) {
	want := time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"2026-03-01T10:00:00Z", "2026-03-01t12:00:00.000+02:00", "2026-03-01 05:00:00 -0500", "2026-03-01 10:00:00+00:00",
		"Sun Mar 1 11:00:00 2026 +0100", "Sun Mar  1 10:00:00 UTC 2026", "Sun, 1 Mar 2026 11:00:00 +0100", "1772359200", "1772359200 +0100",
	} {
		if got, err := request.ParseTime(text); err != nil || !got.Equal(want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"yesterday", "20260301", "2026-03-01", "03/01/2026", "2026-02-30T10:00:00Z", "9999-01-01T00:00:00Z"} {
		if got, err := request.ParseTime(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func TestReleases(t *testing.T) {
	sha := strings.Repeat("a1", 20)
	got, err := request.Verify(request.Fields{"workflows": ".github/workflows/ci.yml\nlint.yaml", "commits": strings.ToUpper(sha) + "\r\n"}, "main", "")
	want := release.Release{
		Checks: []release.Check{{File: "ci.yml"}, {File: "lint.yaml"}}, Branch: "main", Events: []string{"schedule", "push"}, Commits: []string{sha},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v %s", err, diff)
	}
	for field, value := range map[string]string{"workflows": `{"file": "ci.yml", "step": "Test"}`, "commits": "a1b2c3d", "events": "[]", "max_age": "0"} {
		fields := request.Fields{"workflows": "ci.yml"}
		fields[field] = value
		if _, err := request.Verify(fields, "main", sha); err == nil || !strings.HasPrefix(err.Error(), field) {
			t.Errorf("%s %s: got %v", field, value, err)
		}
	}
}
