package dashboard

import (
	"bufio"
	"fmt"
	"io"

	"duegate/core"
	"duegate/internal/logbook"
	"duegate/internal/show"
)

// WriteLog writes an entry a line, newest first, with what it replaced beneath.
func (f Fleet) WriteLog(w io.Writer) error {
	out := bufio.NewWriter(w)
	if len(f.Log) == 0 {
		fmt.Fprintln(out, "The log has no entry.")
	}
	for _, entry := range f.Log {
		at := core.Moment(entry.At)
		fmt.Fprintf(out, "%s  %s\n", at, show.Plain(entry.Sentence()))
		if entry.Replaced != nil {
			fmt.Fprintf(out, "%*s  %s\n", len(at), "", show.Plain(entry.Replaced.Sentence()))
		}
	}
	return out.Flush()
}

// WriteLogJSON writes the entries as one line.
func (f Fleet) WriteLogJSON(w io.Writer) error {
	return writeJSON(w, map[string]any{"entries": append([]logbook.Entry{}, f.Log...), "more": f.MoreLog})
}
