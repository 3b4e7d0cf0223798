package notify_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"duegate/internal/sandbox/rig"
)

func TestAReceiverHearsEveryFaultOnceWithinItsLimit(t *testing.T) {
	const faults = 150
	for _, limit := range []int64{20_000, 3000} {
		heard, refused := map[string]int{}, 0
		receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var event struct {
				Data struct{ Notices []struct{ Scope string } }
			}
			if r.ContentLength > limit || json.NewDecoder(r.Body).Decode(&event) != nil {
				refused++
				w.WriteHeader(http.StatusRequestEntityTooLarge)
			}
			for _, n := range event.Data.Notices {
				heard[n.Scope]++
			}
		}))
		defer receiver.Close()
		r, err := rig.Start(rig.Options{Settings: map[string]string{
			"DUEGATE_NOTIFY": fmt.Sprintf(`[{"kind": "webhook", "url": %q, "secret": "whsec_%s"}]`, receiver.URL, strings.Repeat("A", 32)),
		}})
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		var scopes []string
		for i := range faults {
			scopes = append(scopes, fmt.Sprint("services/part-", i))
		}
		(&tracked{Rig: r, t: t, repo: r.GitHub.AddRepo("acme/shop")}).fallSilent(scopes...)
		census, err := r.Handler.Service.Fleet().Sweep(t.Context(), slog.New(slog.DiscardHandler))
		if err != nil || census.Sent() != faults || len(heard) != faults || (refused > 0) != (limit < 20_000) || refused > 5 {
			t.Errorf("with a limit of %d, it sent %d, %d were heard of and %d posts refused: %v", limit, census.Sent(), len(heard), refused, err)
		}
	}
}
