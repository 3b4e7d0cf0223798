package action

import (
	"strings"
	"time"
	"unicode"
)

// inert is one line in which the runner can find no workflow command.
func inert(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
	// Twice, since the first pass leaves the middle of ":::" as it is.
	text = strings.ReplaceAll(strings.ReplaceAll(text, "::", ": :"), "::", ": :")
	return strings.ReplaceAll(text, "##[", "## [")
}

// inertJSON is the same for JSON, and keeps its value: these sequences can occur only inside its strings.
func inertJSON(value any) string {
	return strings.NewReplacer("::", `\u003a\u003a`, "##[", `#\u0023[`).Replace(encode(value))
}

// markdown is text that Markdown shows as it is, cut to a length since a summary holds only 1 MiB.
func markdown(text string, longest int) string {
	var out strings.Builder
	for _, r := range inert(shortened(text, longest)) {
		if strings.ContainsRune("\\`*_[]<>|&~#!$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func shortened(text string, longest int) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), longest)])
}

// time is zero if the field holds none.
func (o object) time(key string) time.Time {
	t, _ := time.Parse(time.RFC3339, o.text(key))
	return t
}
