package github

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"duegate/internal/history"
)

// link is a client and a server that offers one version of HTTP over TLS, with a connection already open between them.
type link struct {
	client *Client
	server *httptest.Server
	// arrivals counts the requests that reached the server after the first.
	arrivals atomic.Int32
	// hangUp makes the server drop its connections, once it has read the next request.
	hangUp atomic.Bool
}

func newLink(t *testing.T, version int) *link {
	l := &link{}
	l.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if l.arrivals.Add(1); r.Method == http.MethodPost && (r.ProtoMajor != 1 || !r.Close) {
			t.Errorf("a write came over %s, on a connection that is kept", r.Proto)
		}
		if l.hangUp.Swap(false) {
			l.server.CloseClientConnections()
		}
		fmt.Fprint(w, "{}")
	}))
	l.server.EnableHTTP2 = version == 2
	l.server.StartTLS()
	t.Cleanup(l.server.Close)
	l.client = clientOf(t, l.server.URL)
	roots := x509.NewCertPool()
	roots.AddCert(l.server.Certificate())
	l.client.transport.kept.TLSClientConfig = &tls.Config{RootCAs: roots, NextProtos: []string{"h2", "http/1.1"}}
	l.client.transport.fresh.TLSClientConfig = &tls.Config{RootCAs: roots}
	if err := send(t, l.client, http.MethodGet); err != nil {
		t.Fatal(err)
	}
	l.arrivals.Store(0)
	return l
}

func clientOf(t *testing.T, url string) *Client {
	client, err := New(url, nil, time.Now)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func send(t *testing.T, client *Client, method string) error {
	_, err := client.send(t.Context(), caller{}, method, "anything", nil, &struct{}{})
	return err
}

func TestAWriteArrivesOnce(t *testing.T) {
	for _, version := range []int{1, 2} {
		l := newLink(t, version)
		l.server.CloseClientConnections()
		if err := send(t, l.client, http.MethodPost); err != nil || l.arrivals.Swap(0) != 1 {
			t.Errorf("HTTP %d: after the kept connection had closed, got %v", version, err)
		}
		l.hangUp.Store(true)
		failure, ok := errors.AsType[*history.Error](send(t, l.client, http.MethodPost))
		if !ok || failure.Unsent || l.arrivals.Load() != 1 {
			t.Errorf("HTTP %d: got %#v after %d arrivals, want a failure that was sent once", version, failure, l.arrivals.Load())
		}
	}
}

func TestAReadGoesAgainWhenAKeptConnectionBreaks(t *testing.T) {
	l := newLink(t, 1)
	l.hangUp.Store(true)
	if err := send(t, l.client, http.MethodGet); err != nil || l.arrivals.Load() != 2 {
		t.Errorf("got %v after %d arrivals, want an answer after two", err, l.arrivals.Load())
	}
}

func TestAFailedHandshakeIsFinal(t *testing.T) {
	untrusted, plain := httptest.NewUnstartedServer(nil), httptest.NewServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	defer plain.Close()
	for _, url := range []string{untrusted.URL, "https://" + plain.Listener.Addr().String()} {
		if failure, ok := errors.AsType[*history.Error](send(t, clientOf(t, url), http.MethodGet)); !ok || failure.Transient {
			t.Errorf("got %#v", failure)
		}
	}
}

// go-github goes by the wall clock, so this rest is in its future too.
func TestOneInstallationsRateLimitDoesNotStopGoGitHub(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Header.Get("Authorization") {
		case "Bearer spent":
			w.Header().Set("X-Ratelimit-Remaining", "0")
			w.Header().Set("X-Ratelimit-Reset", fmt.Sprint(time.Now().Add(time.Hour).Unix()))
			w.WriteHeader(http.StatusForbidden)
		case "Bearer hasty":
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprint(w, `{"documentation_url": "https://docs.example/#secondary-rate-limits"}`)
	}))
	defer server.Close()
	client := clientOf(t, server.URL)
	for owner, bearer := range []string{"spent", "hasty", "well"} {
		as := caller{bearer: bearer, account: account{owner: int64(owner)}}
		if _, err := client.send(t.Context(), as, http.MethodGet, "anything", nil, &struct{}{}); (err == nil) != (bearer == "well") {
			t.Errorf("%s got %v", bearer, err)
		}
	}
}
