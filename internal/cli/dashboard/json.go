package dashboard

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"time"
	"unicode/utf16"

	"duegate/core"
)

type poolJSON struct {
	Name          string    `json:"name"`
	Limit         int       `json:"limit"`
	Used          int       `json:"used"`
	WindowSeconds float64   `json:"window_seconds"`
	RefillsAt     time.Time `json:"refills_at"`
}

// WriteJSON writes the snapshot as one line, in which an empty list is [].
func (f Fleet) WriteJSON(w io.Writer) error {
	pools := []poolJSON{}
	for _, p := range f.Pools {
		pools = append(pools, poolJSON{p.Name, p.Limit, p.Used, p.Window.Seconds(), p.Ends})
	}
	text, err := json.Marshal(map[string]any{
		"clocks": append([]core.Status{}, f.Clocks...), "pools": pools,
		"pauses": append([]core.Pause{}, f.Pauses...), "unreadable": append([]Fault{}, f.Faults...),
	})
	if err != nil {
		return err
	}
	// The encoder lets some control characters through. Escaped, they have the same value and cannot reach a terminal.
	out := bufio.NewWriter(w)
	for _, r := range string(text) {
		if !invisible(r) {
			_, _ = out.WriteRune(r) // Flush reports it.
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
	}
	fmt.Fprintln(out)
	return out.Flush()
}
