package cli

import (
	"io"
	"sync"
	"unicode/utf8"

	"duegate/internal/show"
)

// Plain is [show.Plain]. A command's streams do this to everything but line feeds and tabs, so call it on a value that must
// keep to its line.
func Plain(text string) string { return show.Plain(text) }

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
	if _, err := w.out.Write([]byte(show.PlainBut(text[:whole], "\n\t"))); err != nil {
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
