// Package notices is the use case that tells people of Faults. It keeps what each destination has heard, and sends what is
// new to it. The package notice has its rules.
package notices

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"duegate/internal/history"
	"duegate/internal/links"
	"duegate/internal/notices/notice"
	"duegate/internal/records"
)

// Service tells the destinations.
type Service struct {
	*records.DB
	Console links.Console
	// Destinations, if it is set, says whom to tell.
	Destinations func(context.Context) ([]notice.Destination, error)
}

// Delivery is what became of one destination's news.
type Delivery struct {
	Destination string
	// Unsent notices failed, and Waiting ones were not tried. The next sweep sends both.
	Sent, Unsent, Waiting []notice.Notice
	Faults                []error
	// WrittenOff has the failures that are no fault: of repositories that are gone, and of news that nobody needs any more.
	WrittenOff []error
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

// Send tells each destination what is new to it.
func (s *Service) Send(ctx context.Context, found Findings) []Delivery {
	ctx, cancel := sendingContext(ctx)
	defer cancel()
	return s.toEach(ctx, func(to notice.Destination) Delivery { return s.deliver(ctx, to, found) })
}

// Rehearse sends and stores nothing. What [Service.Send] would send is Waiting.
func (s *Service) Rehearse(ctx context.Context, found Findings) []Delivery {
	return s.toEach(ctx, func(to notice.Destination) Delivery {
		var p plan
		var err error
		if p.doc, p.outbox, err = s.openOutbox(ctx, to); err == nil {
			err = p.fill(ctx, s, to, found)
		}
		delivery := Delivery{Destination: to.Name, Waiting: noticesOf(p.messages)}
		delivery.fail(errors.Join(err, p.unopened))
		return delivery
	})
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
			_, err = sendPatiently(func() (int, error) { return sendOnce(ctx, to, sample) }, func(d time.Duration) error { return s.Sleep(ctx, d) })
		}
		delivery := Delivery{Destination: to.Name}
		if delivery.fail(err, sample); err == nil {
			delivery.Sent = sample.Notices
		}
		return delivery
	})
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
