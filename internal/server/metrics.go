package server

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"duegate/core"
)

// Sweep runs the hourly sweep and logs its counts, as metrics for alarms. One that cannot finish reports none, so that it
// sets off the alarm for a sweep that has stopped.
func (h *Handler) Sweep(ctx context.Context) error {
	census, err := h.Service.Fleet().Sweep(ctx, h.Log)
	if err != nil {
		h.Log.ErrorContext(ctx, "sweep failed", "error", err.Error())
		return err
	}
	if h.Meter != nil {
		h.Meter.Swept(census.Clocks, census.Unreadable, census.Unsent())
	}
	metrics := map[string]int{"Sweeps": 1, "ServerErrors": census.Unreadable, "NoticesUnsent": census.Unsent()}
	attrs := []slog.Attr{slog.Int("unreadable", census.Unreadable), slog.Int("notices_sent", census.Sent()), slog.Int("notices_unsent", census.Unsent())}
	for _, health := range core.Healths() {
		name := string(health)
		metrics["Clocks"+strings.ToUpper(name[:1])+name[1:]] = census.Clocks[health]
		attrs = append(attrs, slog.Int(name, census.Clocks[health]))
	}
	h.Log.LogAttrs(ctx, slog.LevelInfo, "sweep", append(attrs, h.metrics(metrics)...)...)
	return nil
}

// metrics are counts in CloudWatch's Embedded Metric Format. Each value of a dimension is billed, so the repository is none.
func (h *Handler) metrics(counts map[string]int) []slog.Attr {
	if h.Function == "" {
		return nil
	}
	attrs := []slog.Attr{slog.String("FunctionName", h.Function)}
	var definitions []map[string]string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		attrs = append(attrs, slog.Int(name, counts[name]))
		definitions = append(definitions, map[string]string{"Name": name, "Unit": "Count"})
	}
	return append(attrs, slog.Any("_aws", map[string]any{
		"Timestamp":         h.Service.Now().UnixMilli(),
		"CloudWatchMetrics": []any{map[string]any{"Namespace": "duegate", "Dimensions": [][]string{{"FunctionName"}}, "Metrics": definitions}},
	}))
}
