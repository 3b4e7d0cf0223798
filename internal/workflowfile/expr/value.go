package expr

import (
	"math"
	"strconv"
	"strings"
)

// Truth is what can be told of a condition without running the workflow.
type Truth int

// The truths, from the least sure to hold to the surest.
const (
	No Truth = iota
	// Unknown turns on something that the file does not show, such as a variable or a script's output.
	Unknown
	// Depends turns only on where the workflow runs, such as the repository's name, so it can well hold.
	Depends
	Yes
)

// And is the truth of both.
func (t Truth) And(other Truth) Truth { return min(t, other) }

// Or is the truth of either.
func (t Truth) Or(other Truth) Truth { return max(t, other) }

// Not is the opposite.
func (t Truth) Not() Truth {
	switch t {
	case Yes:
		return No
	case No:
		return Yes
	}
	return t
}

// Can tells whether the file itself shows a way for it to hold.
func (t Truth) Can() bool { return t >= Depends }

// Value is a value, or what is known of one. The zero Value is null.
type Value struct {
	known any // nil, bool, float64, string or []Value
	// If hidden, only its truth is known, and perhaps how its text begins.
	hidden bool
	truth  Truth
	prefix string
}

// Of makes a known value from nil, a bool, a float64, a string or a []Value.
func Of(value any) Value { return Value{known: value} }

// Hidden makes a value of which only the truth is known.
func Hidden(truth Truth) Value { return Value{hidden: true, truth: truth} }

// Beginning makes a text that always begins so. The doubt, Depends or Unknown, says what the rest turns on.
func Beginning(prefix string, doubt Truth) Value {
	return Value{hidden: true, truth: doubt, prefix: prefix}
}

// Boolean makes the value of a condition.
func Boolean(truth Truth) Value {
	if truth == Yes || truth == No {
		return Of(truth == Yes)
	}
	return Hidden(truth)
}

// Known tells whether the value itself is known.
func (v Value) Known() bool { return !v.hidden }

// Truth tells whether the value would pass as a condition.
func (v Value) Truth() Truth {
	switch {
	case v.hidden:
		return v.truth
	case v.known == nil, v.known == false, v.known == "", v.known == 0.0:
		return No
	}
	return Yes
}

// Text is a known value as GitHub would print it.
func (v Value) Text() string {
	switch value := v.known.(type) {
	case nil:
		return ""
	case string:
		return value
	case []Value:
		return "Array"
	}
	return literalText(v.known)
}

func (v Value) number() float64 {
	switch value := v.known.(type) {
	case float64:
		return value
	case string:
		return toNumber(value)
	case []Value:
		return math.NaN()
	}
	if v.known == true {
		return 1
	}
	return 0
}

func toNumber(text string) float64 {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return 0
	case number.FindString(text) != text:
		return math.NaN()
	case strings.Contains(text, "x"):
		text += "p0"
	}
	value, _ := strconv.ParseFloat(text, 64) // Too large a number is infinite.
	return max(min(value, math.MaxFloat64), -math.MaxFloat64)
}
