package notices

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"duegate/internal/notices/notice"
	"duegate/internal/records"
	"duegate/internal/store"
)

const (
	// A lease on an outbox is short and often renewed, so that the next sweep can outwait one that has died.
	leaseMargin = 5 * time.Second
	mostPolls   = 40
	// marksPerCommit full documents are as much as a DynamoDB transaction takes.
	marksPerCommit = 10
)

var errOtherSweep = errors.New("another sweep is sending")

// courier takes one sweep's news to one destination.
type courier struct {
	service *Service
	to      notice.Destination
	name    string
	plan
	written map[notice.Subject]bool
}

func (s *Service) deliver(ctx context.Context, to notice.Destination, found Findings) Delivery {
	c := &courier{service: s, to: to, name: rand.Text(), written: map[notice.Subject]bool{}}
	delivery := Delivery{Destination: to.Name}
	err := c.prepare(ctx, found)
	for polls := 0; errors.Is(err, errOtherSweep); polls++ {
		if polls == mostPolls || s.Sleep(ctx, time.Second) != nil {
			delivery.Busy = true
			return delivery
		}
		err = c.prepare(ctx, found)
	}
	if err != nil {
		delivery.fail(err, c.messages...)
		return delivery
	}
	if c.outbox.Holder == c.name {
		c.sendAll(ctx, &delivery)
		c.outbox.Holder, c.outbox.Until = "", time.Time{}
		delivery.fail(c.save(context.WithoutCancel(ctx)))
	}
	delivery.fail(c.unopened)
	return delivery
}

// prepare makes the plan and, if there is anything to do, leases the outbox. A quiet hour writes nothing.
func (c *courier) prepare(ctx context.Context, found Findings) (err error) {
	c.plan = plan{}
	if c.doc, c.outbox, err = c.service.openOutbox(ctx, c.to); err != nil {
		return err
	}
	// Only a machine whose clock is wrong takes a longer lease.
	if left := c.outbox.Until.Sub(c.service.Now()); left > 0 && left < 2*longestWait {
		return errOtherSweep
	}
	if err := c.fill(ctx, c.service, c.to, found); err != nil || len(c.messages)+len(c.unspoken) == 0 {
		return err
	}
	if c.outbox.NotBefore.Sub(c.service.Now()) > longestWait && len(c.messages) > 0 {
		return fmt.Errorf("its rate limit lasts until %s", c.outbox.NotBefore.UTC().Format(time.RFC3339))
	}
	c.outbox.Holder, c.outbox.Until = c.name, time.Time{}
	return c.lease(ctx, 0)
}

// lease keeps other sweeps away for a time, and for a write to the store after it.
func (c *courier) lease(ctx context.Context, d time.Duration) error {
	needed := c.service.Now().Add(d + records.Timeout)
	if !c.outbox.Until.Before(needed) {
		return nil
	}
	c.outbox.Until = needed.Add(leaseMargin)
	return c.save(ctx)
}

func (c *courier) save(ctx context.Context) error {
	write, err := outboxKind.write(c.doc, c.outbox, c.service.Now())
	if err == nil {
		err = c.commit(ctx, write)
	}
	if errors.Is(err, store.ErrConflict) && !errors.Is(err, store.ErrBusy) {
		return errOtherSweep
	}
	if err != nil || c.outbox.Holder == "" {
		return err
	}
	// A commit does not tell the new version.
	doc, stored, err := c.service.openOutbox(ctx, c.to)
	if err == nil && stored.Holder != c.name {
		return errOtherSweep
	} else if err == nil {
		c.doc = doc
	}
	return err
}

// commit outwaits a busy store, or what has just been told would be told again.
func (c *courier) commit(ctx context.Context, writes ...store.Write) (err error) {
	ctx, cancel := context.WithTimeout(ctx, records.Timeout)
	defer cancel()
	_ = c.service.UntilStored(ctx, func() error {
		if err = c.service.Commit(ctx, writes...); errors.Is(err, store.ErrBusy) {
			return err
		}
		return nil
	})
	return err
}

// record changes the marks. Doing it twice does no harm.
func (c *courier) record(ctx context.Context, notices []notice.Notice, issue int) error {
	subjects, groups := notice.BySubject(notices)
	for some := range slices.Chunk(subjects, marksPerCommit) {
		var writes []store.Write
		for _, subject := range some {
			write, err := c.marksAfter(ctx, subject, groups[subject], issue)
			if err != nil {
				return err
			}
			if !write.Delete || write.Version != "" {
				writes = append(writes, write)
			}
		}
		if err := c.lease(ctx, 0); err != nil {
			return err
		}
		if err := c.commit(ctx, writes...); err != nil {
			return err
		}
	}
	return nil
}

func (c *courier) marksAfter(ctx context.Context, subject notice.Subject, notices []notice.Notice, issue int) (store.Write, error) {
	doc, err := c.marksOf(ctx, subject)
	var heard notice.Heard
	if err == nil {
		err = withRemedy(heardKind.open(doc, &heard))
	}
	if err != nil {
		return store.Write{}, err
	}
	now := c.service.Now()
	heard = heard.After(notices, now)
	heard.Issue = cmp.Or(issue, heard.Issue)
	write, err := heardKind.write(doc, heard, now)
	write.Delete = heard.Empty()
	return write, err
}

// marksOf reads a document again only if this sweep has written it since the listing.
func (c *courier) marksOf(ctx context.Context, subject notice.Subject) (store.Document, error) {
	doc := c.marks[subject]
	doc.Key = heardKey(c.to, subject)
	if c.written[subject] {
		return c.service.Get(ctx, doc.Key)
	}
	c.written[subject] = true
	return doc, nil
}
