package request

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// The action's inputs that are not fields of a request.
var (
	// Settings are the action's own business, in every mode.
	Settings = []string{"mode", "url", "audience", "token", "on-error", "on-skip"}
	// Choices are the values of the settings that have only a few.
	Choices = map[string][]string{
		"mode":     {string(Deciding), string(Selecting), string(Verifying), string(Showing), string(Reporting)},
		"on-error": {"check", "run", "skip", "fail"},
		"on-skip":  {"repeat", "cancel", "pass"},
	}
	// Sources fill a field from the runner's disk.
	Sources = map[string]string{"candidates-file": "candidates", "ancestors": "commits"}
)

// InputOf spells a field's name as the action and the command line do.
func InputOf(field string) string { return strings.ReplaceAll(field, "_", "-") }

// FieldOf undoes InputOf.
func FieldOf(input string) string { return strings.ReplaceAll(input, "-", "_") }

// Inputs are all of the action's inputs, sorted.
func Inputs() []string {
	inputs := slices.AppendSeq(slices.Clone(Settings), maps.Keys(Sources))
	for _, fields := range names {
		for _, field := range fields {
			inputs = append(inputs, InputOf(field))
		}
	}
	slices.Sort(inputs)
	return slices.Compact(inputs)
}

// Takes tells whether an input of the action applies in this mode.
func (m Mode) Takes(input string) bool {
	return slices.Contains(Settings, input) || slices.Contains(names[m], cmp.Or(Sources[input], FieldOf(input)))
}
