package server

import (
	"context"
	"log/slog"

	"duegate/core/start"
)

// Timer sends the starts that are due, and logs its counts as metrics. One that cannot read the index reports none, so that
// it sets off the alarm for a timer that has stopped.
func (h *Handler) Timer(ctx context.Context) error {
	round, err := h.Service.Timer().Run(ctx, h.Log)
	if err != nil {
		h.Log.ErrorContext(ctx, "timer failed", "error", err.Error())
		return err
	}
	sent := round.Dispatches
	faults := round.Faults + sent[start.Unknown] + sent[start.Unsent]
	if h.Meter != nil {
		h.Meter.Timed(sent[start.Accepted], faults)
	}
	metrics := h.metrics(map[string]int{"TimerRuns": 1, "Starts": sent[start.Accepted], "StartFaults": faults})
	if metrics == nil && len(sent)+round.PassedOver+round.Faults == 0 {
		return nil // A line for each idle minute would drown serve's log.
	}
	attrs := []slog.Attr{slog.Any("dispatches", sent), slog.Int("passed_over", round.PassedOver), slog.Int("faults", round.Faults)}
	h.Log.LogAttrs(ctx, slog.LevelInfo, "timer", append(attrs, metrics...)...)
	return nil
}
