package splice

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const (
	quotedStyles = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle
	blockStyles  = yaml.LiteralStyle | yaml.FoldedStyle
)

// IsPlain tells whether a scalar has neither quotes nor a | or > header.
func IsPlain(scalar *yaml.Node) bool { return scalar.Style&(quotedStyles|blockStyles) == 0 }

// locate finds in the file the character at an offset in a scalar's value. Folding and indentation change only space,
// so the n-th other character of the value is the n-th of the source. For an offset past the last, it gives the end.
func (f *File) locate(scalar *yaml.Node, offset int) (start, end int) {
	end = f.offset(scalar)
	switch {
	case scalar.Style&blockStyles != 0:
		end = f.lineStart(scalar.Line + 1)
	case scalar.Style&quotedStyles != 0:
		end = min(end+1, len(f.text))
	}
	for i, r := range scalar.Value {
		if unicode.IsSpace(r) {
			continue
		}
		for space := true; space && end < len(f.text); {
			var size int
			size, space = character(f.text[end:], scalar.Style)
			start, end = end, min(end+size, len(f.text))
		}
		if i+utf8.RuneLen(r) > offset {
			return start, end
		}
	}
	return end, end
}

var escapeSizes = map[byte]int{'x': 4, 'u': 6, 'U': 10}

// character measures how the first character of a scalar's source is written.
func character(source string, style yaml.Style) (size int, space bool) {
	r, size := utf8.DecodeRuneInString(source)
	switch {
	case r == '\'' && style&yaml.SingleQuotedStyle != 0:
		return 2, false
	case r == '\\' && style&yaml.DoubleQuotedStyle != 0 && len(source) > 1:
		return max(2, escapeSizes[source[1]]), strings.IndexByte("nrt \t\r\n", source[1]) >= 0
	}
	return size, unicode.IsSpace(r)
}

func (f *File) scalarEnd(scalar *yaml.Node) int {
	_, end := f.locate(scalar, len(scalar.Value))
	if scalar.Style&quotedStyles != 0 {
		end += strings.IndexAny(f.text[end:], `'"`) + 1
	}
	return end
}

// EditScalar makes edits whose offsets are in a scalar's value. Their text may hold no backslash or double quote.
//
// An insertion that ends in a space goes before the character at its offset, on a line of its own if the scalar has
// several and that character begins one. So does one that ends in "(". Any other goes after the character before it.
func (f *File) EditScalar(scalar *yaml.Node, edits []Edit) {
	_, last := f.locate(scalar, len(scalar.Value))
	for _, edit := range edits {
		text := edit.Text
		if scalar.Style&yaml.SingleQuotedStyle != 0 {
			text = strings.ReplaceAll(text, "'", "''")
		}
		start, _ := f.locate(scalar, edit.Start)
		_, end := f.locate(scalar, edit.End-1)
		switch {
		case edit.End > edit.Start:
			f.replace(start, end, text)
		case strings.HasSuffix(text, " ") && (scalar.Style&blockStyles != 0 || lineBreak.MatchString(f.text[start:max(start, last)])):
			f.insert(start, strings.TrimSuffix(text, " ")+f.gap(start))
		case strings.HasSuffix(text, " "), strings.HasSuffix(text, "("):
			f.insert(start, text)
		default:
			f.insert(end, text)
		}
	}
}

// Chomp makes a block scalar drop its last line break.
func (f *File) Chomp(scalar *yaml.Node) {
	if at := f.offset(scalar) + 1; scalar.Style&blockStyles != 0 && at < len(f.text) {
		f.replace(at, at+strings.Count(f.text[at:at+1], "+"), "-")
	}
}

// SetScalar replaces a scalar's value, in the same quotes if it has any. The text may hold no quote or backslash.
func (f *File) SetScalar(scalar *yaml.Node, text string) {
	if IsPlain(scalar) {
		text = scalarText(text, true)
	}
	start, _ := f.locate(scalar, 0)
	_, end := f.locate(scalar, len(scalar.Value))
	f.replace(start, end, text)
}
