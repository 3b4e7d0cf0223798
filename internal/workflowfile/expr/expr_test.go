package expr

import (
	"errors"
	"reflect"
	"strings"
	"testing"
)

func facts(path []string) Value {
	switch strings.Join(path, ".") {
	case "event":
		return Of("schedule")
	case "unset":
		return Of(nil)
	case "results":
		return Of([]Value{Of("success"), Of("skipped")})
	case "ref":
		return Beginning("refs/heads/", Depends)
	case "repository":
		return Hidden(Depends)
	case "always()":
		return Of(true)
	case "success()", "failure()", "cancelled()":
		return Of(false)
	}
	return Hidden(Unknown)
}

var truths = map[string]Truth{
	"true || false && false": Yes, "(true || false) && false": No, "!true == false": Yes, "1 == 2 == false": Yes,
	"event == 'SCHEDULE'": Yes, "EVENT != 'schedule'": No, "'it''s' == 'IT''S'": Yes,
	// Text is true unless it is blank, and is never equal to a boolean.
	"'false'": Yes, "''": No, "0": No, "null": No, "'false' == false": No, "'true' == true": No,
	"'1' == true": Yes, "'0x10' == 16": Yes, "1e2 == '100'": Yes, "unset == ''": Yes, "unset != 'false'": Yes, "unset == '0'": Unknown,
	"(unset || 'a') == 'a'": Yes, "(event && 'b') == 'b'": Yes,
	"contains(results, 'Skipped')": Yes, "contains(results, 'skip')": No, "contains(event, 'ED')": Yes, "endsWith(event, 'x')": No,
	`contains(fromJSON('["push", "schedule"]'), event)`: Yes, "fromJSON('false')": No, "fromJSON('{')": Unknown,
	"ref == 'refs/heads/main'": Depends, "ref == 'refs/tags/v1'": No, "startsWith(ref, 'refs/tags/')": No,
	"repository == 'a/b'": Depends, "!(repository == 'a/b')": Depends, "repository == secret": Unknown, "repository && secret": Unknown,
	"secret && false": No, "secret || true": Yes, "secret || repository": Depends, "format('{0}', event)": Unknown, "event[secret]": Unknown,
}

func TestEval(t *testing.T) {
	for text, want := range truths {
		if node, err := Parse(text); err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := node.Eval(facts).Truth(); got != want {
			t.Errorf("%s = %d, want %d", text, got, want)
		}
	}
}

func TestWhatIsNoExpression(t *testing.T) {
	for _, text := range []string{
		"", "a &&", "a b", "a = b", "a & b", "(a", "a)", "a[", "a.", "f(a,)", "'open", `"double"`,
		strings.Repeat("(", 60) + "a" + strings.Repeat(")", 60), strings.Repeat("a || ", 5000) + "a",
	} {
		if node, err := Parse(text); err == nil {
			t.Errorf("%.40q parses as %.40s", text, node)
		}
	}
}

func TestReferences(t *testing.T) {
	node, err := Parse("contains(needs.*.result, 'x') && Needs['My-Job'].outputs[matrix.key]")
	want := [][]string{{"needs", "*", "result"}, {"matrix", "key"}, {"needs", "my-job", "outputs", "?"}}
	if got := node.References(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestConditions(t *testing.T) {
	// Here success() is false, and it is implied unless the condition has a status function.
	for text, want := range map[string]Truth{
		"": No, "true": No, "'always()'": No, "always()": Yes, "${{ !cancelled() }}": Yes, "${{ always() && '}}' }}": Yes, "${{ always() }}\n": Yes, "${{ always(": Unknown,
	} {
		if got := ParseCondition(text).Holds(facts); got != want {
			t.Errorf("%q = %d, want %d", text, got, want)
		}
	}
	if !ParseCondition("${{ a }}\n").Padded || ParseCondition("a\n").Padded || ParseCondition("${{\na\n}}").Padded {
		t.Error("only space outside ${{ }} is padding")
	}
	if fault := ParseCondition("${{ a }} && ${{ b }}").Fault; !errors.Is(fault, ErrMixed) {
		t.Errorf("text between two expressions: %v", fault)
	}
}

func TestReplace(t *testing.T) {
	for text, want := range map[string]string{"a ${{ b }} c ${{ d }}": "a * c *", "${{ format('{0}}}', b) }}!": "*!", "a ${{ b": "a *", "$ {{ b }}": "$ {{ b }}"} {
		if got := Replace(text, "*"); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

// The splicer edits at a node's offsets, so each node's own text must parse as that node.
func FuzzParse(f *testing.F) {
	for text := range truths {
		f.Add(text)
	}
	f.Add("${{ needs.*.result[0].a-b }}\n")
	f.Fuzz(func(t *testing.T, text string) {
		condition := ParseCondition(text)
		condition.Holds(facts)
		if len(text) > 500 {
			return
		}
		for node := range condition.Root.All() {
			own := text[node.Start:node.End]
			if property := node.Kind == Literal && own == node.Value.Text(); property {
				continue
			}
			again, err := Parse(own)
			if err != nil || again.String() != node.String() || again.Eval(facts).Truth() != node.Eval(facts).Truth() {
				t.Fatalf("%q, in %q, parses as %v, %v; want %v", own, text, again, err, node)
			}
		}
	})
}
