package dispatch

import (
	"slices"
	"strings"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/expr"
)

// actors stand in for whoever set a run off, so that a condition that keeps bots out is seen to.
var actors = map[string]struct{ cron, start string }{
	"github.actor":              {"the cron's editor", "the App[bot]"},
	"github.triggering_actor":   {"the cron's editor", "the App[bot]"},
	"github.event.sender.login": {"the cron's editor", "the App[bot]"},
	"github.event.sender.type":  {"User", "Bot"},
}

// facts are what is known on a tick of a cron, or with none, on a start. Only a condition is shown the actor:
// elsewhere it merely signs the work.
func (c *comparison) facts(cron string, condition bool) expr.Facts {
	return func(path []string) expr.Value {
		name := strings.Join(path, ".")
		actor, isActor := actors[name]
		switch {
		case strings.HasPrefix(name, "github.event.repository."):
			return expr.Hidden(expr.Depends)
		case isActor && condition && cron == "":
			return expr.Of(actor.start)
		case isActor && condition:
			return expr.Of(actor.cron)
		case cron == "":
			return c.workflow.EventFacts(workflowfile.Start)(path)
		case name == "github.event.schedule":
			return expr.Of(cron)
		}
		return c.workflow.EventFacts(workflowfile.Schedule)(path)
	}
}

// crons has a stand-in if the file has none: its caller may, or its conditions may date from when it had one.
func (c *comparison) crons() []string {
	if len(c.workflow.Crons) == 0 {
		return []string{"any cron"}
	}
	var crons []string
	for _, cron := range c.workflow.Crons {
		crons = append(crons, cron.Text())
	}
	return crons
}

// hasCron is false where a start is the only kind of tick, so that whatever it does is the work.
func (c *comparison) hasCron() bool {
	return len(c.workflow.Crons) > 0 || c.workflow.On(workflowfile.Called)
}

// compareCondition tells whether both a cron and a start can pass the condition.
func (c *comparison) compareCondition(entry workflowfile.Entry, subject string) (both bool) {
	condition := expr.ParseCondition(entry.Text())
	if condition.Root == nil {
		return true
	}
	const mend = " Make the condition treat workflow_dispatch, with its inputs' defaults and a bot as its actor, as it treats schedule."
	start := restOfCondition(condition.Root, c.facts("", true))
	for _, cron := range c.crons() {
		tick := restOfCondition(condition.Root, c.facts(cron, true))
		both = both || start != never && (tick != never || !c.hasCron())
		switch {
		case tick == start:
		case start == never && (c.hasCron() || strings.Contains(entry.Text(), workflowfile.Schedule)):
			c.add(entry, Sure, "A start will never run %s, which the cron can."+mend, subject)
		case !c.hasCron():
		case tick == never:
			c.add(entry, Sure, "A start can run %s, which the cron never does."+mend, subject)
		default:
			c.add(entry, Unresolved, "A start may not run %s just when the cron does."+mend, subject)
		}
	}
	return both
}

// notWork are the keys that only label or queue the work, and those that are compared apart.
var notWork = []string{"name", "concurrency", "if", "steps", "parallel"}

func (c *comparison) compareValues(parent workflowfile.Entry) {
	for _, entry := range parent.Entries() {
		if !c.hasCron() || parent.Name() != "env" && slices.Contains(notWork, strings.ToLower(entry.Name())) {
			continue
		}
		for scalar := range entry.Scalars() {
			for _, node := range expr.In(scalar.Text()) {
				c.compareValue(scalar, node)
			}
		}
	}
}

func (c *comparison) compareValue(at workflowfile.Entry, node *expr.Node) {
	const mend = " Make the two the same: for an input, remove its default, or fall back on the same value with ||."
	onStart := c.facts("", false)
	for _, cron := range c.crons() {
		onTick := c.facts(cron, false)
		switch tick, start := node.Eval(onTick), node.Eval(onStart); {
		case restOfValue(node, onTick) == restOfValue(node, onStart), isBlankValue(tick) && isBlankValue(start):
		case tick.Text() == workflowfile.Schedule && start.Text() == workflowfile.Dispatch:
			// Mostly the name is only logged. checkScript finds a script that tests it.
		case tick.Known() && start.Known():
			c.add(at, Sure, "An expression gives %q on a start, and %q on the cron."+mend, start.Text(), tick.Text())
		default:
			c.add(at, Unresolved, "An expression may give another value on a start than on the cron."+mend)
		}
	}
}

// isBlank takes a switch that is off for blank, as nearly every script does that a cron gives no value.
func isBlank(text string) bool {
	return slices.Contains([]string{"", "false", "no", "off"}, strings.ToLower(text))
}

func isBlankValue(value expr.Value) bool { return value.Known() && isBlank(value.Text()) }

const never, always = "never", "always"

// restOfCondition spells what is left to decide once the facts are put in. A part that turns only on where the
// workflow runs is taken to hold, so the usual guard against a fork's crons makes no difference.
func restOfCondition(node *expr.Node, facts expr.Facts) string {
	switch truth := node.Eval(facts).Truth(); {
	case truth == expr.No:
		return never
	case truth.Can():
		return always
	case node.Kind == expr.Group:
		return restOfCondition(node.Args[0], facts)
	case !node.Is("&&") && !node.Is("||") && !node.Is("!"):
		return restOfValue(node, facts)
	}
	var open []string
	for _, arg := range node.Args {
		if rest := restOfCondition(arg, facts); rest != always && rest != never {
			open = append(open, rest)
		}
	}
	if len(open) == 1 && !node.Is("!") {
		return open[0]
	}
	return node.Name + "(" + strings.Join(open, ", ") + ")"
}

// restOfValue spells what is left to work out once the facts are put in.
func restOfValue(node *expr.Node, facts expr.Facts) string {
	if value := node.Eval(facts); value.Known() {
		return "'" + value.Text() + "'"
	}
	if node.Is("&&") || node.Is("||") {
		if first := node.Args[0].Eval(facts); first.Known() { // Had it settled the matter, the whole would be known.
			return restOfValue(node.Args[1], facts)
		}
	}
	if node.Kind == expr.Group {
		return restOfValue(node.Args[0], facts)
	}
	if node.Path() != nil {
		return node.String()
	}
	args := make([]string, len(node.Args))
	for i, arg := range node.Args {
		args[i] = restOfValue(arg, facts)
	}
	return node.Name + "(" + strings.Join(args, ", ") + ")"
}

// withoutExpressions leaves a script's own text, and a mark where the event's name may be put in.
func withoutExpressions(script string) string { return expr.Replace(script, "$event") }
