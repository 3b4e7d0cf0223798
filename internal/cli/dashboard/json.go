package dashboard

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"duegate/core"
	"duegate/internal/cli"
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
	return f.writeJSON(w, append([]core.Status{}, f.Clocks...))
}

// WriteJSONWithAnswers is WriteJSON with each clock's stretches of answers.
func (f Fleet) WriteJSONWithAnswers(w io.Writer) error {
	clocks := make([]core.Answered, len(f.Clocks))
	for i, clock := range f.Clocks {
		clocks[i] = clock.WithAnswers()
	}
	return f.writeJSON(w, clocks)
}

func (f Fleet) writeJSON(w io.Writer, clocks any) error {
	pools := []poolJSON{}
	for _, p := range f.Pools {
		pools = append(pools, poolJSON{p.Name, p.Limit, p.Used, p.Window.Seconds(), p.Ends})
	}
	text, err := json.Marshal(map[string]any{
		"clocks": clocks, "pools": pools,
		"pauses": append([]core.Pause{}, f.Pauses...), "unreadable": append([]Fault{}, f.Faults...),
	})
	if err != nil {
		return err
	}
	// The encoder lets some control characters through. Escaped, they have the same value and cannot reach a terminal.
	_, err = fmt.Fprintln(w, cli.Plain(string(text)))
	return err
}
