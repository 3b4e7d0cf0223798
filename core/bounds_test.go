package core

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/core/internal/list"
)

// recorder plays ticks on a workflow, storing and opening it between them.
type recorder struct {
	t       *testing.T
	w       *Workflow
	now     time.Time
	lastRun int64
	size    int
}

func newRecorder(t *testing.T) *recorder {
	return &recorder{t: t, w: &Workflow{File: "audit.yml"}, now: time.Date(2026, 3, 2, 3, 17, 0, 0, time.UTC), lastRun: 20_000_000_000}
}

// noise is text that does not compress.
func noise(seed any, length int) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[sha256.Sum256(fmt.Append(nil, seed, " ", i/32))[i%32]%64]
	}
	return string(text)
}

func askFor(job, event string, scopes ...string) Ask {
	ask := Ask{
		Caller: Caller{Repository: "acme/shop", Event: event, Branch: "main"}, Gate: evidence.Gate{Job: job, Step: "Audit", Branch: "main"},
		Policy: Policy{Interval: Day, Tick: Day}, Limit: 1000, Select: true,
	}
	for _, scope := range scopes {
		ask.Candidates = append(ask.Candidates, Candidate{Scope: scope})
	}
	return ask
}

// tick asks, and then sees the run end with one unmarked job whose step ended so.
func (r *recorder) tick(ask Ask, conclusion, step string) Selection {
	r.t.Helper()
	r.lastRun += 1_234_567
	ask.RunID = r.lastRun
	selection := r.w.Ask(ask, r.now).Decide().Selection
	run := evidence.Run{
		ID: ask.RunID, Attempt: 1, Status: "completed", Branch: "main", CreatedAt: r.now, StartedAt: r.now,
		SHA: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, ask.RunID)))[:40],
	}
	job := evidence.Job{Name: ask.Gate.Job, Conclusion: conclusion, Steps: []evidence.Step{{Name: "Audit", Conclusion: step}}}
	r.w.Apply(r.w.Observe(run, []evidence.Job{job}), r.now)
	record, err := r.w.Encode(r.now)
	if err == nil {
		r.w, err = DecodeWorkflow(record, r.now)
	}
	if err != nil {
		r.t.Fatal(err)
	}
	r.size, r.now = len(record), r.now.Add(Day)
	return selection
}

func TestAThousandOfTheLongestCandidatesFitAndAreRemembered(t *testing.T) {
	r, ask := newRecorder(t), askFor("audit", "schedule")
	for i := range 1000 {
		ask.Candidates = append(ask.Candidates, Candidate{Scope: noise(i, 160)})
	}
	for tick := range 24 {
		for i := range ask.Candidates {
			ask.Candidates[i].Fingerprint = fmt.Sprint(tick, " ", i)
		}
		for _, d := range r.tick(ask, evidence.Success, evidence.Success).Decisions {
			if (d.Code == Due) != (tick > 0) || r.size > 380_000 {
				t.Fatalf("tick %d: %+v, in a record of %d bytes", tick, d, r.size)
			}
		}
	}
}

func TestWhenSpaceIsShortUnscheduledClocksGoFirst(t *testing.T) {
	r := newRecorder(t)
	r.tick(askFor("audit", "schedule", "the-oldest"), evidence.Success, evidence.Success)
	var scopes []string
	for round := range 5 {
		scopes = nil
		for i := range 1000 {
			scopes = append(scopes, noise(round*1000+i, 160))
		}
		r.tick(askFor("audit", "push", scopes...), evidence.Success, evidence.Success)
	}
	clocks := r.w.Gates[0].Clocks
	if !list.Every(append(scopes, "the-oldest"), func(scope string) bool { return clocks[scope] != nil }) || len(clocks) > 4000 {
		t.Errorf("%d clocks are left, without the scheduled one or some of the last ask's", len(clocks))
	}
}

func TestPast256GatesTheStalestUnscheduledOneGoes(t *testing.T) {
	r := newRecorder(t)
	nightly := askFor("nightly", "schedule", "")
	nightly.Policy.Interval = 1000 * Day
	r.tick(nightly, evidence.Success, evidence.Success)
	for i := range 257 {
		ask := askFor(fmt.Sprint("push-", i), "push", "")
		ask.Policy.Interval = 1000 * Day
		r.tick(ask, evidence.Success, evidence.Success)
	}
	var jobs []string
	for _, g := range r.w.Gates {
		jobs = append(jobs, g.Job)
	}
	if len(jobs) != 256 || !slices.Equal(jobs[254:], []string{"push-2", "nightly"}) {
		t.Errorf("the gates are %v", jobs)
	}
}

func TestFailuresDoNotPushOutTheAnchorNorGrowTheRecord(t *testing.T) {
	r, ask := newRecorder(t), askFor("audit", "schedule", "")
	first := r.now
	r.tick(ask, evidence.Success, evidence.Success)
	var sizes []int
	for range 400 {
		if d := r.tick(ask, "failure", evidence.Skipped).Only(); d.LastRunAt == nil || !d.LastRunAt.Equal(first) || d.LastSuccessSHA == nil {
			t.Fatalf("got %+v", d)
		}
		sizes = append(sizes, r.size)
	}
	if status := r.w.Statuses(nil, r.now)[0]; status.Failures != 20 || sizes[399] > sizes[299]*21/20 {
		t.Errorf("%d failures are counted, and the record grew from %d to %d bytes", status.Failures, sizes[299], sizes[399])
	}
}

func TestALongIntervalOutlivesNinetyDays(t *testing.T) {
	r, ask := newRecorder(t), askFor("audit", "schedule", "")
	ask.Policy.Interval = 100 * Day
	asked := r.now
	if r.tick(ask, evidence.Success, evidence.Success); !r.w.ExpiresAt().Equal(asked.Add(200 * Day)) {
		t.Errorf("it expires at %v", r.w.ExpiresAt())
	}
}

func TestForgettingLeavesOtherClocks(t *testing.T) {
	r := newRecorder(t)
	r.tick(askFor("audit", "schedule", "pr-1", "pr-2", "api"), evidence.Success, evidence.Success)
	forgotten := r.w.Forget(func(id ClockID) bool { return strings.HasPrefix(id.Scope, "pr-") })
	if left := r.w.Statuses(nil, r.now); forgotten != 2 || len(left) != 1 || left[0].Scope != "api" {
		t.Errorf("forgot %d, leaving %+v", forgotten, left)
	}
}

func TestAGrantThatWasNeverExaminedKeepsItsClockOnlyWhileItCouldProveASkip(t *testing.T) {
	r, ask := newRecorder(t), askFor("audit", "schedule", "gone")
	ask.RunID = r.lastRun
	r.w.Ask(ask, r.now).Decide()
	r.w.Apply(Listed(evidence.Run{ID: ask.RunID, Attempt: 1, Status: "completed", Branch: "main", StartedAt: r.now}), r.now)
	granted, c := r.now, r.w.Gates[0].Clocks["gone"]
	if r.w.dueAnyway(c, granted.Add(time.Hour)) || !r.w.dueAnyway(c, granted.Add(2*Day)) {
		t.Error("the clock should be kept for its interval of a day, and no longer")
	}
	if c.Grants[0].Aside = true; !r.w.dueAnyway(c, granted.Add(time.Hour)) {
		t.Error("a grant for other work can prove no skip, and should not keep it")
	}
}
