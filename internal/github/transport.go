package github

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"duegate/internal/history"
)

// largestResponse is many times a full page of runs.
const largestResponse = 16 << 20

var errElsewhere = errors.New("GitHub redirected to another host, or too often")

// transport lies under go-github, and lets one client serve every installation.
type transport struct {
	// net/http sends a request again when a kept connection breaks. That suits a read, and a token's minting.
	kept *http.Transport
	// Over HTTP/1 it never does so on a new connection, so each write has one of its own.
	fresh *http.Transport
}

// exchange travels in a request's context. It takes the token down to the transport, and brings the reply's header back.
type exchange struct {
	bearer string
	header http.Header
}

type exchangeKey struct{}

func newTransport() transport {
	kept := http.DefaultTransport.(*http.Transport).Clone()
	kept.MaxIdleConnsPerHost = 32
	kept.IdleConnTimeout = 30 * time.Second
	// A frozen Lambda wakes with connections that are dead but look open.
	kept.HTTP2 = &http.HTTP2Config{SendPingTimeout: 5 * time.Second, PingTimeout: 3 * time.Second}
	fresh := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, Protocols: &http.Protocols{}}
	fresh.Protocols.SetHTTP1(true)
	return transport{kept, fresh}
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	e := request.Context().Value(exchangeKey{}).(*exchange)
	if request = request.Clone(request.Context()); e.bearer != "" {
		request.Header.Set("Authorization", "Bearer "+e.bearer)
	}
	connections := t.fresh
	if request.Method == http.MethodGet || strings.HasSuffix(request.URL.Path, "/access_tokens") {
		connections = t.kept
	}
	response, err := connections.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, largestResponse))
	if err != nil && response.StatusCode < http.StatusMultipleChoices {
		return nil, err
	}
	response.Body, e.header = io.NopCloser(bytes.NewReader(body)), response.Header.Clone()
	// Told when to come back, go-github would hold back every installation's requests for the sake of one.
	response.Header.Del("Retry-After")
	response.Header.Del("X-Ratelimit-Reset")
	return response, nil
}

// checkRedirect follows a renamed repository, which redirects on the same host. The token must go nowhere else.
func checkRedirect(next *http.Request, via []*http.Request) error {
	const mostRedirects = 5
	// After a 301, net/http would repeat a write as a GET, whose 200 would pass for the write's.
	if next.Method != via[0].Method {
		return http.ErrUseLastResponse
	}
	if next.URL.Host != via[0].URL.Host || next.URL.Scheme != via[0].URL.Scheme || len(via) > mostRedirects {
		return errElsewhere
	}
	return nil
}

// connectionError is transient if a connection broke, and final if none could be made.
func (t transport) connectionError(err error) *history.Error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded), errors.Is(err, errElsewhere):
		return &history.Error{Message: err.Error()}
	case neverConnected(err):
		return &history.Error{Message: "no connection: " + err.Error()}
	}
	// The idle connections are likely to be as dead as this one.
	t.kept.CloseIdleConnections()
	return &history.Error{Message: "the connection was reset", Transient: true}
}

func neverConnected(err error) bool {
	if network, ok := errors.AsType[*net.OpError](err); ok {
		const tlsAlert = "remote error"
		return network.Op == "dial" && !errors.Is(err, syscall.ECONNRESET) || network.Op == tlsAlert
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	return untrusted || notTLS || errors.Is(err, http.ErrSchemeMismatch)
}
