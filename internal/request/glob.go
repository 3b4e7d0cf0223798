package request

import (
	"errors"
	"regexp"
	"strings"
)

// Glob picks repositories or files by name, in any case. Only * is special, and it matches any text, a slash too.
// The zero Glob picks every name.
type Glob struct{ pattern *regexp.Regexp }

// ParseGlob refuses blank text, so that an unset shell variable cannot widen a command to the whole fleet.
func ParseGlob(text string) (Glob, error) {
	if text = trim(text); text == "" {
		return Glob{}, errors.New("it is blank: * means every one")
	}
	pattern, err := regexp.Compile("(?is)^" + strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, ".*") + "$")
	if err != nil {
		return Glob{}, errors.New(quote(text) + " is not a name or a pattern such as acme/ml-*")
	}
	return Glob{pattern}, nil
}

// ParsePattern checks a glob, and returns its text.
func ParsePattern(text string) (string, error) {
	_, err := ParseGlob(text)
	return trim(text), err
}

// Matches tells whether the glob picks the name.
func (g Glob) Matches(name string) bool { return g.pattern == nil || g.pattern.MatchString(name) }
