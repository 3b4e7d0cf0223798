// Package splice edits YAML as text, at the parser's positions, so that every byte outside an edit stays as it was.
//
// It does not know every corner of YAML. Its caller parses the result, and checks that it says what was meant.
package splice

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Edit replaces the bytes from Start up to End.
type Edit struct {
	Start, End int
	Text       string
}

// Apply makes the edits. Those at one place keep their order, and one that overlaps an earlier one begins at its end.
func Apply(text string, edits []Edit) string {
	var out strings.Builder
	at := 0
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int { return cmp.Compare(a.Start, b.Start) }) {
		start := max(at, edit.Start)
		out.WriteString(text[at:start] + edit.Text)
		at = max(start, edit.End)
	}
	return out.String() + text[at:]
}

// File gathers the edits to one text.
type File struct {
	text  string
	lines []int // where each begins
	// newline is the end of the first line, which every new line gets.
	newline string
	edits   []Edit
}

// lineBreak is what the parser counts as one.
var lineBreak = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)

// New starts on a text that has no byte-order mark.
func New(text []byte) *File {
	f := &File{text: string(text), lines: []int{0}, newline: "\n"}
	for _, span := range lineBreak.FindAllIndex(text, -1) {
		f.lines = append(f.lines, span[1])
	}
	if i := bytes.IndexAny(text, "\r\n"); i >= 0 {
		f.newline = string(lineBreak.Find(text[i:]))
	}
	return f
}

// Bytes is the text with its edits.
func (f *File) Bytes() []byte { return []byte(Apply(f.text, f.edits)) }

func (f *File) replace(start, end int, text string) {
	f.edits = append(f.edits, Edit{start, end, strings.ReplaceAll(text, "\n", f.newline)})
}

func (f *File) insert(at int, text string) { f.replace(at, at, text) }

// lineStart counts lines from 1.
func (f *File) lineStart(line int) int {
	if line > len(f.lines) {
		return len(f.text)
	}
	return f.lines[max(line, 1)-1]
}

func (f *File) line(line int) string { return f.text[f.lineStart(line):f.lineStart(line+1)] }

// offset is where a node begins. The parser's columns count characters.
func (f *File) offset(node *yaml.Node) int {
	at := f.lineStart(node.Line)
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(f.text[at:])
		at += size
	}
	return at
}

// lead is what stands before an offset on its line, and whether that is only space.
func (f *File) lead(at int) (text string, blank bool) {
	line, _ := slices.BinarySearch(f.lines, at+1)
	text = f.text[f.lineStart(line):at]
	return text, strings.TrimSpace(text) == ""
}

// gap is what to put between a new item of a flow collection and the one at an offset.
func (f *File) gap(at int) string {
	if indent, blank := f.lead(at); blank {
		return "\n" + indent
	}
	return " "
}

// IsFlow tells whether a collection is in brackets or braces.
func IsFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

// above is the first line of the comments that stand right above a key.
func (f *File) above(key *yaml.Node) int {
	line := key.Line
	for ; line > 1; line-- {
		// A deeper # may be the end of a script.
		if before, _, found := strings.Cut(f.line(line-1), "#"); !found || strings.TrimSpace(before) != "" || len(before) >= key.Column {
			break
		}
	}
	return line
}

// Spaced tells whether a blank line stands above a key and its comments.
func (f *File) Spaced(key *yaml.Node) bool { return strings.TrimSpace(f.line(f.above(key)-1)) == "" }

// AddEntry puts an entry into a mapping, before one of its keys and that key's comments.
func (f *File) AddEntry(mapping, before *yaml.Node, entry Entry, style Style) {
	style.quoteKeys = before.Style
	if IsFlow(mapping) {
		at := f.offset(before)
		f.insert(at, style.flowEntry(entry)+","+f.gap(at))
		return
	}
	line, text := f.above(before), style.Block(entry, before.Column-1)
	if style.Apart {
		text += "\n"
	} else {
		for line > mapping.Line && strings.TrimSpace(f.line(line-1)) == "" {
			line--
		}
	}
	f.insert(f.lineStart(line), text)
}

// AddItems puts words at the head of a sequence. A scalar becomes a sequence that ends with it.
func (f *File) AddItems(list *yaml.Node, words ...string) {
	switch at := f.offset(list); {
	case len(words) == 0:
	case list.Kind == yaml.ScalarNode:
		f.insert(at, "["+strings.Join(words, ", ")+", ")
		f.insert(f.scalarEnd(list), "]")
	case len(list.Content) == 0:
		f.insert(min(at+1, len(f.text)), strings.Join(words, ", "))
	case IsFlow(list):
		first := f.offset(list.Content[0])
		for _, word := range words {
			f.insert(first, quoteLike(list.Content[0].Style, word)+","+f.gap(first))
		}
	default:
		dash, _ := f.lead(f.offset(list.Content[0]))
		for _, word := range words {
			f.insert(f.lineStart(f.above(list)), dash+quoteLike(list.Content[0].Style, word)+"\n")
		}
	}
}
