package gate

import (
	"context"
	"errors"
	"fmt"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/store"
)

// Answer is a selection, with what it took to reach it.
type Answer struct {
	core.Selection
	// Calls counts the requests to the Actions API.
	Calls int
	// StoreFault is why the answer was made, or left, without the store or one of its records.
	StoreFault error
	// BooksFault is why some costs are waiting for the sweep. The answer is none the worse.
	BooksFault error
	// Explain says why each run did or did not count.
	Explain func() []core.Finding
}

var (
	errNoTimeToStore = errors.New("the store was too slow for the answer to be stored")
	errOvertaken     = errors.New("another request wrote first, and there was no time to read what")
)

// Decide answers an ask about any number of scopes. It fails open: the only error is a [request.Error].
func (s *Service) Decide(ctx context.Context, target records.Target, ask core.Ask) (Answer, error) {
	ask, err := s.choosePool(target.Repository.Name, ask)
	if err != nil {
		return Answer{}, err
	}
	d := &decision{service: s, target: target, ask: s.admitStartCron(ctx, ask), reader: s.budget(target.Repository)}
	unstored := s.UntilStored(ctx, func() error {
		err := d.try(ctx)
		if d.charges && errors.Is(err, store.ErrConflict) {
			_ = s.Sleep(ctx, d.pace.stepAside(ctx)) // The next wait reports the deadline.
		}
		return err
	})
	if unstored != nil {
		d.selection = d.inquiry.Unstored(d.contended(ctx, unstored))
	}
	d.warnOfPermission(ctx)
	answer := Answer{
		Selection: d.selection, Calls: d.reader.Calls(), StoreFault: errors.Join(unstored, d.missed), Explain: d.inquiry.Explain,
	}
	if answer.BooksFault = d.unbooked; answer.StoreFault != nil {
		answer.Degrade(storeWarning(answer.StoreFault))
	}
	return answer, nil
}

// storeWarning is for the workflow's log, which may be public, so it leaves out the store's own words.
func storeWarning(fault error) string {
	cause := "failed"
	switch {
	case errors.Is(fault, store.ErrNewerFormat):
		cause = "holds a record from a newer release"
	case errors.Is(fault, records.ErrDamaged):
		cause = "holds a damaged record"
	case errors.Is(fault, core.ErrTooLarge):
		cause = "has no room for this workflow's record"
	case errors.Is(fault, errNoTimeToStore), errors.Is(fault, errOvertaken), errors.Is(fault, store.ErrConflict):
		cause = "is slow"
	}
	return "duegate's store " + cause + ", so this answer may have missed a grant, a pause or a pool. The service's log has the cause."
}

// decision is one ask, over as many tries as conflicts take.
type decision struct {
	service *Service
	target  records.Target
	ask     core.Ask
	reader  *history.Budget
	pace    pace

	// inquiry and selection are those of the newest state that was read.
	inquiry   *core.Inquiry
	selection core.Selection
	// charges is true if the selection draws on the pool.
	charges bool
	// busy is true if the store has turned a write away for a lock or a throttle, so that its racers have stored nothing either.
	busy bool
	// unconfirmed is true if its write failed, and may have arrived all the same.
	unconfirmed bool
	// missed is why the pauses or a pool could not be read. That does not stop a grant being stored.
	missed error
	// unbooked is why the books could not be kept.
	unbooked error
}

// contended tells whether an unstored answer must grant nothing. Failing open is for a store that is down: one that is
// merely slow would let every racer run, and a pool be spent many times over.
func (d *decision) contended(ctx context.Context, unstored error) bool {
	if d.unconfirmed && d.inquiry.SkipLooksLikeWork() {
		return false
	}
	outOfTime := errors.Is(unstored, errNoTimeToStore) || ctx.Err() != nil
	return errors.Is(unstored, errOvertaken) || errors.Is(unstored, store.ErrConflict) || (d.charges || d.busy) && outOfTime
}

// try always leaves an answer. Its error says why that was not stored.
func (d *decision) try(ctx context.Context) error {
	s, earlier := d.service, d.inquiry
	if earlier != nil {
		endTurn, _ := d.awaitTurn(ctx, d.target.Key())
		defer endTurn()
	}
	var tx *records.Tx
	fault := d.pace.time(func() (err error) {
		tx, err = s.BeginFor(ctx, d.target)
		return err
	})
	switch {
	case fault != nil && earlier != nil && ctx.Err() != nil:
		return errOvertaken
	case fault != nil:
		tx = s.BeginBlank(d.target)
	}
	d.prepareStarts(ctx, tx.Workflow)
	d.inquiry, d.charges = tx.Workflow.Ask(d.ask, tx.Now), false
	if earlier != nil && fault == nil {
		d.inquiry.Resume(earlier)
	}
	endPoolTurn := d.gather(ctx, tx, errors.Is(fault, records.ErrUnreachable))
	defer endPoolTurn()
	decided := d.inquiry.Decide()
	if d.selection = decided.Selection; fault != nil || !d.ask.Stores() {
		return fault
	}
	if len(decided.Effects.Admissions) == 0 {
		endPoolTurn()
	}
	// Another conflict would void this answer, so it is risked only with time left to read the state again.
	if earlier != nil && !d.pace.allows(ctx, 2) {
		return errNoTimeToStore
	}
	return d.commit(ctx, tx, decided.Effects)
}

// gather fetches what the inquiry wants. If that takes a turn at the pool, the turn lasts until the returned function ends it.
func (d *decision) gather(ctx context.Context, tx *records.Tx, storeDown bool) (endPoolTurn func()) {
	endPoolTurn = func() {}
	for wanted := d.inquiry.Wants(); len(wanted) > 0; wanted = d.inquiry.Wants() {
		fact := core.Fact{Read: wanted[0]}
		var err error
		switch {
		case fact.OfHistory():
			d.look(ctx)
			continue
		case storeDown:
		case fact.Kind == core.ReadPauses:
			fact.Pauses, err = d.service.Pauses(ctx)
		default:
			var hasTurn bool
			endPoolTurn, hasTurn = d.awaitTurn(ctx, records.PoolKey(d.ask.Pool))
			fact, err = d.readPool(ctx, tx, hasTurn)
		}
		d.missed = errors.Join(d.missed, err)
		d.inquiry.Take(fact)
	}
	return endPoolTurn
}

// awaitTurn waits for only as long as leaves time to read, write, and read again.
func (d *decision) awaitTurn(ctx context.Context, key store.Key) (end func(), hasTurn bool) {
	ctx, cancel := d.pace.leaving(ctx, 3)
	defer cancel()
	return d.service.AwaitTurn(ctx, key)
}

func (d *decision) readPool(ctx context.Context, tx *records.Tx, hasTurn bool) (core.Fact, error) {
	fact := core.Fact{Read: core.Read{Kind: core.ReadPool}}
	var pool *money.PoolUse
	err := errNoTimeToStore
	if hasTurn && d.pace.allows(ctx, 2) {
		pool, err = tx.PoolFor(ctx, d.ask.Pool)
	}
	switch {
	case err == nil:
		fact.Pool, d.charges = pool, true
	case errors.Is(err, errNoTimeToStore) || ctx.Err() != nil:
		fact.Fault, err = &core.Fault{Kind: core.FaultOutOfBudget, Cause: err.Error()}, nil
	}
	return fact, err
}

func (d *decision) commit(ctx context.Context, tx *records.Tx, effects core.Effects) error {
	tx.Frugal = d.cachedSkip()
	err := d.pace.time(func() error { return tx.Commit(ctx, effects) })
	d.busy = d.busy || errors.Is(err, store.ErrBusy)
	d.unconfirmed = err != nil && !errors.Is(err, store.ErrConflict)
	if d.unbooked = tx.BooksFault; err == nil && tx.Evicted > 0 {
		d.selection.Warn(fmt.Sprintf("This workflow has more clocks than its record holds, so %d were dropped. Each is learnt again "+
			"from history, and may run early: use fewer gates or shorter scopes, or split the workflow.", tx.Evicted))
	}
	return err
}
