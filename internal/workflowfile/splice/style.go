package splice

import (
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Entry is a new key, whose value is a string, Texts, a Map or a List.
type Entry struct {
	Key   string
	Value any
}

// Texts is a new sequence of scalars, which is written on one line.
type Texts []string

// Map is a new mapping, in order.
type Map []Entry

// List is a new sequence of mappings.
type List []Map

// Style is how a file lays out its blocks.
type Style struct {
	// Indent is a mapping's, under its key. Dash is a sequence's, and Item that of an item's keys from its dash.
	Indent, Dash, Item int
	// Apart puts a blank line after the new entry.
	Apart bool

	quoteKeys yaml.Style
}

// Usual is the style of GitHub's own examples.
var Usual = Style{Indent: 2, Dash: 2, Item: 2}

// plainLines matches several lines that a literal block holds as they are.
var plainLines = regexp.MustCompile(`^[^\pC\pZ][^\pC\p{Zl}\p{Zp}]*(\n[^\pC\pZ][^\pC\p{Zl}\p{Zp}]*)+$`)

// Block writes an entry as whole lines.
func (s Style) Block(entry Entry, indent int) string {
	margin := strings.Repeat(" ", indent)
	text := margin + quoteLike(s.quoteKeys, entry.Key) + ":"
	switch value := entry.Value.(type) {
	case Texts:
		return text + " " + s.flow(value) + "\n"
	case Map:
		return text + "\n" + s.blockMap(value, indent+s.Indent)
	case List:
		text += "\n"
		for _, item := range value {
			lines, dash := s.blockMap(item, indent+s.Dash+s.Item), indent+s.Dash
			text += lines[:dash] + "-" + lines[dash+1:]
		}
		return text
	}
	value := entry.Value.(string)
	if !plainLines.MatchString(value) {
		return text + " " + scalarText(value, false) + "\n"
	}
	margin = "\n" + margin + strings.Repeat(" ", s.Indent)
	return text + " |-" + margin + strings.ReplaceAll(value, "\n", margin) + "\n"
}

func (s Style) blockMap(entries Map, indent int) (text string) {
	for _, entry := range entries {
		text += s.Block(entry, indent)
	}
	return text
}

func (s Style) flowEntry(entry Entry) string {
	return quoteLike(s.quoteKeys, entry.Key) + ": " + s.flow(entry.Value)
}

func (s Style) flow(value any) string {
	var parts []string
	switch value := value.(type) {
	case Map:
		for _, entry := range value {
			parts = append(parts, s.flowEntry(entry))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case Texts:
		for _, item := range value {
			parts = append(parts, s.flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case List:
		for _, item := range value {
			parts = append(parts, s.flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	if s.quoteKeys&yaml.DoubleQuotedStyle != 0 { // The file may be JSON.
		return strconv.Quote(value.(string))
	}
	return scalarText(value.(string), true)
}

// readsBack matches the numbers and booleans that GitHub hands to an action just as they were written.
var readsBack = regexp.MustCompile(`^(0|[1-9][0-9]{0,8}|true|false)$`)

// scalarText quotes a text unless YAML would read it the same without. Go's escapes are all YAML's too.
func scalarText(text string, flow bool) string {
	written, _ := yaml.Marshal(text)
	if readsBack.MatchString(text) || string(written) == text+"\n" && (!flow || !strings.ContainsAny(text, ",[]{}?:")) {
		return text
	}
	return strconv.Quote(text)
}

func quoteLike(style yaml.Style, word string) string {
	switch {
	case style&yaml.SingleQuotedStyle != 0:
		return "'" + word + "'"
	case style&yaml.DoubleQuotedStyle != 0:
		return `"` + word + `"`
	}
	return word
}
