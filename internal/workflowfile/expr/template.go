package expr

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

const opening, closing = "${{", "}}"

// embedded finds an expression in text. Braces in a string do not end it, and one that is never closed takes the rest.
var embedded = regexp.MustCompile(`(?s)\$\{\{(?:(?:'[^']*'|[^'])*?\}\}|.*)`)

// Has tells whether the text holds an expression.
func Has(text string) bool { return strings.Contains(text, opening) }

// Replace puts the same text in the place of each expression.
func Replace(text, with string) string {
	if !Has(text) {
		return text
	}
	return embedded.ReplaceAllLiteralString(text, with)
}

// In lists the expressions in a text that can be parsed.
func In(text string) (nodes []*Node) {
	if !Has(text) {
		return nil
	}
	for _, whole := range embedded.FindAllString(text, -1) {
		if node, err := Parse(strings.TrimSuffix(whole[len(opening):], closing)); err == nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// EvalText gives the value of a text that may hold expressions.
func EvalText(text string, facts Facts) Value {
	if !Has(text) {
		return Of(text)
	}
	if c := ParseCondition(text); c.Root != nil {
		return c.Root.Eval(facts)
	}
	return Hidden(Unknown)
}

// ErrMixed is the fault of a condition such as "${{ a }} && b".
var ErrMixed = errors.New("it has text outside ${{ }}, which makes it always true")

// Condition is the value of an `if`. The zero Condition is none.
type Condition struct {
	// Root is nil if there is no condition, or if it has a Fault.
	Root  *Node
	Fault error
	// Padded is true if there is space around its ${{ }}, as a block scalar leaves. github.com reads the condition as
	// written, but an older server may see text, which is true.
	Padded bool
}

// ParseCondition reads a condition, with or without ${{ }}. Its nodes' offsets are in the whole text.
func ParseCondition(text string) (c Condition) {
	switch span := embedded.FindStringIndex(text); {
	case strings.TrimSpace(text) == "":
	case span == nil:
		c.Root, c.Fault = Parse(text)
	case strings.TrimSpace(text[:span[0]]+text[span[1]:]) != "":
		c.Fault = ErrMixed
	case !strings.HasSuffix(text[span[0]+len(opening):span[1]], closing):
		c.Fault = errors.New("its ${{ is not closed")
	default:
		c.Root, c.Fault = parseFrom(text[:span[1]-len(closing)], span[0]+len(opening))
		c.Padded = span[1]-span[0] < len(text)
	}
	return c
}

// HasStatus tells whether the condition calls a status function.
func (c Condition) HasStatus() bool {
	for node := range c.Root.All() {
		if node.IsStatus() {
			return true
		}
	}
	return false
}

// NeedsSuccess tells whether the condition holds only if success() does.
func (c Condition) NeedsSuccess() bool {
	return !c.HasStatus() || slices.ContainsFunc(c.Root.Conjuncts(), func(part *Node) bool { return part.Is("success") })
}

// Holds tells whether the job or step runs.
func (c Condition) Holds(facts Facts) Truth {
	truth := Yes
	switch {
	case c.Fault != nil:
		return Unknown
	case c.Root != nil:
		truth = c.Root.Eval(facts).Truth()
	}
	if c.HasStatus() {
		return truth
	}
	return truth.And(facts([]string{"success()"}).Truth())
}
