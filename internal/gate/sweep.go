package gate

import (
	"context"
	"log/slog"

	"duegate/core"
)

// Census is what a sweep counted.
type Census struct {
	Clocks map[core.Health]int
	// Unreadable counts the records that could not be opened.
	Unreadable int
}

// Sweep counts the fleet's clocks by health, and logs each unhealthy one and each record that cannot be opened.
// It changes no clock.
func (s *Service) Sweep(ctx context.Context, log *slog.Logger) (Census, error) {
	census := Census{Clocks: map[core.Health]int{}}
	for report, err := range s.Survey(ctx) {
		if err != nil {
			return Census{}, err
		}
		if report.Fault != nil {
			census.Unreadable++
			log.ErrorContext(ctx, "unreadable record", "partition", report.Key.Partition, "workflow", report.Key.Name, "error", report.Fault.Error())
		}
		for _, c := range report.Clocks {
			if census.Clocks[c.Health]++; c.Health.Unhealthy() {
				log.WarnContext(ctx, "unhealthy clock", "health", c.Health, "repository", c.Repository, "workflow", c.Workflow,
					"job", c.Job, "branch", c.Branch, "scope", c.Scope, "hint", c.Hint)
			}
		}
	}
	return census, nil
}
