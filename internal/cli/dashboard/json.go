package dashboard

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/cli"
)

// PoolJSON is a pool as commands print it. A budget has no limit of runs, and a pool of runs has null for its dollars.
type PoolJSON struct {
	Name            string        `json:"name"`
	Limit           int           `json:"limit"`
	Used            int           `json:"used"`
	LimitDollars    *money.Amount `json:"limit_dollars"`
	UsedDollars     *money.Amount `json:"used_dollars"`
	ReservedDollars *money.Amount `json:"reserved_dollars"`
	WindowSeconds   float64       `json:"window_seconds"`
	RefillsAt       time.Time     `json:"refills_at"`
	Strict          bool          `json:"strict"`
}

// PoolsJSON is never nil.
func PoolsJSON(uses []money.PoolUse) []PoolJSON {
	pools := make([]PoolJSON, len(uses))
	for i, p := range uses {
		pools[i] = PoolJSON{Name: p.Name, Limit: p.Limit, Used: p.Used, WindowSeconds: p.Window.Seconds(), RefillsAt: p.Ends, Strict: p.Strict}
		if p.Monthly {
			pools[i].WindowSeconds = p.Ends.Sub(p.Ends.AddDate(0, -1, 0)).Seconds()
		}
		if p.Budget > 0 {
			pools[i].LimitDollars, pools[i].UsedDollars, pools[i].ReservedDollars = &p.Budget, &p.Dollars, &p.Reserved
		}
	}
	return pools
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
	text, err := json.Marshal(map[string]any{
		"clocks": clocks, "pools": PoolsJSON(f.Pools),
		"pauses": append([]core.Pause{}, f.Pauses...), "unreadable": append([]Fault{}, f.Faults...),
	})
	if err != nil {
		return err
	}
	// The encoder lets some control characters through. Escaped, they have the same value and cannot reach a terminal.
	_, err = fmt.Fprintln(w, cli.Plain(string(text)))
	return err
}
