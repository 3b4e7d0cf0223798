package demo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/release"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

const (
	jobName   = "audit"
	stepName  = "Audit"
	jobLength = 90 * time.Minute
)

// ending is what becomes of a run that is told to run.
type ending struct {
	words string
	job   evidence.Job
	// unheard loses the run's webhook.
	unheard bool
	// dollars, if set, is what the run reports that it cost.
	dollars string
}

func reporting(dollars string) ending {
	return ending{words: "the job reports that its model cost $" + dollars, job: succeeds.job, dollars: dollars}
}

func endsIn(words, conclusion, checkout, step string) ending {
	return ending{words: words, job: sandbox.Job(jobName, conclusion, sandbox.Step("Checkout", checkout), sandbox.Step(stepName, step))}
}

var (
	succeeds  = endsIn("the job succeeds", "success", "success", "success")
	fails     = endsIn("the job does its costly step, and fails", "failure", "success", "failure")
	diesEarly = endsIn("the job dies in checkout, having spent nothing", "failure", "failure", "skipped")
	unheard   = ending{words: "the job succeeds, but its webhook is lost", job: succeeds.job, unheard: true}
)

// stage plays one chapter, and keeps its first fault.
type stage struct {
	*rig.Rig
	repo   *sandbox.Repo
	calls  *callLog
	file   string
	fields rig.Fields
	commit string
	lines  []Line
	fault  error
}

func (s *stage) check(err error) { s.fault = cmp.Or(s.fault, err) }

func (s *stage) start(event string) *sandbox.Run {
	return s.repo.Start(sandbox.Spec{File: s.file, Event: event, SHA: s.commit})
}

func (s *stage) request() rig.Fields {
	fields := rig.Fields{"job": jobName, "step": stepName}
	maps.Copy(fields, s.fields)
	return fields
}

// days plays that many scheduled ticks, a day apart. Whichever is told to run ends so.
func (s *stage) days(n int, end ending) {
	for range n {
		s.tick("schedule", end)
		s.Clock.Advance(core.Day)
	}
}

func (s *stage) tick(event string, end ending) {
	run := s.start(event)
	decision, err := s.Decide(run, s.request())
	s.check(err)
	s.conclude(run, decision, end)
}

func (s *stage) conclude(run *sandbox.Run, decision core.Decision, end ending) {
	line := Line{At: s.Clock.Now(), Answer: "run", Code: string(decision.Code), Source: string(decision.Source), Calls: s.calls.of(run), Then: end.words}
	if !decision.ShouldRun {
		line.Answer, line.Then, end = "skip", "", ending{job: sandbox.Job(jobName, "skipped")}
	}
	s.lines = append(s.lines, line)
	if end.dollars != "" {
		_, err := s.Spend(run, rig.Fields{"dollars": end.dollars})
		s.check(err)
	}
	if run.Finish(end.job).Lasted(jobLength); !end.unheard {
		s.check(s.Deliver(run))
	}
}

// remark adds to the last line.
func (s *stage) remark(words string) {
	last := &s.lines[len(s.lines)-1]
	last.Then = strings.TrimSuffix(words+"; "+last.Then, "; ")
}

// race has two ticks ask at once.
func (s *stage) race(end ending) {
	type racer struct {
		run      *sandbox.Run
		decision core.Decision
		err      error
	}
	racers := []*racer{{run: s.start("schedule")}, {run: s.start("schedule")}}
	var group sync.WaitGroup
	for _, r := range racers {
		group.Go(func() { r.decision, r.err = s.Decide(r.run, s.request()) })
	}
	group.Wait()
	if !racers[0].decision.ShouldRun {
		slices.Reverse(racers)
	}
	for _, r := range racers {
		s.check(r.err)
		s.conclude(r.run, r.decision, end)
	}
	s.Clock.Advance(core.Day)
}

// matrix plays a tick that selects scopes, and runs a job for each.
func (s *stage) matrix() {
	run := s.start("schedule")
	selection, err := s.Select(run, s.request())
	s.check(err)
	line := Line{
		At: s.Clock.Now(), Answer: cmp.Or(strings.Join(selection.Selected, " "), "none"),
		Source: string(core.FromCache), Calls: s.calls.of(run),
	}
	counts := map[core.Code]int{}
	for _, d := range selection.Decisions {
		if counts[d.Code]++; d.Source == core.FromGitHub {
			line.Source = string(d.Source)
		}
	}
	var codes []string
	for _, code := range slices.Sorted(maps.Keys(counts)) {
		codes = append(codes, fmt.Sprintf("%d %s", counts[code], code))
	}
	line.Code = strings.Join(codes, ", ")
	s.lines = append(s.lines, line)
	for _, scope := range selection.Selected {
		job := succeeds.job
		job.Name += " (scoped: " + scope + ")"
		run.Show(job)
	}
	s.check(s.Deliver(run.Finish().Lasted(jobLength)))
	s.Clock.Advance(core.Day)
}

// release asks whether the current commit may be tagged.
func (s *stage) release(words string) {
	run := s.repo.Start(sandbox.Spec{File: "release.yml", Event: "push", Branch: "v1.0", Tag: true, SHA: s.commit})
	verification, err := s.Verify(run, rig.Fields{"workflows": []rig.Fields{{"file": s.file, "job": jobName, "step": stepName}}})
	s.check(err)
	answer := "hold"
	if verification.Verdict == release.Pass {
		answer = "ship"
	}
	s.lines = append(s.lines, Line{
		At: s.Clock.Now(), Answer: answer, Code: string(verification.Verdict), Source: string(core.FromGitHub),
		Calls: s.calls.of(run), Then: words,
	})
	run.Finish()
}

// callLog reads the service's log for the GitHub calls that each run's answer took.
type callLog struct{ byRun sync.Map }

func (l *callLog) Write(line []byte) (int, error) {
	var entry struct {
		RunID int64 `json:"run_id"`
		Calls int   `json:"github_calls"`
	}
	err := json.Unmarshal(line, &entry)
	l.byRun.Store(entry.RunID, entry.Calls)
	return len(line), err
}

func (l *callLog) of(run *sandbox.Run) int {
	logged, _ := l.byRun.Load(run.ID)
	calls, _ := logged.(int)
	return calls
}
