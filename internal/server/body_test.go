package server_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/testkit/past"
)

func neverAnswer(ctx context.Context, _ int64) error {
	<-ctx.Done()
	return ctx.Err()
}

// timedBody fails after its deadline, as a connection does under a server's ReadTimeout.
type timedBody struct {
	*strings.Reader
	deadline time.Time
}

func (b timedBody) Read(p []byte) (int, error) {
	if time.Now().After(b.deadline) {
		return 0, os.ErrDeadlineExceeded
	}
	return b.Reader.Read(p)
}

func postSelect(r *rig.Rig, token string, body io.Reader, size int) rig.Reply {
	request, recorder := httptest.NewRequest(http.MethodPost, "/v1/select", body), httptest.NewRecorder()
	request.ContentLength = int64(size)
	request.Header.Set("Authorization", "Bearer "+token)
	r.Handler.ServeHTTP(recorder, request)
	return rig.Reply{Status: recorder.Code, Body: recorder.Body.Bytes()}
}

func TestLargeSelectsBehindASlowGitHubAreAnsweredOrToldToComeBack(t *testing.T) {
	r := start(t, rig.Options{})
	var runs []*sandbox.Run
	for range 40 {
		runs = append(runs, r.GitHub.AddRepo("acme/shop").Start(sandbox.Spec{}))
	}
	must(r.Status(runs[0])) // The keys are fetched now, since the bubble's clock would not wait for them.
	text := `{"job": "audit", "step": "Audit", "candidates": ["api"]}` + strings.Repeat(" ", 300_000)
	synctest.Test(t, func(t *testing.T) {
		r.Handler.Service.History = &past.History{Before: neverAnswer}
		replies := make([]rig.Reply, len(runs))
		var group sync.WaitGroup
		for i, run := range runs {
			group.Go(func() {
				body := timedBody{strings.NewReader(text), time.Now().Add(15 * time.Second)}
				if replies[i] = postSelect(r, run.Token(), body, len(text)); body.Len() > 0 {
					t.Errorf("%d bytes were left unread, so their sender may never see the answer", body.Len())
				}
			})
		}
		group.Wait()
		answered := 0
		for _, reply := range replies {
			if reply.Status == http.StatusOK {
				answered++
			} else {
				wantRefusal(t, reply, http.StatusServiceUnavailable, "busy")
			}
		}
		if fit := (4 << 20) / len(text); answered != fit {
			t.Errorf("%d were answered, want the %d that fit in the room", answered, fit)
		}
	})
}

func TestOnlyABodyThatIsBrokenIsTheRequestsFault(t *testing.T) {
	r := start(t, rig.Options{})
	token := r.GitHub.AddRepo("acme/shop").Start(sandbox.Spec{}).Token()
	wantRefusal(t, postSelect(r, token, iotest.ErrReader(io.ErrUnexpectedEOF), 10), 400, "bad_request")
	wantRefusal(t, postSelect(r, token, iotest.ErrReader(os.ErrDeadlineExceeded), 10), 503, "busy")
}
