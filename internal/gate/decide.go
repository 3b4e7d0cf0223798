package gate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"duegate/core"
	"duegate/internal/store"
)

// Answer is a selection, with what it took to reach it.
type Answer struct {
	core.Selection
	// Calls counts the requests to the Actions API.
	Calls int
	// StoreFault is why the answer was made, or left, without the store.
	StoreFault error
	// Explain says why each run did or did not count.
	Explain func() []core.Finding
}

// Decide answers an ask about any number of scopes. It fails open: the only error is a [RequestError].
func (s *Service) Decide(ctx context.Context, target Target, ask core.Ask) (Answer, error) {
	if _, known := s.Pools[ask.Pool]; ask.Pool != "" && !known {
		return Answer{}, RequestError(fmt.Sprintf("pool: %q is not one of this service's pools [%s]",
			ask.Pool, strings.Join(slices.Sorted(maps.Keys(s.Pools)), ", ")))
	}
	d := &decision{service: s, target: target, ask: ask, reader: &reader{service: s, repo: target.Repository}}
	err := s.untilStored(ctx, func() error { return d.try(ctx) })
	if d.answer.StoreFault = errors.Join(err, d.pausesFault); d.answer.StoreFault != nil {
		d.answer.Degrade(storeWarning(d.answer.StoreFault))
	}
	d.answer.Calls = int(d.reader.calls.Load())
	return d.answer, nil
}

// storeWarning is for the workflow's log, which may be public, so it leaves out the store's own words.
func storeWarning(fault error) string {
	cause := "failed"
	if errors.Is(fault, store.ErrNewerFormat) {
		cause = "holds a record from a newer release"
	}
	return "duegate's store " + cause + ", so this answer may have missed a grant, a pause or a pool. The service's log has the cause."
}

// decision is one ask, over as many tries as conflicts take. It looks at most once.
type decision struct {
	service *Service
	target  Target
	ask     core.Ask
	reader  *reader

	look        *core.Look
	answer      Answer
	answered    bool
	pausesFault error
}

// try always leaves an answer. Its error says why that was not stored.
func (d *decision) try(ctx context.Context) error {
	s := d.service
	if d.answered {
		defer s.awaitTurn(ctx, d.target.key())()
	}
	tx, fault := s.begin(ctx, d.target.key())
	if fault != nil && d.answered {
		return fault // The look was fitted to the stored state, so the last answer is better than one without it.
	}
	if fault != nil {
		tx = &transaction{service: s, now: s.Now(), workflow: &core.Workflow{File: d.target.File}}
	}
	q := tx.workflow.Ask(d.ask, tx.now)
	if d.look != nil {
		q.Replay(d.look)
	}
	endPoolTurn := func() {}
	defer func() { endPoolTurn() }()
	for need := q.Needs(); need != core.NeedNothing; need = q.Needs() {
		switch need {
		case core.NeedPauses:
			var pauses core.Pauses
			if !errors.Is(fault, errUnreachable) {
				pauses, d.pausesFault = s.Pauses(ctx)
			}
			q.SetPauses(pauses)
		case core.NeedLook:
			d.look = s.look(ctx, q, d.reader, d.target.File, d.ask.RunID)
		case core.NeedPool:
			var pool *core.PoolUse
			if !errors.Is(fault, errUnreachable) {
				var err error
				endPoolTurn = s.awaitTurn(ctx, poolKey(d.ask.Pool))
				pool, err = d.openPool(ctx, tx)
				fault = errors.Join(fault, err)
			}
			q.SetPool(pool)
		}
	}
	d.answer, d.answered = Answer{Selection: q.Decide(), Explain: q.Explain}, true
	if fault != nil || !d.ask.Stores() {
		return fault
	}
	if !d.answer.ShouldRun {
		endPoolTurn()
	}
	return tx.commit(ctx)
}

// openPool counts the refunds that the look found first, since they may be what pays for this run.
func (d *decision) openPool(ctx context.Context, tx *transaction) (*core.PoolUse, error) {
	if err := tx.refund(ctx); err != nil {
		return nil, err
	}
	pool, err := tx.pool(ctx, d.ask.Pool)
	if err != nil {
		return nil, err
	}
	*pool = pool.At(d.service.Pools[d.ask.Pool], d.service.Now())
	return pool, nil
}
