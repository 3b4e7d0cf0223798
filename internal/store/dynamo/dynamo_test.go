package dynamo_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"duegate/internal/store"
	"duegate/internal/store/dynamo"
)

func fresh(name string) store.Write {
	return store.Write{Document: store.Document{Key: store.Key{Partition: "p", Name: name}, Format: 1, Body: []byte(name)}}
}

// answering returns a store on a DynamoDB that gives one answer to everything.
func answering(t *testing.T, status int, body string) *dynamo.Store {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	return dynamo.New(aws.Config{
		Region: "us-east-1", BaseEndpoint: &server.URL, Credentials: aws.AnonymousCredentials{}, RetryMaxAttempts: 1,
	}, "clocks")
}

// moto never gives these answers.
func TestOnlyContentionAndThrottlingAreConflicts(t *testing.T) {
	const cancelled = `{"__type": "TransactionCanceledException", "CancellationReasons": [{"Code": "None"}, {"Code": %q}]}`
	one, two := []store.Write{fresh("a")}, []store.Write{fresh("a"), fresh("b")}
	for _, c := range []struct {
		answer   string
		writes   []store.Write
		conflict bool
	}{
		{`{"__type": "TransactionConflictException"}`, one, true},
		{fmt.Sprintf(cancelled, "TransactionConflict"), two, true},
		{fmt.Sprintf(cancelled, "ThrottlingError"), two, true},
		{fmt.Sprintf(cancelled, "ProvisionedThroughputExceeded"), two, true},
		{`{"__type": "ProvisionedThroughputExceededException"}`, one, true},
		{`{"__type": "ThrottlingException"}`, two, true},
		{fmt.Sprintf(cancelled, "ValidationError"), two, false},
		{`{"__type": "AccessDeniedException"}`, one, false},
	} {
		err := answering(t, http.StatusBadRequest, c.answer).Commit(t.Context(), c.writes...)
		if err == nil || errors.Is(err, store.ErrConflict) != c.conflict {
			t.Errorf("%s: got %v, want conflict = %v", c.answer, err, c.conflict)
		}
	}
}

func TestAForeignItemIsNotReadAsAbsent(t *testing.T) {
	s := answering(t, http.StatusOK, `{"Item": {"pk": {"S": "p"}, "sk": {"S": "a"}, "body": {"B": "e30="}}}`)
	if got, err := s.Get(t.Context(), fresh("a").Key); err != nil || got.Version == "" || got.Body != nil {
		t.Errorf("got %+v, %v; want a document that exists, with no body to trust", got, err)
	}
}

func TestRestoreSendsAgainWhatWasHandedBack(t *testing.T) {
	type batch map[string][]json.RawMessage
	var taken []json.RawMessage
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var in struct{ RequestItems batch }
		if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
			t.Error(err)
		}
		taken = append(taken, in.RequestItems["clocks"][0])
		_ = json.NewEncoder(w).Encode(map[string]batch{"UnprocessedItems": {"clocks": in.RequestItems["clocks"][1:]}})
	}))
	defer server.Close()
	s := dynamo.New(aws.Config{Region: "us-east-1", BaseEndpoint: &server.URL, Credentials: aws.AnonymousCredentials{}}, "clocks")
	err := s.Restore(t.Context(), func(yield func(store.Document, error) bool) {
		_ = yield(fresh("a").Document, nil) && yield(fresh("b").Document, nil) && yield(fresh("c").Document, nil)
	})
	if err != nil || len(taken) != 3 || !strings.Contains(string(taken[2]), `"c"`) {
		t.Errorf("got %v, and the table took %s", err, taken)
	}
}
