package server_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

type statusPage struct {
	Clocks []core.Published
	Next   *string
}

func statusOf(r *rig.Rig, run *sandbox.Run, query string) (page statusPage) {
	must(0, json.Unmarshal(must(r.Send(http.MethodGet, "/v1/status?"+query, run.Token(), nil)).Body, &page))
	return page
}

func TestPagesOfTheStatusMissNoClockWhileTicksAsk(t *testing.T) {
	r := start(t, rig.Options{})
	run := r.GitHub.AddRepo("acme/shop").Start(sandbox.Spec{})
	jobs := []string{"audit", "fuzz", "soak"}
	for _, job := range jobs {
		must(r.Select(run, rig.Fields{"job": job, "candidates": "a, b"}))
	}
	var seen []string
	for query, pages := "limit=2", 0; query != ""; pages++ {
		page := statusOf(r, run, query)
		for _, clock := range page.Clocks {
			seen = append(seen, clock.Job+" "+clock.Scope)
		}
		if query = ""; page.Next != nil && pages < 5 {
			query = "limit=2&after=" + *page.Next
		}
		must(r.Select(run, rig.Fields{"job": jobs[pages%3], "candidates": "a"})) // This reorders the gates.
		if len(page.Clocks) != 2 {
			t.Errorf("page %d has %d clocks", pages+1, len(page.Clocks))
		}
	}
	if slices.Sort(seen); !slices.Equal(seen, []string{"audit a", "audit b", "fuzz a", "fuzz b", "soak a", "soak b"}) {
		t.Errorf("the pages had %q", seen)
	}
	for _, query := range []string{"limit=0", "limit=many", "after=%21", "answers=perhaps"} {
		wantRefusal(t, must(r.Send(http.MethodGet, "/v1/status?"+query, run.Token(), nil)), http.StatusBadRequest, "bad_request")
	}
}

func TestTheStatusHasAnswersOnlyOnRequest(t *testing.T) {
	r := start(t, rig.Options{})
	run := r.GitHub.AddRepo("acme/shop").Start(sandbox.Spec{})
	d := must(r.Decide(run, audit))
	if answers := statusOf(r, run, "").Clocks[0].Answers; answers != nil {
		t.Errorf("unasked, it has %+v", answers)
	}
	if a := statusOf(r, run, "answers=true").Clocks[0].Answers; len(a) != 1 || a[0].Reason != d.Reason || a[0].RunID != run.ID || !a[0].ShouldRun {
		t.Errorf("its answers are %+v", a)
	}
}
