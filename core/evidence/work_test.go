package evidence

import (
	"testing"
	"time"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func auditJob(conclusion string, lasted time.Duration, steps ...Step) Job {
	return Job{Name: "audit", Conclusion: conclusion, StartedAt: noon, CompletedAt: noon.Add(lasted), Steps: steps, HadRunner: true}
}

func TestWithNoStepAFailureIsPaidForAfterTenMinutes(t *testing.T) {
	gate := Gate{Job: "audit"}
	for name, c := range map[string]struct {
		job  Job
		want bool
	}{
		"it failed early":                    {auditJob(Failure, 9*time.Minute), false},
		"it failed late":                     {auditJob(Failure, 10*time.Minute), true},
		"it was skipped, whatever its times": {auditJob(Skipped, time.Hour), false},
	} {
		if got := gate.PaidFor(gate.WorkIn(Run{}, []Job{c.job}))[0].Spent; got != c.want {
			t.Errorf("%s: spent is %t", name, got)
		}
	}
}

func TestOnlyAJobThatItsGateMayHaveEndedHasItsOwnColour(t *testing.T) {
	asked, skipped := Step{Name: "Gate", Conclusion: Success}, Step{Name: "Audit", Conclusion: Skipped}
	post := func(status, conclusion string) Step {
		return Step{Name: "Post Gate", Status: status, Conclusion: conclusion, StartedAt: noon, CompletedAt: noon}
	}
	noRunner := func(job Job) Job {
		job.HadRunner = false
		return job
	}
	for name, c := range map[string]struct {
		job  Job
		want bool
	}{
		"its post step failed":                       {auditJob(Failure, time.Minute, asked, skipped, post("completed", Failure)), true},
		"its post step cancelled it within a second": {auditJob(Cancelled, time.Minute, asked, skipped, post("completed", Cancelled)), true},
		"its post step is still going":               {auditJob("", 0, asked, skipped, post("in_progress", "")), false},
		"it was cancelled in the queue":              {noRunner(auditJob(Cancelled, time.Minute)), true},
		"it ran a step, though no runner is named":   {noRunner(auditJob(Cancelled, time.Minute, asked, skipped)), false},
	} {
		if got := (Gate{Job: "audit", Step: "Audit"}).WorkIn(Run{}, []Job{c.job})[0].OwnColour; got != c.want {
			t.Errorf("%s: own colour is %t", name, got)
		}
	}
}
