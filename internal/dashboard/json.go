package dashboard

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/show"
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
	// Waiting counts the jobs in its line. It is Refusing if there is no room for some of them.
	Waiting        int           `json:"waiting"`
	WaitingDollars *money.Amount `json:"waiting_dollars"`
	Refusing       bool          `json:"refusing"`
}

// PoolsJSON is never nil.
func PoolsJSON(uses []money.PoolUse) []PoolJSON {
	pools := make([]PoolJSON, len(uses))
	for i, p := range uses {
		pools[i] = PoolJSON{Name: p.Name, Limit: p.Limit, Used: p.Used, WindowSeconds: p.Window.Seconds(), RefillsAt: p.Ends, Strict: p.Strict}
		pools[i].Waiting, pools[i].Refusing = len(p.Waiting), p.Refusing()
		if p.Monthly {
			pools[i].WindowSeconds = p.Ends.Sub(p.Ends.AddDate(0, -1, 0)).Seconds()
		}
		if p.Budget > 0 {
			pools[i].LimitDollars, pools[i].UsedDollars, pools[i].ReservedDollars = &p.Budget, &p.Dollars, &p.Reserved
			pools[i].WaitingDollars = new(p.Needed())
		}
	}
	return pools
}

// unreadable is a fault as commands print it.
type unreadable struct {
	Record     string `json:"record"`
	Error      string `json:"error"`
	Repository string `json:"repository,omitzero"`
}

func (f Fleet) unreadable() []unreadable {
	faults := make([]unreadable, len(f.Faults))
	for i, fault := range f.Faults {
		faults[i] = unreadable{fault.Record, fault.Error, fault.Repository}
	}
	return faults
}

// WriteJSON writes the snapshot as one line, in which an empty list is [].
func (f Fleet) WriteJSON(w io.Writer) error { return f.writeClocksJSON(w, false) }

// WriteWhyJSON is WriteJSON with each clock's stretches of answers, and only the pauses that hold these clocks.
func (f Fleet) WriteWhyJSON(w io.Writer) error {
	f.Pauses = nil
	for _, clock := range f.Clocks {
		if clock.Pause != nil && !slices.Contains(f.Pauses, *clock.Pause) {
			f.Pauses = append(f.Pauses, *clock.Pause)
		}
	}
	return f.writeClocksJSON(w, true)
}

// WriteReportJSON writes the month's figures as one line.
func (f Fleet) WriteReportJSON(w io.Writer) error {
	return writeJSON(w, struct {
		books.Report
		ByPool     []books.PoolSpend `json:"by_pool"`
		Pools      []PoolJSON        `json:"pools"`
		Unreadable []unreadable      `json:"unreadable"`
	}{f.Spend, f.Spend.ByPool(), PoolsJSON(f.Pools), f.unreadable()})
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (f Fleet) writeClocksJSON(w io.Writer, withAnswers bool) error {
	clocks := make([]core.Published, len(f.Clocks))
	for i, clock := range f.Clocks {
		clocks[i] = clock.Publish(withAnswers)
	}
	text, err := json.Marshal(map[string]any{
		"clocks": clocks, "pools": PoolsJSON(f.Pools), "pauses": append([]core.Pause{}, f.Pauses...), "unreadable": f.unreadable(),
	})
	if err != nil {
		return err
	}
	// The encoder lets some control characters through. Escaped, they have the same value and cannot reach a terminal.
	_, err = fmt.Fprintln(w, show.Plain(string(text)))
	return err
}
