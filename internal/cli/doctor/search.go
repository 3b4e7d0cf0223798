package doctor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"duegate/core/evidence"
	"duegate/core/nearest"
)

const mostNamesShown = 5

// search is the hunt for one gate's names in the runs.
type search struct {
	gate evidence.Gate
	// job is a name that matched, and steps are those of the matching jobs.
	job   string
	steps []string
	// proof is the run that showed a matching job with a matching step, and step is that step's name.
	proof int64
	step  string
	// unseenJobs and unseenSteps have the patterns that nothing has matched yet. One wrong line of a list hides behind the others.
	unseenJobs, unseenSteps []string
	// skippedCall is a skipped job that a pattern has as its caller. GitHub lists no job of a call that it skipped.
	skippedCall string
}

func newSearch(gate evidence.Gate) *search {
	s := &search{gate: gate}
	if gate.Job != "" {
		s.unseenJobs = wanted(gate.Job)
	}
	if gate.Step != "" {
		s.unseenSteps = wanted(gate.Step)
	}
	return s
}

// wanted lists the patterns that bring names in, and not those that leave some out.
func wanted(patterns string) []string {
	lines := strings.Split(patterns, "\n")
	if len(lines) == 1 {
		return lines
	}
	return slices.DeleteFunc(lines, func(pattern string) bool { return strings.HasPrefix(pattern, "!") })
}

func (s *search) unseen() []string { return slices.Concat(s.unseenJobs, s.unseenSteps) }

func (s *search) unfinished() bool { return s.proof == 0 || len(s.unseen()) > 0 }

func (s *search) see(run int64, job evidence.Job) {
	if !s.gate.Matches(job.Name) {
		if job.Conclusion == "skipped" && slices.ContainsFunc(s.unseenJobs, func(pattern string) bool { return calls(job.Name, pattern) }) {
			s.skippedCall = job.Name
		}
		return
	}
	s.unseenJobs = slices.DeleteFunc(s.unseenJobs, func(pattern string) bool { return evidence.Gate{Job: pattern}.Matches(job.Name) })
	if s.proof == 0 {
		if s.job = job.Name; s.gate.StepName() == "" {
			s.proof = run
		}
	}
	for _, step := range job.Steps {
		s.steps = append(s.steps, strings.TrimSpace(step.Name))
		if !s.gate.MatchesStep(step.Name) {
			continue
		}
		s.unseenSteps = slices.DeleteFunc(s.unseenSteps, func(pattern string) bool { return evidence.Gate{Step: pattern}.MatchesStep(step.Name) })
		if s.proof == 0 {
			s.proof, s.step = run, strings.TrimSpace(step.Name)
		}
	}
}

func calls(jobName, pattern string) bool {
	caller, _, called := strings.Cut(pattern, " / ")
	return called && evidence.Gate{Job: caller}.Matches(jobName)
}

func quoted(patterns string) string {
	lines := strings.Split(patterns, "\n")
	for i, line := range lines {
		lines[i] = strconv.Quote(line)
	}
	return strings.Join(lines, ", ")
}

func (e *exam) judgeNames(s *search, jobs []string, read int) {
	job, step, runs := quoted(s.gate.JobPattern()), quoted(s.gate.StepName()), count(read, "recent run")
	const dispatch = "Dispatch the workflow once, and run doctor again."
	switch {
	case s.proof != 0 && s.unfinished():
		e.warn("wiring-pattern-unseen", fmt.Sprintf("Job %s matches %q in run %d, but these patterns match nothing in %s:", job, s.job, s.proof, runs),
			"Mend or remove each, unless its job was skipped in all of them. `duegate lint` compares them with the file.", s.unseen()...)
	case s.proof != 0 && s.step == "":
		e.ok("wiring", fmt.Sprintf("Job %s matches %q in run %d.", job, s.job, s.proof))
	case s.proof != 0:
		e.ok("wiring", fmt.Sprintf("Job %s matches %q in run %d, which has the step %q.", job, s.job, s.proof, s.step))
	case s.job == "" && s.skippedCall != "" && !slices.ContainsFunc(jobs, func(name string) bool { return strings.HasPrefix(name, s.skippedCall+" / ") }):
		e.warn("wiring-job-unseen", fmt.Sprintf("The call %q was skipped in %s, so job %s was not checked.", s.skippedCall, runs, job), dispatch)
	case s.job == "":
		remedy := "Set the gate's `job` to the costly job's name, without its caller or its matrix values."
		if s.gate.Job == "" && len(e.wired) == 0 {
			remedy = "That is the default job. " + e.undeclared + "Pass your gate's names as --job and --step."
		}
		e.fault("wiring-job", fmt.Sprintf("Job %s matches no job of %s. The nearest names are:", job, runs), remedy, nearest.Names(wanted(s.gate.JobPattern()), jobs, mostNamesShown)...)
	case len(s.steps) == 0:
		e.warn("wiring-step-unseen", fmt.Sprintf("Job %s matches %q, but in %s it was skipped or lists no steps, so %s was not checked.", job, s.job, runs, step), dispatch)
	default:
		e.fault("wiring-step", fmt.Sprintf("Job %s matches %q, but has no step %s in %s. The nearest names are:", job, s.job, step, runs),
			"Set the gate's `step` to the costly step's name, in the same case.", nearest.Names(wanted(s.gate.StepName()), s.steps, mostNamesShown)...)
	}
}
