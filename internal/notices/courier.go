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
	sendTimeout = 10 * time.Second
	// A hold on an outbox is short and often renewed, so that the next sweep can outwait one that has died.
	holdMargin = 5 * time.Second
	mostPolls  = 40
	// A rate limit of up to longestWait is waited out at once, and a longer one by the sweeps that follow.
	longestWait = 2 * time.Minute
	longestRest = 24 * time.Hour
	// GitHub asks for a second between writes, and allows 500 an hour. An issue takes up to two.
	issueGap       = time.Second
	mostIssues     = 200
	mostUnanswered = 3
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

func (s *Service) deliver(ctx context.Context, to notice.Destination, found Faults) Delivery {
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

// prepare makes the plan and, if there is anything to do, takes hold of the outbox. A quiet hour writes nothing.
func (c *courier) prepare(ctx context.Context, found Faults) (err error) {
	c.plan = plan{}
	if c.doc, c.outbox, err = c.service.openOutbox(ctx, c.to); err != nil {
		return err
	}
	// No hold is this long, but that of a machine whose clock is wrong.
	if left := c.outbox.Until.Sub(c.service.Now()); left > 0 && left < 2*longestWait {
		return errOtherSweep
	}
	if err := c.fill(ctx, c.service, c.to, found); err != nil || len(c.messages)+len(c.unspoken) == 0 {
		return err
	}
	if c.service.Now().Before(c.outbox.NotBefore) && len(c.messages) > 0 {
		return fmt.Errorf("its rate limit lasts until %s", c.outbox.NotBefore.UTC().Format(time.RFC3339))
	}
	c.outbox.Holder, c.outbox.Until = c.name, time.Time{}
	return c.hold(ctx, 0)
}

// hold keeps other sweeps away for a time, and for a write to the store after it.
func (c *courier) hold(ctx context.Context, d time.Duration) error {
	needed := c.service.Now().Add(d + records.Timeout)
	if !c.outbox.Until.Before(needed) {
		return nil
	}
	c.outbox.Until = needed.Add(holdMargin)
	return c.save(ctx)
}

func (c *courier) save(ctx context.Context) error {
	write, err := outboxKind.write(c.doc, c.outbox, c.service.Now())
	if err == nil {
		err = c.service.Commit(ctx, write)
	}
	if errors.Is(err, store.ErrConflict) {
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

func (c *courier) sendAll(ctx context.Context, delivery *Delivery) {
	accepted, unanswered := 0, 0
	for i, message := range c.messages {
		if accepted == mostIssues {
			delivery.Waiting = noticesOf(c.messages[i:])
			break
		}
		issue, err := c.send(ctx, message)
		if err != nil {
			refusal, refused := errors.AsType[*notice.Refusal](err)
			if !refused {
				unanswered++
			}
			// One repository's refusal must not keep the others from their issues.
			if c.to.Style == notice.PerWorkflow && unanswered < mostUnanswered && (!refused || refusal.Wait == 0) {
				delivery.fail(fmt.Errorf("%s: %w", message.Notices[0].Repository, err), message)
				continue
			}
			delivery.fail(err, c.messages[i:]...)
			return
		}
		accepted, unanswered, delivery.Sent = accepted+1, 0, append(delivery.Sent, message.Notices...)
		// It has been told, so not even an interruption may stop the record.
		if err := c.record(context.WithoutCancel(ctx), message.Notices, issue); err != nil {
			delivery.fail(fmt.Errorf("what it was told could not be stored, so it will hear it again: %w", err), c.messages[i+1:]...)
			return
		}
		c.outbox.Batch, c.outbox.InDoubt = nil, false
		if c.to.Style == notice.PerWorkflow && i+1 < len(c.messages) {
			_ = c.service.Sleep(ctx, issueGap) // The next send finds that ctx has ended.
		}
	}
	delivery.fail(c.record(ctx, c.unspoken, 0))
}

// send stores a batch before it goes, so that after a crash it goes again with the same id and the same news.
func (c *courier) send(ctx context.Context, message notice.Message) (issue int, err error) {
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	last, wasInDoubt := c.outbox.Batch, c.outbox.InDoubt
	if last != nil && last.Repeats(message) {
		message.ID = last.ID
	}
	message.ID, message.At = cmp.Or(message.ID, newMessageID()), cmp.Or(message.At, c.service.Now())
	if c.to.Style == notice.Batches {
		c.outbox.Batch, c.outbox.InDoubt, c.outbox.Until = &message, true, time.Time{} // The next hold writes it.
	}
	issue, err = c.service.sendPatiently(ctx, c.to, message, c.hold)
	if refusal, refused := errors.AsType[*notice.Refusal](err); refused {
		c.outbox.InDoubt = wasInDoubt
		if refusal.Wait > 0 {
			c.outbox.NotBefore = c.service.Now().Add(min(refusal.Wait, longestRest))
		}
	}
	return issue, err
}

func newMessageID() string { return "msg_" + rand.Text() }

// sendPatiently waits out short rate limits. Before each try it tells hold how long that may take.
func (s *Service) sendPatiently(ctx context.Context, to notice.Destination, message notice.Message, hold func(context.Context, time.Duration) error) (int, error) {
	const mostTries = 4
	for try := 1; ; try++ {
		if err := hold(ctx, sendTimeout); err != nil {
			return 0, err
		}
		sendCtx, cancel := context.WithTimeout(ctx, sendTimeout)
		issue, err := to.Sender.Send(sendCtx, message)
		cancel()
		refusal, refused := errors.AsType[*notice.Refusal](err)
		if !refused || refusal.Wait == 0 || refusal.Wait > longestWait || try == mostTries ||
			hold(ctx, refusal.Wait) != nil || s.Sleep(ctx, refusal.Wait) != nil {
			return issue, err
		}
	}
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
		if err := c.hold(ctx, 0); err != nil {
			return err
		}
		if err := c.service.Commit(ctx, writes...); err != nil {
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
