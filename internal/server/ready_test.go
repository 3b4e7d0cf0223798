package server_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
	"duegate/internal/store/memory"
)

// fillingStore takes no write while it is full.
type fillingStore struct {
	store.Store
	full    atomic.Bool
	commits atomic.Int32
}

func (s *fillingStore) Commit(ctx context.Context, writes ...store.Write) error {
	if s.commits.Add(1); s.full.Load() {
		return errors.New("no space left on /srv")
	}
	return s.Store.Commit(ctx, writes...)
}

func TestItIsReadyOnlyWhileItsStoreTakesAWrite(t *testing.T) {
	db := &fillingStore{Store: memory.New()}
	r := start(t, rig.Options{Store: db})
	expect := func(after time.Duration, status int, probes bool) {
		t.Helper()
		r.Clock.Advance(after)
		reply := must(r.Send(http.MethodGet, "/readyz", "", nil))
		if probed := db.commits.Swap(0) > 0; reply.Status != status || probed != probes || strings.Contains(string(reply.Body), "/srv") {
			t.Errorf("got %d %s, and a probe: %v", reply.Status, reply.Body, probed)
		}
		if health := must(r.Send(http.MethodGet, "/healthz", "", nil)); health.Status != http.StatusOK {
			t.Errorf("/healthz is %d", health.Status)
		}
	}
	expect(0, http.StatusOK, true)
	db.full.Store(true)
	expect(9*time.Second, http.StatusOK, false)
	expect(time.Second, http.StatusServiceUnavailable, true)
	db.full.Store(false)
	expect(9*time.Second, http.StatusServiceUnavailable, false)
	expect(time.Second, http.StatusOK, true)
	for document := range db.List(t.Context(), "") {
		t.Errorf("a probe left %v", document.Key)
	}
}
