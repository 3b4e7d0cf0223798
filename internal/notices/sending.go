package notices

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"duegate/internal/notices/notice"
)

const (
	// sendTimeout is within what Standard Webhooks advises, and outlasts the wait for a young token.
	sendTimeout = 20 * time.Second
	// A rate limit of up to longestWait is waited out at once, and a longer one by the sweeps that follow.
	longestWait = 2 * time.Minute
	longestRest = 24 * time.Hour
	// GitHub asks for a second between writes, and allows 500 an hour, refused or not. An issue takes up to two.
	issueGap   = time.Second
	mostIssues = 200
	// mostSetbacks keeps the outbox small when a whole fleet refuses.
	mostSetbacks = 2000
)

// halt is a failure of the sweep's own, after which nothing more can be sent.
type halt struct{ error }

func (h halt) Unwrap() error { return h.error }

func (c *courier) sendAll(ctx context.Context, delivery *Delivery) {
	issues := c.to.Style == notice.PerWorkflow
	for tried := 0; len(c.messages) > 0; tried++ {
		if issues && tried == mostIssues {
			delivery.Waiting = noticesOf(c.messages)
			break
		}
		if issues && tried > 0 {
			_ = c.service.Sleep(ctx, issueGap) // The send finds that ctx has ended.
		}
		if err := c.sendFirst(ctx, delivery); err != nil {
			delivery.fail(err, c.messages...)
			return
		}
	}
	delivery.fail(c.record(ctx, c.unspoken, 0))
}

// sendFirst deals with the first of the messages. An error ends the delivery, with those that are left unsent.
func (c *courier) sendFirst(ctx context.Context, delivery *Delivery) error {
	message := c.messages[0]
	issue, err := c.send(ctx, message)
	refusal := &notice.Refusal{}
	errors.As(err, &refusal)
	switch {
	case err == nil:
		c.messages, delivery.Sent = c.messages[1:], append(delivery.Sent, message.Notices...)
		// It has been told, so not even an interruption may stop the record.
		if err := c.record(context.WithoutCancel(ctx), message.Notices, issue); err != nil {
			return fmt.Errorf("what it was told could not be stored, so it will hear it again: %w", err)
		}
		c.outbox.Batch, c.outbox.InDoubt = nil, false
		delete(c.outbox.Setbacks, setbackName(c.to, message))
		return nil
	case refusal.TooLarge && c.to.Style == notice.Batches:
		c.outbox.Batch, c.outbox.InDoubt = nil, false
		if count := len(message.Notices); count > 1 {
			c.messages = notice.Split(c.messages, (count+1)/2)
			return nil
		}
		c.messages = c.messages[1:]
		delivery.fail(err, message)
		return nil
	case c.to.Style != notice.PerWorkflow, refusal.Wait > 0, errors.As(err, &halt{}):
		return err
	}
	c.messages = c.messages[1:]
	return c.setBack(ctx, message, fmt.Errorf("%s: %w", message.Notices[0].Repository, err), delivery)
}

// setBack notes that one issue could not be written, which must not keep the other repositories from theirs.
func (c *courier) setBack(ctx context.Context, message notice.Message, err error, delivery *Delivery) error {
	name := setbackName(c.to, message)
	setback, known := c.outbox.Setbacks[name]
	if setback = setback.After(err, c.service.Now()); known || len(c.outbox.Setbacks) < mostSetbacks {
		c.outbox.Setbacks[name] = setback
	}
	switch {
	case setback.Drops(message, c.to.Filters):
		delivery.WrittenOff = append(delivery.WrittenOff, err)
		delete(c.outbox.Setbacks, name)
		return c.record(ctx, message.Notices, 0)
	case setback.WrittenOff():
		delivery.WrittenOff = append(delivery.WrittenOff, err)
	default:
		delivery.fail(err, message)
	}
	return nil
}

// send stores a batch before it goes, so that after a crash it goes again with the same id and the same news.
func (c *courier) send(ctx context.Context, message notice.Message) (issue int, err error) {
	if ctx.Err() != nil {
		return 0, halt{context.Cause(ctx)}
	}
	// A sweep that died may have left the end of a rate limit to wait for.
	if err := c.wait(ctx, c.outbox.NotBefore.Sub(c.service.Now())); err != nil {
		return 0, halt{err}
	}
	last, wasInDoubt := c.outbox.Batch, c.outbox.InDoubt
	if last != nil && last.Repeats(message) {
		message.ID = last.ID
	}
	message.ID, message.At = cmp.Or(message.ID, newMessageID()), cmp.Or(message.At, c.service.Now())
	return sendPatiently(func() (int, error) {
		if c.outbox.NotBefore = (time.Time{}); c.to.Style == notice.Batches {
			c.outbox.Batch, c.outbox.InDoubt, c.outbox.Until = &message, true, time.Time{} // The lease writes it.
		}
		if err := c.lease(ctx, sendTimeout); err != nil {
			return 0, halt{err}
		}
		issue, err := sendOnce(ctx, c.to, message)
		if refusal, refused := errors.AsType[*notice.Refusal](err); refused {
			if c.outbox.InDoubt = wasInDoubt; refusal.Wait > 0 {
				c.outbox.NotBefore, c.outbox.Until = c.service.Now().Add(min(refusal.Wait, longestRest)), time.Time{}
			}
		}
		return issue, err
	}, func(d time.Duration) error { return c.wait(ctx, d) })
}

// wait holds the outbox a little at a time, so that the next sweep can take over from one that dies while it waits.
func (c *courier) wait(ctx context.Context, d time.Duration) error {
	for ; d > 0; d -= sendTimeout {
		if err := c.lease(ctx, min(d, sendTimeout)); err != nil {
			return err
		}
		if err := c.service.Sleep(ctx, min(d, sendTimeout)); err != nil {
			return err
		}
	}
	return nil
}

func newMessageID() string { return "msg_" + rand.Text() }

func sendOnce(ctx context.Context, to notice.Destination, message notice.Message) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	return to.Sender.Send(ctx, message)
}

// sendPatiently waits out short rate limits.
func sendPatiently(send func() (int, error), wait func(time.Duration) error) (int, error) {
	const mostTries = 4
	for try := 1; ; try++ {
		issue, err := send()
		refusal, refused := errors.AsType[*notice.Refusal](err)
		if !refused || refusal.Wait == 0 || refusal.Wait > longestWait || try == mostTries || wait(refusal.Wait) != nil {
			return issue, err
		}
	}
}
