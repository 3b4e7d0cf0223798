package github

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"duegate/internal/gate/history"
)

var (
	errResend    = errors.New("the connection was reset")
	errElsewhere = errors.New("GitHub redirected to another host, or too often")
)

func newHTTPClient() *http.Client {
	const mostRedirects = 5
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 32
	transport.IdleConnTimeout = 30 * time.Second
	// A frozen Lambda wakes with connections that are dead but look open.
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: 5 * time.Second, PingTimeout: 3 * time.Second}
	transport.Proxy = refuseResend
	return &http.Client{
		Transport: sendOnce{transport},
		// A renamed repository redirects on the same host. The token must go nowhere else.
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if next.URL.Host != via[0].URL.Host || next.URL.Scheme != via[0].URL.Scheme || len(via) > mostRedirects {
				return errElsewhere
			}
			return nil
		},
	}
}

// sendOnce stops net/http from silently repeating a request that may have arrived: that would escape the retry budget,
// and could do a write twice. A request that met a closed connection before it was written goes on to a fresh one.
// The transport has no switch for this, but before each send it asks for a proxy, and for the body again.
type sendOnce struct{ *http.Transport }

// journey is how far one request has got.
type journey struct{ written, http2 atomic.Bool }

type journeyKey struct{}

func (t sendOnce) RoundTrip(request *http.Request) (*http.Response, error) {
	j := &journey{}
	request = request.WithContext(httptrace.WithClientTrace(context.WithValue(request.Context(), journeyKey{}, j), &httptrace.ClientTrace{
		GotConn: func(got httptrace.GotConnInfo) {
			secure, ok := got.Conn.(*tls.Conn)
			j.http2.Store(ok && secure.ConnectionState().NegotiatedProtocol == "h2")
		},
		WroteHeaders: func() { j.written.Store(true) },
	}))
	if getBody := request.GetBody; getBody != nil {
		request.GetBody = func() (io.ReadCloser, error) {
			if !j.maySend(request.Method) {
				return nil, errResend
			}
			return getBody()
		}
	}
	return t.Transport.RoundTrip(request)
}

// maySend lets a written read go again over HTTP/2, which repeats one only when the server has turned it away.
func (j *journey) maySend(method string) bool {
	return !j.written.Load() || j.http2.Load() && method == http.MethodGet
}

func refuseResend(request *http.Request) (*url.URL, error) {
	if j, ok := request.Context().Value(journeyKey{}).(*journey); ok && !j.maySend(request.Method) {
		return nil, errResend
	}
	return http.ProxyFromEnvironment(request)
}

// connectionError is transient if a connection broke, and final if none could be made.
func (c *Client) connectionError(err error) *history.Error {
	var withURL *url.Error
	if errors.As(err, &withURL) {
		err = withURL.Err
	}
	var network *net.OpError
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded), errors.Is(err, errElsewhere):
		return &history.Error{Message: err.Error()}
	case errors.As(err, &network) && network.Op == "dial" && !errors.Is(err, syscall.ECONNRESET), strings.Contains(err.Error(), "tls: "):
		return &history.Error{Message: "no connection: " + err.Error()}
	}
	// The idle connections are likely to be as dead as this one.
	c.http.CloseIdleConnections()
	return &history.Error{Message: errResend.Error(), Transient: true}
}
