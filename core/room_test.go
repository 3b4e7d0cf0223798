package core

import (
	"slices"
	"strings"
	"testing"
	"time"

	"duegate/core/evidence"
)

// squeeze stores the workflow in one byte less than it takes, and returns the scopes that are left.
func (r *recorder) squeeze() (scopes []string) {
	r.t.Helper()
	record, evicted, err := r.w.EncodeWithin(Bounds{RecordBytes: r.size - 1}, r.now)
	if err != nil {
		r.t.Fatal(err)
	}
	before := len(r.w.Gates[0].Clocks) + evicted
	for _, s := range r.w.Statuses(nil, r.now) {
		scopes = append(scopes, s.Scope)
	}
	if r.size = len(record); len(scopes) < before-1 {
		r.t.Fatalf("%d clocks went at once", evicted)
	}
	return scopes
}

func TestARecordThatIsTooLargeLosesHistoryAndThenTheClocksWorthLeast(t *testing.T) {
	r := newRecorder(t)
	tick := func(event, scope string, interval time.Duration) {
		ask := askFor("audit", event, scope)
		ask.Policy.Interval = interval
		r.tick(ask, evidence.Success, evidence.Success)
	}
	tick("schedule", "resting", 100*Day)
	for range 4 {
		tick("schedule", "due", Day)
	}
	tick("push", "pushed", 100*Day)
	tick("push", "last", Day)
	for _, want := range [][]string{{"due", "last", "pushed", "resting"}, {"due", "last", "resting"}, {"last", "resting"}, {"last"}} {
		if got := r.squeeze(); !slices.Equal(got, want) {
			t.Fatalf("%v are left, want %v", got, want)
		}
	}
	if _, _, err := r.w.EncodeWithin(Bounds{RecordBytes: 1}, r.now); err == nil {
		t.Error("a record was stored in one byte")
	}
}

func TestATenthOfTheClocksGoAtOnceButNoneOfTheLastThousand(t *testing.T) {
	for clocks, want := range map[int]int{30: 3, 1002: 2} {
		r, ask := newRecorder(t), askFor("audit", "schedule")
		for i := range clocks {
			ask.Candidates = append(ask.Candidates, Candidate{Scope: noise(i, 20)})
		}
		r.w.Ask(ask, r.now).Decide()
		if got := r.w.shed(r.now); got != want {
			t.Errorf("%d of %d clocks went, want %d", got, clocks, want)
		}
	}
}

func TestAWorkflowWithNoGatesCanBeStored(t *testing.T) {
	r := newRecorder(t)
	if _, _, err := r.w.EncodeWithin(Bounds{TidyBytes: 1}, r.now); err != nil {
		t.Error(err)
	}
}

func TestARecordThatPacksWellIsStillBoundedWhenOpen(t *testing.T) {
	for megabytes, evicts := range map[int]bool{3: false, 5: true} {
		s := newStage(t)
		s.selects([]string{"a", "b", "c", "d", "e"}[:megabytes]...)
		s.play(evidence.Schedule, evidence.Success)
		s.play(evidence.Schedule, evidence.Skipped)
		for _, c := range s.w.Gates[0].Clocks {
			c.Denial = strings.Repeat("x", 1<<20)
		}
		record, evicted, err := s.w.EncodeWithin(Bounds{}, s.now)
		if err == nil {
			s.w, err = DecodeWorkflow(record, s.now)
		}
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "clocks went", evicted > 0, evicts)
		equal(t, "answers kept", len(s.clock("c").Answers), 1)
	}
}

func TestTidyingKeepsEveryGateWithAClockAndTheOneAskedLast(t *testing.T) {
	s := newStage(t)
	s.play(evidence.Schedule, evidence.Success)
	s.usual.Gate.Job = "empty"
	s.selects()
	s.ask(s.begin(evidence.Schedule))
	s.w.tidy(s.now)
	equal(t, "gates", len(s.w.Gates), 2)
}

func TestAGrantedRunKeepsItsNoteWhenItsWorkIsDone(t *testing.T) {
	s := newStage(t)
	granted := s.play(evidence.Schedule, evidence.Success)
	s.play(evidence.Schedule, evidence.Skipped)
	s.w.Gates[0].trimNotes(0, 1)
	equal(t, "its standing", s.w.Gates[0].note(granted.ID).Given, grantedWhole)
}

func TestARunWithNoIDIsNotAmongTheForgotten(t *testing.T) {
	equal(t, "it has asked", (&gateState{}).note(0).asked(), false)
}
