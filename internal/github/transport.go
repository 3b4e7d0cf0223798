package github

import (
	"context"
	"errors"
	"net"
	"net/http"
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

// sendOnce stops net/http from silently repeating a request whose reused connection was reset, which would escape the
// retry budget. The transport has no switch for that, but it asks for a proxy before every send.
type sendOnce struct{ *http.Transport }

type sendsKey struct{}

func (t sendOnce) RoundTrip(request *http.Request) (*http.Response, error) {
	return t.Transport.RoundTrip(request.WithContext(context.WithValue(request.Context(), sendsKey{}, new(atomic.Int32))))
}

func refuseResend(request *http.Request) (*url.URL, error) {
	if sends, ok := request.Context().Value(sendsKey{}).(*atomic.Int32); ok && sends.Add(1) > 1 {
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
