package lint

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/request"
	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
)

// The checks here are of what a longer gap between runs breaks.

const (
	cacheLife        = 7 * core.Day
	defaultRetention = 90 * core.Day
)

// longestGap is the most time between two good runs that the file shows.
func (g *gate) longestGap() (gap time.Duration) {
	fields := request.Fields{"interval": "0"}
	if !expr.Has(g.Input("interval").Text() + g.Input("interval-days").Text()) {
		fields["interval"] = cmp.Or(g.Input("interval").Text(), g.Input("interval-days").Text())
	}
	if idle, known := g.literal("idle-interval"); known {
		fields["idle_interval"] = idle
	}
	var crons []string
	for _, cron := range g.workflow.Crons {
		crons = append(crons, cron.Text())
	}
	if start, known := g.literal("start-cron"); known {
		fields["tick"] = cmp.Or(start, strings.Join(crons, "\n"))
	}
	ask, err := request.Decide(fields, workflowfile.Tick)
	if err != nil {
		return 0
	}
	for _, rung := range ask.Policy.Idle {
		gap = max(gap, rung.Interval)
	}
	if tick, _ := fields["tick"].(string); tick != "" {
		gap = max(gap, ask.Policy.Tick, ask.Policy.LongestGap)
	}
	return max(gap, ask.Policy.Interval)
}

// heldSteps are those that may run on a good tick, and that a skip stops.
func (g *gate) heldSteps() (held []workflowfile.Step) {
	if !g.binds() {
		return nil
	}
	due, skip := g.play(g.mainEvent(), workflowfile.Answer(true), nil), g.play(g.mainEvent(), workflowfile.Answer(false), nil)
	for _, job := range g.workflow.Jobs {
		for _, step := range job.Steps {
			if skip.StepRuns(step) == expr.No && due.StepRuns(step) != expr.No {
				held = append(held, step)
			}
		}
	}
	return held
}

// cacheSwitches are the inputs by which the usual set-up actions turn on a cache.
var cacheSwitches = []string{"cache", "enable-cache", "bundler-cache"}

func usesACache(step workflowfile.Step) bool {
	_, name, _ := strings.Cut(step.Action(), "/")
	return strings.Contains(name, "cache") || step.Input("cache-from").Mentions("type=gha") || slices.ContainsFunc(cacheSwitches, func(input string) bool {
		value := step.Input(input).Text()
		return value != "" && !strings.EqualFold(value, "false") && !expr.Has(value)
	})
}

func (g *gate) checkCaches() {
	if i := slices.IndexFunc(g.held(), usesACache); i >= 0 && g.gap() >= cacheLife {
		g.report(g.held()[i].Entry, "cache-expires", Warning, "GitHub drops a cache after seven days unused, and %s can pass between runs. Unless another run uses it, the job %q may start cold. Shorten the gap, or keep what matters elsewhere.",
			core.Span(g.gap()), g.held()[i].Job.ID)
	}
}

func (g *gate) checkArtifacts() {
	for _, step := range g.held() {
		if step.Action() != "actions/upload-artifact" || g.handsOver(step) {
			continue
		}
		days, err := strconv.Atoi(cmp.Or(strings.TrimSpace(step.Input("retention-days").Text()), "0"))
		if kept := cmp.Or(time.Duration(days)*core.Day, defaultRetention); err == nil && kept <= g.gap() {
			g.report(cmp.Or(step.Input("retention-days"), step.Entry), "artifact-expires", Warning, "The job %q keeps an artifact for %s, and %s can pass between runs, so whoever fetches the newest may find none. Raise retention-days, or shorten the gap.",
				step.Job.ID, core.Span(kept), core.Span(g.gap()))
		}
	}
}

// handsOver tells whether a later job of the same run downloads the artifact, which then need not last.
func (g *gate) handsOver(upload workflowfile.Step) bool {
	name, later := workflowfile.NameOf(cmp.Or(upload.Input("name").Text(), "artifact")), g.workflow.After(upload.Job)
	return slices.ContainsFunc(g.workflow.Jobs, func(job *workflowfile.Job) bool {
		return later[job] && slices.ContainsFunc(job.Steps, func(step workflowfile.Step) bool {
			wanted := workflowfile.NameOf(cmp.Or(step.Input("name").Text(), step.Input("pattern").Text(), "*"))
			return step.Action() == "actions/download-artifact" && !step.Input("run-id").Given() && name.Fits(wanted.Pattern())
		})
	})
}

// checkInputElsewhere is for a gate that idles while the run's own commit stays the same.
func (g *gate) checkInputElsewhere() {
	if g.mode != decide || !g.given("idle-interval") || g.given("fingerprint") || g.given("changed-at") {
		return
	}
	if i := slices.IndexFunc(g.held(), g.fetchesOtherCode); i >= 0 {
		g.report(g.held()[i].Entry, "input-elsewhere", Warning, "The gate idles while this branch has no new commit, but the job %q checks out another repository or ref, whose changes will not wake it. Give the gate a `fingerprint` that holds that commit too.",
			g.held()[i].Job.ID)
	}
}

var (
	clones     = regexp.MustCompile(`(?m)^[^#\n]*\b(git|gh repo) clone\b`)
	fullCommit = regexp.MustCompile(`^[0-9a-f]{40}$`)
	// ownCode are the references that name the run's own repository, branch or commit.
	ownCode = []string{"github.repository", "github.sha", "github.ref", "github.ref_name", "github.event.repository.default_branch", "github.event.repository.full_name"}
)

func (g *gate) fetchesOtherCode(step workflowfile.Step) bool {
	if step.Action() != "actions/checkout" {
		return clones.MatchString(step.Get("run").Text())
	}
	branch, _ := g.literal("branch")
	isOther := func(input workflowfile.Entry, own ...string) bool {
		value := expr.EvalText(strings.TrimSpace(input.Text()), func(path []string) expr.Value {
			if name := strings.Join(path, "."); slices.Contains(ownCode, name) || name == "github.head_ref" {
				return expr.Of("")
			}
			return g.workflow.EventFacts(g.mainEvent())(path)
		})
		if !value.Known() { // A matrix is there to vary it, and text beside an expression makes another name.
			return input.Mentions("matrix.") || strings.Trim(expr.Replace(input.Text(), ""), "/ \n") != ""
		}
		return value.Text() != "" && !slices.Contains(own, strings.TrimPrefix(value.Text(), "refs/heads/"))
	}
	ref := step.Input("ref")
	return !fullCommit.MatchString(ref.Text()) && (isOther(step.Input("repository")) || isOther(ref, "main", "master", branch))
}
