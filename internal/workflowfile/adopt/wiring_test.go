package adopt

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// The rules of a right wiring are judged here with none of adopt's own parser or evaluator.

// graph is a workflow's jobs, by id.
type graph map[string]map[string]any

func graphOf(t *testing.T, text []byte) graph {
	var workflow struct{ Jobs graph }
	if err := yaml.Unmarshal(text, &workflow); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return workflow.Jobs
}

func (g graph) needs(id string) (ids []string) {
	switch needs := g[id]["needs"].(type) {
	case string:
		return []string{needs}
	case []any:
		for _, need := range needs {
			ids = append(ids, need.(string))
		}
	}
	return ids
}

// world is one run. Its switch is the value of a variable, and of every old job's output. A gate with no answer fails.
type world struct{ event, switched, failing, answer string }

// play lists the old jobs that run, and tells whether the gate does.
func (g graph) play(w world) (ran []string, asked bool) {
	results := map[string]string{}
	var above func(id string) []string
	result := func(id string) string {
		if results[id] == "" {
			results[id] = "skipped"
			if holds(g[id]["if"], g.context(id, w, above(id), results)) {
				results[id] = map[bool]string{true: "failure", false: "success"}[id == w.failing || id == "gate" && w.answer == ""]
			}
		}
		return results[id]
	}
	above = func(id string) (all []string) {
		for _, need := range g.needs(id) {
			all = append(append(all, result(need)), above(need)...)
		}
		return all
	}
	for _, id := range slices.Sorted(maps.Keys(g)) {
		if result(id) != "skipped" && id != "gate" {
			ran = append(ran, id)
		}
	}
	return ran, g["gate"] != nil && result("gate") != "skipped"
}

func (g graph) context(id string, w world, above []string, results map[string]string) map[string]any {
	context := map[string]any{
		"true": true, "false": false, "always()": true, "cancelled()": false, "failure()": slices.Contains(above, "failure"),
		"success()":         !slices.Contains(above, "failure") && !slices.Contains(above, "skipped"),
		"github.event_name": w.event, "vars.ON": w.switched, anyFailed: false,
	}
	for _, need := range g.needs(id) {
		context["needs."+need+".result"], context["needs."+need+".outputs.run"] = results[need], ""
		if results[need] != "skipped" {
			context["needs."+need+".outputs.run"] = map[bool]string{true: w.answer, false: w.switched}[need == "gate"]
		}
		if results[need] == "failure" {
			context[anyFailed] = true
		}
	}
	return context
}

const anyFailed = "anyFailed"

// asGo turns the conditions that are generated below into Go, whose operators bind in the same order.
var asGo = strings.NewReplacer("contains(needs.*.result, 'failure')", anyFailed, "${{", "", "}}", "", "'", `"`, "\n", " ")

var trees = map[any]ast.Expr{}

func holds(condition any, context map[string]any) bool {
	if trees[condition] == nil {
		text := asGo.Replace(fmt.Sprint(cmp.Or(condition, "true")))
		if !strings.Contains(text, "()") {
			text = "success() && (" + text + ")"
		}
		trees[condition], _ = parser.ParseExpr(text)
	}
	return evaluate(trees[condition], context).(bool)
}

func evaluate(tree ast.Expr, context map[string]any) any {
	switch tree := tree.(type) {
	case *ast.ParenExpr:
		return evaluate(tree.X, context)
	case *ast.UnaryExpr:
		return !evaluate(tree.X, context).(bool)
	case *ast.BasicLit:
		return strings.Trim(tree.Value, `"`)
	case *ast.BinaryExpr:
		x, y := evaluate(tree.X, context), evaluate(tree.Y, context)
		return map[string]bool{"==": x == y, "!=": x != y, "&&": x == true && y == true, "||": x == true || y == true}[tree.Op.String()]
	}
	return context[types.ExprString(tree)]
}

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func randomCondition(random *rand.Rand, needs []string, depth int) string {
	if depth > 0 && random.IntN(2) == 0 {
		return fmt.Sprintf(pick(random, "%s && %s", "%s || %s", "(%s || %s)", "!(%s && %s)"), randomCondition(random, needs, depth-1), randomCondition(random, needs, depth-1))
	}
	if len(needs) > 0 && random.IntN(3) == 0 {
		need := "needs." + pick(random, needs...)
		return pick(random, need+".result == 'success'", need+".result != 'failure'", need+".result == 'skipped'", need+".outputs.run == 'true'",
			need+".outputs.run != 'true'", "contains(needs.*.result, 'failure')", "!contains(needs.*.result, 'failure')")
	}
	return pick(random, "always()", "success()", "failure()", "!failure()", "!success()", "cancelled()", "!cancelled()", "true", "false",
		"github.event_name == 'schedule'", "github.event_name != 'schedule'", "vars.ON == 'true'")
}

// randomWorkflow has two to seven jobs, in mixed styles. Its first job always runs, and is the work.
func randomWorkflow(random *rand.Rand) string {
	text := nightly + "jobs:\n"
	for n := range 2 + random.IntN(6) {
		text += fmt.Sprintf("  # About job %d.\n  j%[1]d:\n    runs-on: x\n    outputs: {run: '${{ steps.s.outputs.run }}'}\n    steps: [{id: s, run: x}]\n", n)
		var needs []string
		for earlier := range n {
			if random.IntN(3) == 0 {
				needs = append(needs, fmt.Sprint("j", earlier))
			}
		}
		if len(needs) == 1 && random.IntN(2) == 0 {
			text += "    needs: " + needs[0] + "\n"
		} else if len(needs) > 0 {
			text += "    needs:" + pick(random, " ["+strings.Join(needs, ", ")+"]", "\n    - "+strings.Join(needs, "\n    - ")) + "\n"
		}
		if n > 0 && random.IntN(4) > 0 {
			c := randomCondition(random, needs, 2)
			text += "    if: " + pick(random, "${{ "+c+" }}", strconv.Quote(c), "'"+strings.ReplaceAll(c, "'", "''")+"'",
				pick(random, ">-", "|")+"\n      "+strings.ReplaceAll(c, " &&", "\n      &&")) + "\n"
		}
	}
	return text
}

func TestTheRulesHoldForAnyGraph(t *testing.T) {
	for seed := range uint64(400) {
		text := randomWorkflow(rand.New(rand.NewPCG(seed, 0)))
		result, _ := adopted(t, text, Options{Jobs: []string{"j0"}})
		before, after := graphOf(t, []byte(text)), graphOf(t, result.Text)
		broken := func(format string, args ...any) {
			t.Fatalf("seed %d: %s\n%s\n%s", seed, fmt.Sprintf(format, args...), text, result.Text)
		}
		for _, w := range []world{{"schedule", "true", "", ""}, {"schedule", "false", "", ""}, {"push", "true", "", ""}, {"push", "false", "", ""}} {
			for _, failing := range append(slices.Collect(maps.Keys(before)), "") {
				due, down := world{w.event, w.switched, failing, "true"}, world{w.event, w.switched, failing, ""}
				was, _ := before.play(due)
				for _, w := range []world{due, down} {
					if is, asked := after.play(w); !slices.Equal(was, is) || asked != (w.event == "schedule") {
						broken("in %+v, %v run and not %v; the gate runs: %v", w, is, was, asked)
					}
				}
			}
			if ran, asked := after.play(world{w.event, w.switched, "", "false"}); asked && ran != nil {
				broken("on a skip in %+v, %v run", w, ran)
			}
		}
		for id, job := range before {
			old, edited := maps.Clone(job), maps.Clone(after[id])
			old["needs"], old["if"], edited["needs"], edited["if"] = nil, nil, nil, nil
			if !reflect.DeepEqual(old, edited) {
				broken("more of %s changed than its needs and its if", id)
			}
		}
		if lost := lostFrom(text, string(result.Text), "contains(needs.*.result, 'failure')", "contains(needs.*.result, ''failure'')", "success()", "failure()"); lost != "" {
			broken("the text is not kept from %.40q", lost)
		}
	}
}

// lostFrom gives the old text from the first byte that the new one does not have in order. Some words may go.
func lostFrom(old, edited string, spared ...string) string {
	for _, word := range spared {
		old = strings.ReplaceAll(old, word, "")
	}
	for i := 0; i < len(edited) && old != ""; i++ {
		if edited[i] == old[0] {
			old = old[1:]
		}
	}
	return old
}

// Whatever the file, adopt refuses it, or gives one that keeps its comments and that it then leaves alone.
func FuzzAdopt(f *testing.F) {
	for _, path := range samples(f) {
		f.Add(file(f, path))
	}
	f.Add(randomWorkflow(rand.New(rand.NewPCG(1, 0))))
	f.Fuzz(func(t *testing.T, text string) {
		result, err := File([]byte(text), Options{Action: action})
		if err != nil {
			return
		}
		comments := strings.Map(func(r rune) rune { return map[bool]rune{true: r, false: -1}[r == '#'] }, text)
		if lostFrom(comments, string(result.Text)) != "" {
			t.Fatalf("a comment is lost in\n%s", result.Text)
		}
		if again, _ := adopted(t, string(result.Text), Options{}); !again.AlreadyGated {
			t.Fatalf("there is no gate in\n%s", result.Text)
		}
	})
}
