package gate

import (
	"context"

	"duegate/core"
	"duegate/internal/history"
)

// look makes the reads of history that the inquiry wants, as its wants change. Only the fetching is concurrent.
func (d *decision) look(ctx context.Context) {
	ctx, cancel := history.LookContext(ctx, d.pace.of(2))
	facts, running := make(chan core.Fact), map[core.Read]bool{}
	receive := func() core.Fact {
		fact := <-facts
		delete(running, fact.Read)
		return fact
	}
	for wanted := d.inquiry.Wants(); len(wanted) > 0 && wanted[0].OfHistory(); wanted = d.inquiry.Wants() {
		for _, read := range wanted {
			if !running[read] && len(running) < d.service.Workers() {
				running[read] = true
				go func() { facts <- d.reader.Fetch(ctx, d.target.File, read) }()
			}
		}
		fact := receive()
		d.inquiry.Take(fact)
		// The reads that are under way have been paid for, and are the next look's progress.
		for fact.Fault.EndsLook() && len(running) > 0 {
			d.inquiry.Take(receive())
		}
	}
	cancel()
	for len(running) > 0 {
		receive()
	}
}
