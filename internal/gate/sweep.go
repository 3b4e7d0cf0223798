package gate

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"duegate/core"
	"duegate/internal/gate/history"
	"duegate/internal/gate/notice"
	"duegate/internal/store"
)

// Census is what a sweep counted, and whom it told.
type Census struct {
	Clocks map[core.Health]int
	// Unreadable counts the records that could not be opened.
	Unreadable int
	// Deliveries has one entry a destination, or a single fault if the destinations could not be read.
	Deliveries []Delivery
	// indexed has the workflows that should be in the index of starts, by their entries' names.
	indexed map[string]store.Key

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

// Delivery is what became of one destination's news.
type Delivery struct {
	Destination string
	// Unsent notices failed, and Waiting ones were not tried. The next sweep sends both.
	Sent, Unsent, Waiting []notice.Notice
	Faults                []error
	// Busy means that another sweep was sending to it for as long as this one cared to wait.
	Busy bool
}

func (d *Delivery) fail(err error, unsent ...notice.Message) {
	if err != nil {
		d.Faults, d.Unsent = append(d.Faults, err), append(d.Unsent, noticesOf(unsent)...)
	}
}

func noticesOf(messages []notice.Message) (notices []notice.Notice) {
	for _, message := range messages {
		notices = append(notices, message.Notices...)
	}
	return notices
}

// Sweep counts the fleet's clocks by health, and tells each destination what is new to it. It logs each unhealthy clock,
// each record that cannot be opened and each fault of a destination. It changes no clock, and fails only if it cannot read them.
func (s *Service) Sweep(ctx context.Context, log *slog.Logger) (Census, error) {
	census, found, err := s.takeCensus(ctx, log)
	if err != nil {
		return Census{}, err
	}
	s.catchUp(ctx, census.booksBehind, log)
	if err := s.mendIndex(ctx, census.indexed, log); err != nil {
		log.ErrorContext(ctx, "the index of starts could not be checked", "error", err.Error())
	}
	sendCtx, cancel := sendingContext(ctx)
	defer cancel()
	census.Deliveries = s.toEach(sendCtx, func(to notice.Destination) Delivery { return s.deliver(sendCtx, to, found) })
	for _, d := range census.Deliveries {
		for _, fault := range d.Faults {
			log.ErrorContext(ctx, "notices not sent", "destination", d.Destination, "error", fault.Error())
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
	census.Deliveries = s.toEach(ctx, func(to notice.Destination) Delivery {
		var p plan
		var err error
		if p.doc, p.outbox, err = s.openOutbox(ctx, to); err == nil {
			err = p.fill(ctx, s, to, found)
		}
		delivery := Delivery{Destination: to.Name, Waiting: noticesOf(p.messages)}
		delivery.fail(errors.Join(err, p.unopened))
		return delivery
	})
	return census, nil
}

// SendSamples tries each destination, and stores nothing. A destination of issues needs a real repository, which place chooses.
func (s *Service) SendSamples(ctx context.Context, place func(notice.Filters) (history.Repository, error)) []Delivery {
	return s.toEach(ctx, func(to notice.Destination) Delivery {
		repository := history.Repository{Name: "example/sample"}
		var err error
		if to.Style == notice.PerWorkflow {
			repository, err = place(to.Filters)
		}
		sample := notice.Sample(newMessageID(), repository.ID, repository.Name, s.Now())
		if err == nil {
			_, err = s.sendPatiently(ctx, to, sample, func(context.Context, time.Duration) error { return nil })
		}
		delivery := Delivery{Destination: to.Name}
		if delivery.fail(err, sample); err == nil {
			delivery.Sent = sample.Notices
		}
		return delivery
	})
}

// FirstRepository finds a repository of the fleet that the filters cover. Its name is empty if there is none.
func (s *Service) FirstRepository(ctx context.Context, filters notice.Filters) (history.Repository, error) {
	for report, err := range s.Survey(ctx) {
		if err != nil {
			return history.Repository{}, err
		}
		if i := slices.IndexFunc(report.Clocks, func(c core.Status) bool { return filters.Cover(c.Repository) }); i >= 0 {
			return history.Repository{ID: subjectOfWorkflow(report.Key).RepositoryID, Name: report.Clocks[i].Repository}, nil
		}
	}
	return history.Repository{}, nil
}

func (s *Service) takeCensus(ctx context.Context, log *slog.Logger) (Census, faults, error) {
	census, found := Census{indexed: map[string]store.Key{}, Clocks: map[core.Health]int{}}, faults{}
	for report, err := range s.Survey(ctx) {
		if err != nil {
			return Census{}, nil, err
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
		if report.entry != "" {
			census.indexed[report.entry] = report.Key
		}
		if found.add(report); report.booksBehind {
			census.booksBehind = append(census.booksBehind, report.Key)
		}
	}
	return census, found, nil
}

// sendingContext ends in time for the sweep to store what was told and report its counts, before Lambda stops it.
func sendingContext(ctx context.Context) (context.Context, context.CancelFunc) {
	const longest, reserve = 10 * time.Minute, 30 * time.Second
	allowed := longest
	if deadline, bounded := ctx.Deadline(); bounded {
		left := time.Until(deadline)
		allowed = min(allowed, left-min(reserve, left/4))
	}
	return context.WithTimeoutCause(ctx, allowed, errors.New("the sweep ran out of time"))
}

// toEach works on all the destinations at once, so that one which hangs holds up no other.
func (s *Service) toEach(ctx context.Context, work func(notice.Destination) Delivery) []Delivery {
	if s.Destinations == nil {
		return nil
	}
	destinations, err := s.Destinations(ctx)
	if err != nil {
		return []Delivery{{Destination: "every destination", Faults: []error{err}}}
	}
	deliveries := make([]Delivery, len(destinations))
	var group errgroup.Group
	if s.Serial {
		group.SetLimit(1)
	}
	for i, to := range destinations {
		group.Go(func() error {
			deliveries[i] = work(to)
			return nil
		})
	}
	_ = group.Wait() // Each fault is in its delivery.
	return deliveries
}
