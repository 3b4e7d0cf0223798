package fleet

import (
	"context"
	"log/slog"
	"slices"

	"duegate/core"
	"duegate/internal/history"
	"duegate/internal/notices"
	"duegate/internal/notices/notice"
	"duegate/internal/records"
	"duegate/internal/store"
)

// Census is what a sweep counted, and whom it told.
type Census struct {
	Clocks map[core.Health]int
	// Unreadable counts the records that could not be opened.
	Unreadable int
	// Deliveries has one entry a destination, or a single fault if the destinations could not be read.
	Deliveries []notices.Delivery
	// indexed has the workflows that should be in the index of starts, by their entries' names.
	indexed map[string]store.Key
	// names has the repositories, and whether the index of names has each.
	names map[records.Name]bool

	// booksBehind has the workflows whose journals hold something overdue.
	booksBehind []store.Key
}

// Sent counts the notices that a destination accepted.
func (c Census) Sent() (count int) {
	for _, d := range c.Deliveries {
		count += len(d.Sent)
	}
	return count
}

// Unsent counts the notices that could not be sent. A fault that left their number unknown counts as one.
func (c Census) Unsent() (count int) {
	for _, d := range c.Deliveries {
		count += max(len(d.Unsent), min(len(d.Faults), 1))
	}
	return count
}

// Sweep counts the fleet's clocks by health, and tells each destination what is new to it. It logs each unhealthy clock,
// each record that cannot be opened and each fault of a destination. It changes no clock, and fails only if it cannot read them.
func (s *Service) Sweep(ctx context.Context, log *slog.Logger) (Census, error) {
	census, found, err := s.takeCensus(ctx, log)
	if err != nil {
		return Census{}, err
	}
	s.Books.CatchUp(ctx, census.booksBehind, log)
	if err := s.TendPools(ctx); err != nil {
		log.ErrorContext(ctx, "the pools could not be tended", "error", err.Error())
	}
	if err := s.MendIndex(ctx, census.indexed, log); err != nil {
		log.ErrorContext(ctx, "the index of starts could not be checked", "error", err.Error())
	}
	if err := s.MendNames(ctx, census.names); err != nil {
		log.ErrorContext(ctx, "the index of names could not be written", "error", err.Error())
	}
	census.Deliveries = s.Notices.Send(ctx, found)
	for _, d := range census.Deliveries {
		for _, fault := range d.Faults {
			log.ErrorContext(ctx, "notices not sent", "destination", d.Destination, "error", fault.Error())
		}
		for _, failure := range d.WrittenOff {
			log.WarnContext(ctx, "an issue was written off", "destination", d.Destination, "error", failure.Error())
		}
	}
	return census, nil
}

// Rehearse is a sweep that sends and stores nothing. What it would send is Waiting.
func (s *Service) Rehearse(ctx context.Context, log *slog.Logger) (Census, error) {
	census, found, err := s.takeCensus(ctx, log)
	if err != nil {
		return Census{}, err
	}
	census.Deliveries = s.Notices.Rehearse(ctx, found)
	return census, nil
}

// FirstRepository finds a repository of the fleet that the filters cover. Its name is empty if there is none.
func (s *Service) FirstRepository(ctx context.Context, filters notice.Filters) (history.Repository, error) {
	for report, err := range s.Survey(ctx) {
		if err != nil {
			return history.Repository{}, err
		}
		if i := slices.IndexFunc(report.Clocks, func(c core.Status) bool { return filters.Cover(c.Repository) }); i >= 0 {
			return history.Repository{ID: records.RepositoryOf(report.Key), Name: report.Clocks[i].Repository}, nil
		}
	}
	return history.Repository{}, nil
}

func (s *Service) takeCensus(ctx context.Context, log *slog.Logger) (Census, notices.Findings, error) {
	census, found := Census{indexed: map[string]store.Key{}, names: map[records.Name]bool{}, Clocks: map[core.Health]int{}}, notices.Findings{}
	for report, err := range s.survey(ctx, "", census.names) {
		if err != nil {
			return Census{}, found, err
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
		if len(report.Clocks) > 0 {
			if name := records.NameOf(report.Clocks[0].RepositoryID, report.Clocks[0].Repository); !census.names[name] {
				census.names[name] = false
			}
		}
		if report.StartEntry != "" {
			census.indexed[report.StartEntry] = report.Key
		}
		if found.Add(report); report.BooksBehind {
			census.booksBehind = append(census.booksBehind, report.Key)
		}
	}
	return census, found, nil
}
