// Package timer is the use case that starts workflows at the times of their start_cron. core/start has its rules.
package timer

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"duegate/core"
	"duegate/core/money"
	"duegate/core/start"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/store"
)

const (
	// longestRound is how long the timer goes on taking up starts. What is left stays in the index for the next minute.
	longestRound = 50 * time.Second
	// parallelOwners is how many installations are served at once, each by several workers.
	parallelOwners = 32
)

// Service sends starts.
type Service struct {
	*records.DB
	History history.Reader
	// Dispatcher is nil unless starts are on.
	Dispatcher history.Dispatcher
}

// Round is what one run of the timer did.
type Round struct {
	// Dispatches are counted by their outcome.
	Dispatches map[start.Outcome]int
	// PassedOver counts the starts that a pause or a spent pool held back, and Faults the failures of the store or a record.
	PassedOver, Faults int
}

// round is one run of the timer.
type round struct {
	service *Service
	log     *slog.Logger
	ends    time.Time
	// Each of these is read once, and only if a start is due. One that cannot be read holds nothing back.
	pauses func() core.Pauses
	pools  func() []money.PoolUse
	bot    func() string

	mu   sync.Mutex
	done Round
}

// Run sends the starts that are due. It is run each minute, and may be run by several processes at once. It logs each
// dispatch and each fault, and fails only if it cannot read the index.
func (s *Service) Run(ctx context.Context, log *slog.Logger) (Round, error) {
	if history.WhyNoStarts(ctx, s.Dispatcher) != "" {
		return Round{}, nil
	}
	now := s.Now()
	due, err := s.DueStarts(ctx, now)
	if err != nil {
		return Round{}, err
	}
	r := &round{service: s, log: log, ends: now.Add(longestRound), done: Round{Dispatches: map[start.Outcome]int{}}}
	r.pauses, r.pools = readOnce(ctx, r, s.Pauses), readOnce(ctx, r, s.PoolUses)
	r.bot = sync.OnceValue(func() string {
		app, _ := history.AppOf(ctx, s.Dispatcher) // A workflow then goes by the name that it has stored.
		return app.Bot
	})
	byOwner := map[int64][]records.StartEntry{}
	for _, entry := range due {
		byOwner[entry.Owner] = append(byOwner[entry.Owner], entry)
	}
	inParallel(s, parallelOwners, slices.Sorted(maps.Keys(byOwner)), func(owner int64) { r.serve(ctx, owner, byOwner[owner]) })
	return r.done, nil
}

func readOnce[T any](ctx context.Context, r *round, read func(context.Context) (T, error)) func() T {
	return sync.OnceValue(func() T {
		ctx, cancel := context.WithTimeout(ctx, records.Timeout)
		defer cancel()
		value, err := read(ctx)
		r.fail(ctx, store.Key{Partition: records.FleetPartition}, err)
		return value
	})
}

func inParallel[T any](s *Service, most int, items []T, work func(T)) {
	var group errgroup.Group
	group.SetLimit(most)
	for _, item := range items {
		if s.Serial {
			work(item)
			continue
		}
		group.Go(func() error {
			work(item)
			return nil
		})
	}
	_ = group.Wait() // The work logs its own faults.
}

func (r *round) count(change func(*Round)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.done)
}

func (r *round) fail(ctx context.Context, key store.Key, err error) {
	if err != nil {
		r.count(func(done *Round) { done.Faults++ })
		r.log.ErrorContext(ctx, "the timer could not use a record", "partition", key.Partition, "name", key.Name, "error", err.Error())
	}
}

func (r *round) pool(name string) *money.PoolUse {
	rules, configured := r.service.Pools[name]
	if i := slices.IndexFunc(r.pools(), func(use money.PoolUse) bool { return use.Name == name }); configured && i >= 0 {
		return new(r.pools()[i].At(rules, r.service.Now()))
	}
	return nil
}

// serve works through one installation's entries, oldest first, for as long as its quota lasts.
func (r *round) serve(ctx context.Context, owner int64, entries []records.StartEntry) {
	s, key := r.service, store.Key{Partition: quotaPartition, Name: strconv.FormatInt(owner, 10)}
	lastSend, allowed := r.ends.Add(longestDispatch).UTC(), &allowance{}
	err := s.changeQuota(ctx, key, func(quota *start.Quota) { allowed.turns = quota.Reserve(len(entries), s.Now().UTC(), lastSend) })
	reserved := len(allowed.turns)
	if r.fail(ctx, key, err); err != nil || reserved == 0 {
		return
	}
	inParallel(s, s.Workers(), entries, func(entry records.StartEntry) {
		if ctx.Err() == nil && s.Now().Before(r.ends) && allowed.open() {
			r.fail(ctx, entry.Workflow, (&visit{round: r, entry: entry, allowed: allowed}).run(ctx))
		}
	})
	r.fail(ctx, key, s.changeQuota(context.WithoutCancel(ctx), key, func(quota *start.Quota) {
		quota.Return(reserved, lastSend, allowed.sent, allowed.restUntil)
	}))
}
