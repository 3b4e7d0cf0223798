package action

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"duegate/internal/sandbox"
)

func TestASkipRepeatsARedWithItsRunAndTheNextTry(t *testing.T) {
	w := newWorld(t)
	red := w.ran(2, "failure", "audit")
	for _, url := range []string{w.URL, ""} {
		j := w.tick()
		j.use(audit, texts{"url": url}).want(passes, texts{"should_run": "false", "last_result": "failure"})
		j.end().want(fails, nil).erred(fmt.Sprint("https://github.example/acme/widgets/actions/runs/", red.ID, " "), "from 2026-03-06 15:17 UTC")
	}
}

func TestHowAJobEnds(t *testing.T) {
	const green, red, cancelled = "green", "red", "cancelled"
	gate := func(job string, more ...string) texts {
		with := texts{"job": job, "step": "Audit"}
		for pair := range slices.Chunk(more, 2) {
			with[pair[0]] = pair[1]
		}
		return with
	}
	selects := func(candidates string, more ...string) texts {
		return gate("legs", append(more, "mode", "select", "candidates", candidates)...)
	}
	type story struct {
		steps []texts
		want  string
	}
	each(t, map[string]story{
		"after a success":               {[]texts{gate("good")}, green},
		"after a failure":               {[]texts{gate("bad", "on-skip", " Repeat")}, red},
		"pass":                          {[]texts{gate("bad", "on-skip", "pass")}, green},
		"cancel":                        {[]texts{gate("good", "on-skip", "cancel")}, cancelled},
		"a red job that is due":         {[]texts{gate("bad", "interval", "1")}, green},
		"a job that is due":             {[]texts{gate("new", "on-skip", "cancel")}, green},
		"a peek":                        {[]texts{gate("bad", "peek", "true"), gate("good", "peek", "TRUE", "on-skip", "cancel")}, green},
		"a peek beside a gate":          {[]texts{gate("new", "peek", "true"), gate("bad")}, red},
		"a red gate and a green one":    {[]texts{gate("bad"), gate("good")}, red},
		"a later gate that says run":    {[]texts{gate("bad"), gate("good", "on-skip", "cancel"), gate("new")}, green},
		"an earlier gate that says run": {[]texts{gate("new"), gate("bad", "on-skip", "cancel")}, green},
		"a gate that broke":             {[]texts{gate("good", "on-skip", "cancel"), gate("")}, green},
		"cancel beside a red":           {[]texts{gate("good", "on-skip", "cancel"), gate("bad")}, cancelled},
		"a step of another mode":        {[]texts{gate("bad"), {"mode": "spend"}}, red},
		"no candidate is red":           {[]texts{selects("good")}, green},
		"a candidate is red":            {[]texts{selects("good, bad")}, red},
		"another candidate is selected": {[]texts{selects("bad, new", "on-skip", "cancel")}, green},
		"no candidates":                 {[]texts{selects("[]", "on-skip", "cancel")}, cancelled},
	}, func(t *testing.T, c story) {
		for _, served := range []bool{true, false} {
			w := newWorld(t)
			w.ran(3, "success", "good", "legs (scoped: good)")
			w.ran(2, "failure", "bad", "legs (scoped: bad)")
			j := w.tick()
			if served {
				j.withEnv(texts{"INPUT_URL": w.URL})
			}
			for _, with := range c.steps {
				j.use(with)
			}
			got, ending := green, j.end()
			switch {
			case j.run.CancelAsked():
				got = cancelled
			case ending.failed:
				got = red
			}
			if got != c.want || ending.failed != (c.want != green) || ending.failed && len(ending.errors) != 1 {
				t.Errorf("with a service: %v; the job ended %s with the errors %q, want %s", served, got, ending.errors, c.want)
			}
		}
	})
}

func TestASkipThatCannotCancelIsNeverGreen(t *testing.T) {
	type attempt struct {
		fault     sandbox.Fault
		cancelled bool
		message   string
	}
	each(t, map[string]attempt{
		"no permission":    {sandbox.Fault{Status: 403}, false, "actions: write"},
		"GitHub is down":   {sandbox.Fault{Status: 502}, false, "3 attempts"},
		"it never arrives": {sandbox.Fault{Status: 502, Times: 1}, true, "has not stopped the job"},
	}, func(t *testing.T, c attempt) {
		w := newWorld(t)
		w.ran(2, "failure", "audit")
		c.fault.Path = "/cancel"
		w.repo.Fail(c.fault)
		j := w.tick()
		j.use(audit, texts{"on-skip": "cancel"}).want(passes, texts{"should_run": "false"})
		j.end().want(fails, nil).erred(c.message).warned("last failed")
		if j.run.CancelAsked() != c.cancelled || slices.Contains(j.slept, cancelWait) != c.cancelled {
			t.Errorf("cancelled: %v; it waited %v", j.run.CancelAsked(), j.slept)
		}
	})
}

func TestASkipInAnOutageCancelsToo(t *testing.T) {
	j, _ := answered(t, failure(503, "down"))
	j.use(audit, texts{"on-error": "skip", "on-skip": "cancel"})
	if j.end(); !j.run.CancelAsked() {
		t.Error("the tick ended green")
	}
}

func TestManyRedsAreCounted(t *testing.T) {
	var scopes, jobs []string
	for i := range 30 {
		scopes, jobs = append(scopes, fmt.Sprint("s", i)), append(jobs, fmt.Sprintf("audit (scoped: s%d)", i))
	}
	w := newWorld(t)
	w.ran(2, "failure", jobs...)
	j := w.tick()
	j.use(selecting, texts{"candidates": strings.Join(scopes, ",")})
	j.end().want(fails, nil).erred("for s0 ", "for s8 ", "21 more are red")
}
