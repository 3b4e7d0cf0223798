package expr

import (
	"encoding/json"
	"slices"
	"strings"
)

// Facts gives the value of a reference's path. A status function is asked for as a path of one name, "success()".
type Facts func(path []string) Value

// Eval works out as much of the value as the facts allow.
func (n *Node) Eval(facts Facts) Value {
	if path := n.Path(); path != nil {
		if slices.Contains(path, "?") {
			return Hidden(Unknown)
		}
		return facts(path)
	}
	args := make([]Value, len(n.Args))
	for i, arg := range n.Args {
		args[i] = arg.Eval(facts)
	}
	switch {
	case n.Kind == Literal:
		return n.Value
	case n.Kind == Group:
		return args[0]
	case n.Kind == Operator:
		return operate(n.Name, args)
	case n.IsStatus():
		return facts([]string{n.Name + "()"})
	case n.Kind == Call:
		return call(n.Name, args)
	}
	return Hidden(Unknown)
}

// IsStatus tells whether the node calls a status function. A condition with none has success() implied.
func (n *Node) IsStatus() bool {
	return n.Is("success") || n.Is("failure") || n.Is("cancelled") || n.Is("always")
}

func operate(operator string, args []Value) Value {
	first := args[0].Truth()
	switch operator {
	case "!":
		return Boolean(first.Not())
	case "==":
		return Boolean(equal(args[0], args[1]))
	case "!=":
		return Boolean(equal(args[0], args[1]).Not())
	case "&&":
		return either(args, first.Not(), first.And(args[1].Truth()))
	case "||":
		return either(args, first, first.Or(args[1].Truth()))
	}
	return Hidden(doubt(args...))
}

// either gives the first operand if that settles the matter, and otherwise the second.
func either(args []Value, settled, truth Truth) Value {
	switch settled {
	case Yes:
		return args[0]
	case No:
		return args[1]
	}
	return Hidden(truth)
}

// doubt is the truth of something that was not worked out from these values.
func doubt(values ...Value) Truth {
	hidden := slices.DeleteFunc(slices.Clone(values), Value.Known)
	if len(hidden) == 0 || slices.ContainsFunc(hidden, func(v Value) bool { return v.truth != Depends }) {
		return Unknown
	}
	return Depends
}

func truthOf(holds bool) Truth { return Of(holds).Truth() }

// clash tells whether the beginnings of two texts are known to differ.
func clash(a, b Value) bool {
	x, y := strings.ToLower(a.prefix+a.Text()), strings.ToLower(b.prefix+b.Text())
	return !strings.HasPrefix(x, y) && !strings.HasPrefix(y, x)
}

func equal(a, b Value) Truth {
	x, aIsText := a.known.(string)
	y, bIsText := b.known.(string)
	switch {
	case a.hidden || b.hidden:
		return doubt(a, b).And(truthOf(!clash(a, b)))
	case aIsText && bIsText:
		return truthOf(strings.EqualFold(x, y))
	case a.number() != b.number():
		return No
	case a.known == nil && y != "" || b.known == nil && x != "":
		return Unknown // An output that was not set may be null, which equals '0', or blank, which does not.
	}
	return Yes
}

var textTests = map[string]func(text, part string) bool{
	"contains": strings.Contains, "startswith": strings.HasPrefix, "endswith": strings.HasSuffix,
}

func call(name string, args []Value) Value {
	if name == "fromjson" && len(args) == 1 && args[0].Known() {
		var decoded any
		if json.Unmarshal([]byte(args[0].Text()), &decoded) == nil {
			return fromJSON(decoded)
		}
	}
	test := textTests[name]
	if test == nil || len(args) != 2 {
		return Hidden(doubt(args...))
	}
	list, isList := args[0].known.([]Value)
	switch {
	case isList && name == "contains":
		found := No
		for _, item := range list {
			found = found.Or(equal(item, args[1]))
		}
		return Boolean(found)
	case name == "startswith" && clash(args[0], args[1]):
		return Of(false)
	case isList || args[0].hidden || args[1].hidden:
		return Hidden(doubt(args...))
	}
	return Of(test(strings.ToLower(args[0].Text()), strings.ToLower(args[1].Text())))
}

func fromJSON(decoded any) Value {
	switch decoded := decoded.(type) {
	case map[string]any:
		return Hidden(Yes)
	case []any:
		list := make([]Value, len(decoded))
		for i, item := range decoded {
			list[i] = fromJSON(item)
		}
		return Of(list)
	}
	return Of(decoded)
}
