package lint

import (
	"slices"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/dispatch"
	"duegate/internal/workflowfile/expr"
)

// StartUnsafe is the id of the findings about start-cron.
const StartUnsafe = "start-unsafe"

var startLevels = map[dispatch.Doubt]Level{dispatch.Sure: Fault, dispatch.Likely: Warning}

// starts tells whether the gate surely asks duegate to start the workflow.
func (g *gate) starts() bool {
	cron, known := g.literal("start-cron")
	return g.asks() && known && cron != ""
}

func (g *gate) checkStarts() {
	if !g.starts() {
		return
	}
	w := g.workflow
	if !w.On(workflowfile.Dispatch) && !w.On(workflowfile.Called) {
		g.report(g.Input("start-cron"), StartUnsafe, Fault, "GitHub will refuse every start, since the workflow cannot be dispatched. Add `workflow_dispatch:` under `on:`.")
	}
	differences := dispatch.Differences(w)
	for _, difference := range differences {
		if level, shown := startLevels[difference.Doubt]; shown {
			g.report(difference.At, StartUnsafe, level, "%s", difference.Message)
		}
	}
	// A condition such as "a dispatch, or the gate says run" is resolved only by supposing the gate's answer.
	tick, start := g.play(workflowfile.Schedule, workflowfile.Answer(false), nil), g.play(workflowfile.Start, workflowfile.Answer(false), nil)
	for _, job := range w.Jobs {
		condition := job.Get("if")
		told := slices.ContainsFunc(differences, func(d dispatch.Difference) bool { return d.At == condition && d.Doubt == dispatch.Sure })
		if !told && tick.Runs(job) == expr.No && start.Runs(job).Can() && g.readsAnswer(job, condition) {
			g.report(condition, StartUnsafe, Fault, "A start will run the job %q although the gate said skip. Leave dispatches to the gate, which lets a person's through.", job.ID)
		}
	}
}
