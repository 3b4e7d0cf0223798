// Package request turns what people type into core's asks. The API and the command line both come through here.
//
// A workflow's inputs are all text, so every field is also taken as a string, and a blank one means "not given".
package request

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Fields are a request's values by name: strings, or whatever JSON decodes to, with numbers as json.Number.
type Fields map[string]any

// Text is a field that was given as a string, trimmed, or "".
func (fields Fields) Text(name string) string {
	text, _ := fields[name].(string)
	return trim(text)
}

// Error says which field is bad, and why.
type Error struct {
	Field string
	Cause error
}

func (e *Error) Error() string { return e.Field + ": " + e.Cause.Error() }
func (e *Error) Unwrap() error { return e.Cause }

// form reads fields one by one and keeps the first fault, so that a parser reads as a list of its fields.
type form struct {
	fields Fields
	// known are the names that the request may hold.
	known    []string
	fault    error
	warnings []string
}

func (f *form) fail(name string, cause error) {
	if f.fault == nil && cause != nil {
		f.fault = &Error{name, cause}
	}
}

func (f *form) warn(warning string) {
	if warning != "" && !slices.Contains(f.warnings, warning) {
		f.warnings = append(f.warnings, warning)
	}
}

// finish reports an unknown field before any other fault, since a misspelt name often causes the other.
func (f *form) finish() error {
	for _, name := range slices.Sorted(maps.Keys(f.fields)) {
		if slices.Contains(f.known, name) {
			continue
		}
		if meant := strings.ReplaceAll(strings.ToLower(trim(name)), "-", "_"); slices.Contains(f.known, meant) {
			return &Error{quote(name), fmt.Errorf("unknown field; it is spelt %q", meant)}
		}
		return &Error{quote(name), fmt.Errorf("unknown field; the fields are %s", strings.Join(slices.Sorted(slices.Values(f.known)), ", "))}
	}
	return f.fault
}

func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
}

// value returns a field, or nil if it is not given.
func (f *form) value(name string) any {
	if text, ok := f.fields[name].(string); ok {
		if text = trim(text); text == "" {
			return nil
		}
		return text
	}
	return f.fields[name]
}

func (f *form) given(name string) bool {
	text, isText := f.fields[name].(string)
	return f.fields[name] != nil && (!isText || trim(text) != "")
}

// either reads a field that has two names, and returns the one that was used.
func (f *form) either(name, alias string) (string, any) {
	first, second := f.value(name), f.value(alias)
	switch {
	case first == nil && second != nil:
		return alias, second
	case second != nil && fmt.Sprint(first) != fmt.Sprint(second):
		f.fail(name, fmt.Errorf("give %s or %s, not both", name, alias))
	}
	return name, first
}

// scalar returns a string or a number as text.
func scalar(value any) (string, error) {
	switch value := value.(type) {
	case nil:
		return "", nil
	case string:
		return trim(value), nil
	case json.Number:
		return value.String(), nil
	}
	return "", errors.New("must be a string or a number")
}

// parsed reads a field through a parser, which is not called if the field is not given.
func parsed[T any](f *form, name string, fallback T, parse func(string) (T, error)) T {
	text, err := scalar(f.value(name))
	if err == nil && text != "" {
		fallback, err = parse(text)
	}
	f.fail(name, err)
	return fallback
}

func (f *form) text(name string, longest int) string {
	value := f.value(name)
	text, isText := value.(string)
	switch {
	case value != nil && !isText:
		f.fail(name, errors.New("must be a string"))
	case utf8.RuneCountInString(text) > longest:
		f.fail(name, fmt.Errorf("is longer than %d characters", longest))
	}
	return text
}

func (f *form) boolean(name string) bool {
	switch value := f.value(name).(type) {
	case nil:
		return false
	case bool:
		return value
	case string:
		if isTrue := strings.EqualFold(value, "true"); isTrue || strings.EqualFold(value, "false") {
			return isTrue
		}
	}
	f.fail(name, errors.New("must be true or false"))
	return false
}

func (f *form) integer(name string, fallback, least, most int) int {
	return parsed(f, name, fallback, func(text string) (int, error) {
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || !(number >= float64(least) && number <= float64(most)) || number != float64(int(number)) {
			return 0, fmt.Errorf("%s is not a whole number from %d to %d", quote(text), least, most)
		}
		return int(number), nil
	})
}

func (f *form) time(name string) time.Time { return parsed(f, name, time.Time{}, ParseTime) }

// list returns a field's items, or nil if it is not given. Text may be JSON, or items between commas or on lines.
func (f *form) list(name string) []any {
	switch value := f.value(name).(type) {
	case nil:
		return nil
	case []any:
		return value
	case string:
		items, err := splitList(value)
		f.fail(name, err)
		return items
	case json.Number:
		return []any{value}
	case []string: // A flag that was repeated.
		var items []any
		for _, text := range value {
			if text = trim(text); text != "" {
				more, err := splitList(text)
				f.fail(name, err)
				items = append(append([]any{}, items...), more...)
			}
		}
		return items
	}
	f.fail(name, errors.New("must be a list"))
	return nil
}

func splitList(text string) ([]any, error) {
	items := []any{}
	if text[0] != '[' && text[0] != '{' && text[0] != '"' {
		for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' || r == '\r' }) {
			if item = trim(item); item != "" {
				items = append(items, item)
			}
			if len(items) > mostValues {
				return nil, fmt.Errorf("has over %d items", mostValues)
			}
		}
		return items, nil
	}
	// jq prints a list whole, or an item a line.
	values, err := decodeValues([]byte(text))
	for _, value := range values {
		if list, ok := value.([]any); ok {
			items = append(items, list...)
		} else {
			items = append(items, value)
		}
	}
	return items, err
}

// words reads a list of strings through a parser, and returns nil if it is not given.
func (f *form) words(name string, parse func(string) (string, error)) []string {
	items := f.list(name)
	if items == nil {
		return nil
	}
	words := make([]string, len(items))
	for i, item := range items {
		text, err := scalar(item)
		if err == nil {
			words[i], err = parse(text)
		}
		f.fail(name, err)
	}
	return words
}
