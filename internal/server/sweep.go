package server

import (
	"context"
	"log/slog"
	"strings"

	"duegate/core"
)

// Sweep counts the fleet's clocks by health, as metrics for alarms, and logs each unhealthy one. It only reads.
// A sweep that cannot finish reports no counts, so that it sets off the alarm for a sweep that has stopped.
func (h *Handler) Sweep(ctx context.Context) error {
	counts, unreadable := map[core.Health]int{}, 0
	for report, err := range h.Gate.Survey(ctx) {
		if err != nil {
			h.Log.ErrorContext(ctx, "sweep failed", "error", err.Error())
			return err
		}
		if report.Fault != nil {
			unreadable++
			h.Log.ErrorContext(ctx, "unreadable record", "partition", report.Key.Partition, "workflow", report.Key.Name, "error", report.Fault.Error())
		}
		for _, c := range report.Clocks {
			if counts[c.Health]++; c.Health.Unhealthy() {
				h.Log.WarnContext(ctx, "unhealthy clock", "health", c.Health, "repository", c.Repository, "workflow", c.Workflow,
					"job", c.Job, "branch", c.Branch, "scope", c.Scope, "hint", c.Hint)
			}
		}
	}
	metrics := map[string]int{"Sweeps": 1, "ServerErrors": unreadable}
	attrs := []slog.Attr{slog.Int("unreadable", unreadable)}
	for _, health := range core.Healths() {
		name := string(health)
		metrics["Clocks"+strings.ToUpper(name[:1])+name[1:]] = counts[health]
		attrs = append(attrs, slog.Int(name, counts[health]))
	}
	h.Log.LogAttrs(ctx, slog.LevelInfo, "sweep", append(attrs, h.metrics(metrics)...)...)
	return nil
}
