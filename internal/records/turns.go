package records

import (
	"context"
	"sync"

	"duegate/internal/store"
)

// turns queues the requests of one process for a record that many want to write. Only one of a crowd can win each round,
// so without it most of their writes are wasted. Nothing depends on it for being right: the conditional writes see to that.
type turns struct {
	mu   sync.Mutex
	held map[store.Key]chan struct{}
}

// AwaitTurn returns when it is the caller's turn or ctx has ended. The function that ends the turn may be called twice.
func (db *DB) AwaitTurn(ctx context.Context, key store.Key) (end func(), hasTurn bool) {
	for t := &db.turns; !db.Serial; {
		t.mu.Lock()
		ended, taken := t.held[key]
		if !taken {
			if ended = make(chan struct{}); t.held == nil {
				t.held = map[store.Key]chan struct{}{}
			}
			t.held[key] = ended
		}
		t.mu.Unlock()
		if !taken {
			return sync.OnceFunc(func() {
				t.mu.Lock()
				defer t.mu.Unlock()
				delete(t.held, key)
				close(ended)
			}), true
		}
		select {
		case <-ended:
		case <-ctx.Done():
			return func() {}, false
		}
	}
	return func() {}, true
}
