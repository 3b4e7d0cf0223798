package simulation

import (
	"time"

	"duegate/core/evidence"
)

// announce sends the webhook of an attempt that has ended.
func (r *repo) announce(a *attempt) {
	payload := a.run.view(r.now)
	deliver := func() { r.deliver(a, payload) }
	late := func() time.Duration { return r.between(0, oneOf(r.world, time.Hour, 3*day)) }
	switch {
	case r.strikes(webhookLost):
	case r.strikes(webhookLate):
		r.after(late(), deliver)
	default:
		r.after(r.between(0, 5*time.Second), deliver)
	}
	if r.strikes(webhookTwice) {
		r.after(late(), deliver)
	}
}

func (r *repo) deliver(a *attempt, payload evidence.Run) {
	if a.end < r.lastDelivered {
		r.tally[webhookReordered]++
	}
	r.lastDelivered = max(r.lastDelivered, a.end)
	ctx, c, service := r.newCall()
	defer c.expire()
	c.landedUnheard = func() { r.watchRecord(nil) }
	receipt, err := service.Gate().Record(ctx, r.target, payload)
	if r.tracing {
		r.logf("%s: %v is delivered (met %q): %+v, error %v", r.name, a, c.met, receipt, err)
	}
	for _, l := range r.ledgers {
		l.noteIgnoring(a, r.now)
	}
	if r.tally[deliveries]++; err == nil && !c.stale {
		r.noteRecorded(a, c.began)
		r.noteDelivered(a, c)
	}
	if c.stored {
		r.watchRecord(nil)
	}
}
