package expr

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Kind says what a node is.
type Kind int

// The kinds of node.
const (
	Literal  Kind = iota
	Context       // Name is its name
	Index         // Args are an object and its key, or the object alone for the filter *
	Call          // Name is the function
	Operator      // Name is !, &&, || or a comparison
	Group         // Args[0] in parentheses
)

// Node is a part of an expression. Names are in lower case, as GitHub ignores theirs.
type Node struct {
	Kind  Kind
	Name  string
	Value Value // of a Literal
	Args  []*Node
	// Start and End are byte offsets in the text that was parsed.
	Start, End int
}

// All visits the node and everything in it, in the order of the text.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.visit(yield) }
}

func (n *Node) visit(yield func(*Node) bool) bool {
	return n == nil || yield(n) && !slices.ContainsFunc(n.Args, func(arg *Node) bool { return !arg.visit(yield) })
}

// Path spells a reference such as needs.a['result'] as its names, with * for a filter and ? for a computed key.
// It is nil for any other node.
func (n *Node) Path() []string {
	if n.Kind == Context {
		return []string{n.Name}
	}
	if n.Kind != Index {
		return nil
	}
	object := n.Args[0].Path()
	switch {
	case object == nil:
		return nil
	case len(n.Args) == 1:
		return append(object, "*")
	case n.Args[1].Kind == Literal:
		return append(object, strings.ToLower(n.Args[1].Value.Text()))
	}
	return append(object, "?")
}

// References lists the paths of the whole references in the node.
func (n *Node) References() (paths [][]string) {
	if n == nil {
		return nil
	}
	if path := n.Path(); path != nil {
		for ; n.Kind == Index; n = n.Args[0] {
			for _, key := range n.Args[1:] {
				paths = append(paths, key.References()...)
			}
		}
		return append(paths, path)
	}
	for _, arg := range n.Args {
		paths = append(paths, arg.References()...)
	}
	return paths
}

// Is tells whether the node is this operator, or a call of this function.
func (n *Node) Is(name string) bool { return (n.Kind == Operator || n.Kind == Call) && n.Name == name }

// Conjuncts splits a && b && c into its parts. It does not look inside parentheses.
func (n *Node) Conjuncts() []*Node {
	if n.Is("&&") {
		return append(n.Args[0].Conjuncts(), n.Args[1])
	}
	return []*Node{n}
}

// String spells the expression in one way, whatever its spacing was.
func (n *Node) String() string {
	args := make([]string, len(n.Args))
	for i, arg := range n.Args {
		args[i] = arg.String()
	}
	switch n.Kind {
	case Literal:
		return literalText(n.Value.known)
	case Context:
		return n.Name
	case Index:
		return args[0] + "[" + append(args, "*")[1] + "]"
	case Operator:
		if len(args) == 1 {
			return "!" + args[0]
		}
		return args[0] + " " + n.Name + " " + args[1]
	}
	return n.Name + "(" + strings.Join(args, ", ") + ")"
}

func literalText(value any) string {
	switch value := value.(type) {
	case string:
		return "'" + strings.ReplaceAll(value, "'", "''") + "'"
	case float64:
		return strconv.FormatFloat(value, 'g', -1, 64)
	case bool:
		return strconv.FormatBool(value)
	}
	return "null"
}
