package request

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const mostPatterns = 50

// patterns reads a job or a step as evidence.Gate holds it: a pattern a line, in an order that does not depend on the request's.
func (f *form) patterns(name string) string {
	patterns, isList, err := splitLines(f.value(name))
	if err == nil {
		err = checkPatterns(patterns, isList)
	}
	if f.fail(name, err); err != nil {
		return ""
	}
	slices.SortFunc(patterns, func(a, b string) int {
		return cmp.Or(strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
	})
	return strings.Join(slices.Compact(patterns), "\n")
}

// splitLines takes a list, a list as JSON text, or lines. It never splits at a comma, which a name may hold.
func splitLines(value any) (patterns []string, isList bool, err error) {
	var items []any
	switch value := value.(type) {
	case nil:
	case []any:
		items, isList = value, true
	case string:
		// A name such as "[nightly] build" is no JSON, and stays a name. So does "[1]".
		var texts []string
		if isList = value[0] == '[' && json.Unmarshal([]byte(value), &texts) == nil; !isList {
			texts = []string{value}
		}
		for _, text := range texts {
			items = append(items, text)
		}
	default:
		return nil, false, errors.New("must be a string, or a list of strings")
	}
	for _, item := range items {
		text, isText := item.(string)
		if !isText {
			return nil, false, errors.New("must be a string, or a list of strings")
		}
		for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
			if line = trim(line); line != "" {
				patterns = append(patterns, line)
			}
		}
	}
	return patterns, isList || len(patterns) > 1, nil
}

func checkPatterns(patterns []string, isList bool) error {
	includes := func(pattern string) bool { return !strings.HasPrefix(pattern, "!") }
	switch {
	case len(patterns) > mostPatterns:
		return fmt.Errorf("has %d patterns, and the most is %d", len(patterns), mostPatterns)
	case slices.ContainsFunc(patterns, func(pattern string) bool { return utf8.RuneCountInString(pattern) > longestName }):
		return fmt.Errorf("is longer than %d characters", longestName)
	case isList && len(patterns) == 0:
		return errors.New("is an empty list, so it matches nothing")
	case isList && !slices.ContainsFunc(patterns, includes):
		return errors.New("only leaves names out, so it matches nothing: add * to mean all the others")
	}
	return nil
}
