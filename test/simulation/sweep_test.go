package simulation

import (
	"context"
	"errors"
	"iter"
	"log/slog"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/notices/notice"
	"duegate/internal/records"
	"duegate/internal/store"
	"duegate/internal/usecases"
)

const (
	sendRefused  event = "destination refuses"
	sendLimited  event = "destination 429"
	sendHangs    event = "destination hangs"
	replyLost    event = "destination's reply lost"
	sweepCrash   event = "sweep crashes"
	sweepsAtOnce event = "two sweeps at once"
	sweeps       event = "sweeps"
)

var errNoReply = errors.New("no reply")

// post is a world's sweeps and the destinations that they tell.
type post struct {
	*world
	dice         dice
	destinations []*destination
	// sightings are the fleet's healths each time that a sweep could have read them, lately.
	sightings []sighting
	budgets   []budgetSighting
	running   int
	lastEnded instant
	// crashes is the chance of one at each step of a sweep.
	crashes float64
}

func newPost(w *world) *post {
	p := &post{world: w, dice: w.ops.dice}
	p.crashes = roll(p.dice, 0, .01, .04)
	for range 1 + p.dice.IntN(2) {
		to := &destination{
			name: string(rune('A' + len(p.destinations))), style: roll(p.dice, notice.Batches, notice.Batches, notice.Summary, notice.PerWorkflow),
			healths: roll(p.dice, nil, unhealthy, unhealthy, []core.Health{"silent", "failing"}), leavesOut: roll(p.dice, "", "", "acme/r2"),
			chances: map[event]float64{}, heard: map[clockKey]*telling{}, received: map[string]*letter{}, failingSince: map[int64]instant{},
		}
		for _, fault := range []event{sendRefused, sendLimited, sendHangs, replyLost} {
			to.chances[fault] = roll(p.dice, 0, .05, .3)
		}
		p.destinations = append(p.destinations, to)
		w.logf("destination %s: style %d, healths %q, leaves out %q, faults %v", to.name, to.style, to.healths, to.leavesOut, to.chances)
	}
	return p
}

// sweepNowAndThen leaves out most hours, which would find nothing new and cost much.
func (p *post) sweepNowAndThen() {
	for d := p.dice; !p.over(); p.sleep(d.between(0, roll(d, min(p.tick, time.Hour), min(p.tick, 8*day), 2*p.tick))) {
		if p.after(0, p.sweep); d.chance(.2) {
			p.after(d.between(0, roll(d, time.Second, time.Minute)), p.sweep)
		}
	}
}

// sweep is one run of it, and the store that it sees. After a crash no step has any effect.
type sweep struct {
	store.Store
	post  *post
	began instant
	// hurt is true once it has crashed or met a fault of the store.
	crashed, hurt bool
	// unrecorded has what was accepted, until the store takes it.
	unrecorded []*telling
	// failed has the destinations that gave any answer but a 2xx, and is true for those where that was the last.
	failed map[*destination]bool
	// reached has the repositories about which a destination took a message.
	reached map[*destination][]int64
}

func (p *post) sweep() {
	s := &sweep{Store: p.store, post: p, began: p.now, failed: map[*destination]bool{}, reached: map[*destination][]int64{}}
	service := &usecases.Set{
		DB:           records.DB{Store: s, Pools: map[string]money.Pool{poolName: p.pool}, Bounds: p.bounds, Now: p.clock, Sleep: s.wait, Serial: true},
		Destinations: s.destinations,
	}
	if p.running++; p.running > 1 {
		p.tally[sweepsAtOnce]++
	}
	census, err := service.Fleet().Sweep(context.Background(), slog.New(slog.DiscardHandler))
	p.running, p.tally[sweeps] = p.running-1, p.tally[sweeps]+1
	p.logf("the sweep of %s ends (crashed %t, hurt %t): %d sent, %d unsent, error %v", show(s.began), s.crashed, s.hurt, census.Sent(), census.Unsent(), err)
	s.judge(census, err)
	p.lastEnded = p.now
}

func (s *sweep) destinations(context.Context) (all []notice.Destination, _ error) {
	for _, to := range s.post.destinations {
		filter := notice.Filter{Healths: to.healths, Covers: func(name string) bool { return name != to.leavesOut }}
		all = append(all, notice.Destination{ID: to.name, Name: to.name, Style: to.style, Filters: notice.Filters{filter}, Sender: line{s, to}})
	}
	return all, nil
}

func (p *post) befalls(fault event, chance float64) bool {
	struck := p.now < p.calmAt && p.dice.chance(chance)
	if struck {
		p.tally[fault]++
	}
	return struck
}

func (s *sweep) meets(fault event) bool { return s.post.befalls(fault, s.post.chances[fault]) }

func (s *sweep) suffer(err error) error {
	for _, t := range s.unrecorded {
		t.inDoubt = true
	}
	s.hurt, s.unrecorded = true, nil
	return err
}

func (s *sweep) live(crashes float64) error {
	if s.crashed = s.crashed || s.post.befalls(sweepCrash, crashes); s.crashed {
		return s.suffer(errCrashed)
	}
	return nil
}

// wait draws its own jitter for the waits under a second, since the service's does not come from the seed.
func (s *sweep) wait(_ context.Context, d time.Duration) error {
	if s.crashed {
		return errCrashed
	}
	s.post.sleep(max(d, s.post.dice.between(250*time.Millisecond, time.Second)))
	return nil
}

func (s *sweep) reachStore() error {
	p := s.post
	if err := s.live(p.crashes); err != nil {
		return err
	}
	if p.down(storeSlow) {
		p.sleep(p.dice.between(time.Second, 4*time.Second))
	} else {
		p.sleep(p.dice.between(time.Millisecond, 150*time.Millisecond))
	}
	if p.down(storeOutage) || s.meets(storeBlip) {
		return s.suffer(errStoreDown)
	}
	return nil
}

func (s *sweep) Get(_ context.Context, key store.Key) (store.Document, error) {
	if err := s.reachStore(); err != nil {
		return store.Document{}, err
	}
	return s.Store.Get(context.Background(), key)
}

func (s *sweep) List(_ context.Context, partition string) iter.Seq2[store.Document, error] {
	if err := s.reachStore(); err != nil {
		return func(yield func(store.Document, error) bool) { yield(store.Document{}, err) }
	}
	if partition == "" || strings.HasPrefix(partition, "repository/") {
		s.post.sight()
	}
	if partition == records.FleetPartition {
		s.post.sightBudget()
	}
	return s.Store.List(context.Background(), partition)
}

func (s *sweep) Commit(_ context.Context, writes ...store.Write) error {
	if err := s.reachStore(); err != nil {
		return err
	}
	if s.meets(storeThrottles) {
		return store.ErrBusy // It does not hurt the sweep, which must tell everything once all the same.
	}
	if s.post.down(storeFull) || s.meets(writeLost) {
		return s.suffer(errStoreDown)
	}
	if err := s.Store.Commit(context.Background(), writes...); err != nil {
		return err
	}
	for _, write := range writes {
		if strings.HasPrefix(write.Key.Partition, "notices/") && write.Key.Name != "outbox" {
			s.unrecorded = nil
		}
		for _, r := range s.post.repos {
			if write.Key == r.key() {
				r.watchRecord(nil)
			}
		}
	}
	switch {
	case s.meets(landedFailed):
		return s.suffer(errStoreDown)
	case s.meets(landedConflict):
		return s.suffer(store.ErrConflict)
	}
	return nil
}

// line is one sweep's connection to one destination.
type line struct {
	*sweep
	to *destination
}

func (l line) Send(_ context.Context, m notice.Message) (issue int, err error) {
	const timeout = 10 * time.Second
	p, to := l.post, l.to
	if err := l.live(p.crashes); err != nil {
		return 0, err
	}
	l.checkRested()
	p.sleep(p.dice.between(0, roll(p.dice, time.Second, timeout-time.Second)))
	answers := func(fault event) bool { return p.befalls(fault, to.chances[fault]) }
	switch {
	case answers(sendRefused):
		err = &notice.Refusal{Reason: "400"}
	case answers(sendLimited):
		wait := p.dice.between(time.Second, roll(p.dice, time.Minute, time.Minute, 5*time.Hour))
		to.limitEnds, to.limited, err = p.now+wait, l.sweep, &notice.Refusal{Reason: "429", Wait: wait}
	case answers(sendHangs):
		p.sleep(time.Second)
		l.noteUnanswered(m)
		err = errNoReply
	case answers(replyLost):
		l.receive(m, false)
		p.sleep(time.Second)
		err = errNoReply
	default:
		l.receive(m, true)
		// The moment between the send and its record is where a crash tells most.
		err = l.live(5 * p.crashes)
	}
	givenUp := l.mayGiveUp(m, err != nil)
	if _, before := l.failed[to]; before || err != nil {
		l.failed[to] = err != nil && !givenUp
	}
	if err != nil {
		p.logf("destination %s: the send of %d notices fails: %v", to.name, len(m.Notices), err)
	} else if to.style == notice.PerWorkflow {
		issue = 1
	}
	return issue, err
}
