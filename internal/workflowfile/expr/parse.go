// Package expr parses the expressions of GitHub Actions, and evaluates them as far as the known facts allow.
package expr

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// GitHub's own limits.
const (
	longest = 21_000
	deepest = 50
)

// levels lists the binary operators, the loosest first.
var levels = [][]string{{"||"}, {"&&"}, {"==", "!="}, {"<=", ">=", "<", ">"}}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_][\w-]*`)
	number     = regexp.MustCompile(`^[-+]?(0x[0-9a-fA-F]+|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)`)
	quoted     = regexp.MustCompile(`^'([^']|'')*'`)
	keywords   = map[string]any{"true": true, "false": false, "null": nil}
)

// Parse reads an expression that has no ${{ }} around it.
func Parse(text string) (*Node, error) { return parseFrom(text, 0) }

func parseFrom(text string, start int) (*Node, error) {
	if len(text)-start > longest {
		return nil, errors.New("it is longer than GitHub allows")
	}
	p := &parser{text: text, at: start}
	node := p.binary(0)
	if p.rest() != "" {
		p.fail("an operator")
	}
	if p.err != nil {
		return nil, p.err
	}
	return node, nil
}

// parser keeps its first error, after which it sees the end of the text.
type parser struct {
	text      string
	at, depth int
	err       error
}

func (p *parser) fail(wanted string) {
	if p.err == nil {
		p.err = fmt.Errorf("%s should come at %.20q", wanted, p.rest())
	}
	p.at = len(p.text)
}

func (p *parser) rest() string { return strings.TrimLeft(p.text[p.at:], " \t\r\n") }

func (p *parser) next() int { return len(p.text) - len(p.rest()) }

func (p *parser) take(symbol string) bool {
	found := strings.HasPrefix(p.rest(), symbol)
	if found {
		p.at = p.next() + len(symbol)
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.take(symbol) {
		p.fail(symbol)
	}
}

func (p *parser) match(token *regexp.Regexp) string {
	found := token.FindString(p.rest())
	if found != "" {
		p.take(found)
	}
	return found
}

func (p *parser) binary(level int) *Node {
	if level == len(levels) {
		return p.unary()
	}
	left := p.binary(level + 1)
	for {
		i := slices.IndexFunc(levels[level], p.take)
		if i < 0 {
			return left
		}
		right := p.binary(level + 1)
		left = &Node{Kind: Operator, Name: levels[level][i], Args: []*Node{left, right}, Start: left.Start, End: p.at}
	}
}

func (p *parser) unary() *Node {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > deepest {
		p.fail("less nesting")
	}
	start := p.next()
	if p.take("!") {
		operand := p.unary()
		return &Node{Kind: Operator, Name: "!", Args: []*Node{operand}, Start: start, End: p.at}
	}
	node := p.primary()
	node.Start, node.End = start, p.at
	for {
		args := []*Node{node}
		switch {
		case p.take("."):
			if !p.take("*") {
				args = append(args, p.property())
			}
		case p.take("["):
			if !p.take("*") {
				args = append(args, p.binary(0))
			}
			p.expect("]")
		default:
			return node
		}
		node = &Node{Kind: Index, Args: args, Start: start, End: p.at}
	}
}

func (p *parser) property() *Node {
	start, name := p.next(), p.match(identifier)
	if name == "" {
		p.fail("a name")
	}
	return &Node{Value: Of(name), Start: start, End: p.at}
}

func (p *parser) primary() *Node {
	if p.take("(") {
		inner := p.binary(0)
		p.expect(")")
		return &Node{Kind: Group, Args: []*Node{inner}}
	}
	if name := strings.ToLower(p.match(identifier)); name != "" {
		if value, isKeyword := keywords[name]; isKeyword {
			return &Node{Value: Of(value)}
		}
		if p.take("(") {
			return &Node{Kind: Call, Name: name, Args: p.arguments()}
		}
		return &Node{Kind: Context, Name: name}
	}
	if text := p.match(quoted); text != "" {
		return &Node{Value: Of(strings.ReplaceAll(text[1:len(text)-1], "''", "'"))}
	}
	text := p.match(number)
	if text == "" {
		p.fail("a value")
	}
	return &Node{Value: Of(toNumber(text))}
}

func (p *parser) arguments() (args []*Node) {
	if p.take(")") {
		return nil
	}
	for more := true; more; more = p.take(",") {
		args = append(args, p.binary(0))
	}
	p.expect(")")
	return args
}
