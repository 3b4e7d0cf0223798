//go:build integration

package act

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Result is what a run did.
type Result struct {
	Succeeded bool
	Jobs      []*Job // those that ran, one for each leg of a matrix; a skipped job is absent
	Log       string // everything, for a failure's message
}

// Job is one job that ran.
type Job struct {
	ID         string            // its key under jobs:
	Name       string            // as rendered
	Conclusion string            // "success" or "failure"
	Steps      []Step            // those that ran, without the steps inside an action
	Outputs    map[string]string // the outputs that its steps set, inner steps too; the last of a name wins
	Printed    string            // what its steps printed
	Summary    string            // the last step summary
	Warnings   []string          // annotations
	Errors     []string
}

// Step is one step that ran.
type Step struct {
	Name       string
	Conclusion string
}

// Job returns the first job with that id, or nil if it did not run.
func (r Result) Job(id string) *Job {
	for _, job := range r.Jobs {
		if job.ID == id {
			return job
		}
	}
	return nil
}

// logLine is a line of act's --json output.
type logLine struct {
	Msg, Job, JobID, JobResult, Step, StepResult, Stage, Command, Name, Arg, Content string

	StepID    []string
	Matrix    map[string]any
	RawOutput bool `json:"raw_output"`
}

// act adds a number to the name of each leg of a matrix, which GitHub does not.
var legNumber = regexp.MustCompile(`-[0-9]+$`)

func parseLog(text string) Result {
	var result Result
	var log strings.Builder
	jobs := map[string]*Job{}
	for raw := range strings.Lines(text) {
		var line logLine
		if json.Unmarshal([]byte(raw), &line) != nil {
			log.WriteString(raw)
			continue
		}
		fullName := strings.TrimSpace(line.Job)
		fmt.Fprintf(&log, "[%s] %s\n", fullName, strings.TrimRight(line.Msg, "\n"))
		if line.JobID == "" || line.JobResult == "skipped" {
			continue
		}
		if jobs[fullName] == nil {
			_, name, _ := strings.Cut(fullName, "/") // after the workflow's name
			if len(line.Matrix) > 0 {
				name = legNumber.ReplaceAllString(name, "")
			}
			jobs[fullName] = &Job{ID: line.JobID, Name: name, Outputs: map[string]string{}}
			result.Jobs = append(result.Jobs, jobs[fullName])
		}
		jobs[fullName].add(line)
	}
	result.Log = log.String()
	return result
}

func (j *Job) add(line logLine) {
	switch {
	case line.JobResult != "":
		j.Conclusion = line.JobResult
		// act gives every leg of a matrix the worst result so far.
		if len(line.Matrix) > 0 && !slices.ContainsFunc(j.Steps, func(s Step) bool { return s.Conclusion == "failure" }) {
			j.Conclusion = "success"
		}
	case line.StepResult != "" && line.Stage == "Main" && len(line.StepID) == 1:
		j.Steps = append(j.Steps, Step{Name: line.Step, Conclusion: line.StepResult})
	case line.Command == "set-output":
		j.Outputs[line.Name] = line.Arg
	case line.Command == "summary":
		j.Summary = line.Content
	case line.Command == "warning":
		j.Warnings = append(j.Warnings, line.Arg)
	case line.Command == "error":
		j.Errors = append(j.Errors, line.Arg)
	case line.RawOutput:
		j.Printed += line.Msg
	}
}
