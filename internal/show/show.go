// Package show turns names, counts and tables into text for people, the same way on a terminal and on a page.
package show

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/dustin/go-humanize"
)

// Plain spells out, as escapes, the characters that could command a terminal, reorder a line or hide in a name.
func Plain(text string) string { return PlainBut(text, "") }

// PlainBut is Plain, but for the characters that are spared.
func PlainBut(text, spared string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case !invisible(r) || strings.ContainsRune(spared, r):
			out.WriteRune(r)
		case r < ' ':
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		default:
			// JSON may hold these raw, and keeps its meaning when they are spelt its way.
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		}
	}
	return out.String()
}

// invisible spares the two joiners, which emoji and several scripts are spelt with.
func invisible(r rune) bool {
	return !unicode.IsPrint(r) && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && !unicode.Is(unicode.Join_Control, r)
}

// Count words a number of things: "1 clock", "2,000 clocks".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return humanize.Comma(int64(n)) + " " + many
}

// Patterns puts a list of job or step patterns, which has one a line, on one line.
func Patterns(lines string) string { return strings.ReplaceAll(lines, "\n", " | ") }
