package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Plain spells out, as escapes, the characters that could command a terminal, reorder a line or hide in a name.
// A command's streams do this to everything but line feeds and tabs, so call it on a value that must keep to its line.
func Plain(text string) string { return spell(text, "") }

func spell(text, spared string) string {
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

// plainWriter stands between every command and its streams, so that no command can forget to spell text out.
type plainWriter struct {
	mu  sync.Mutex
	out io.Writer
	// partial is the start of a character whose other bytes are in the next write.
	partial string
}

func (w *plainWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	text := w.partial + string(data)
	whole := len(text)
	for i := max(0, len(text)-utf8.UTFMax+1); i < whole; i++ {
		if !utf8.FullRuneInString(text[i:]) {
			whole = i
		}
	}
	w.partial = text[whole:]
	if _, err := w.out.Write([]byte(spell(text[:whole], "\n\t"))); err != nil {
		return 0, err
	}
	return len(data), nil
}

// Verbatim is one of a command's streams with nothing spelt out: for colours, and for a file's exact bytes in a pipe.
// The caller then passes other people's text through Plain.
func Verbatim(stream io.Writer) io.Writer {
	if guarded, ok := stream.(*plainWriter); ok {
		return guarded.out
	}
	return stream
}
