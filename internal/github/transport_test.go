package github

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"duegate/internal/gate/history"
)

// link is a client and a server that speak one version of HTTP over TLS, with a connection already open between them.
type link struct {
	client *Client
	server *httptest.Server
	// arrivals counts the requests that reached the server after the first.
	arrivals atomic.Int32
	// hangUp makes the server drop the connection of the next request, once it has read it.
	hangUp atomic.Bool
	// closed has a value for each connection that the client has given up.
	closed chan struct{}
}

type watchedConn struct {
	net.Conn
	closed func()
}

func (c watchedConn) Close() error {
	defer c.closed()
	return c.Conn.Close()
}

func newLink(t *testing.T, version int) *link {
	l := &link{closed: make(chan struct{}, 8)}
	l.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if l.arrivals.Add(1); r.ProtoMajor != version || (len(body) > 0) != (r.Method == http.MethodPost) {
			t.Errorf("the server got %s over %s, with the body %q", r.Method, r.Proto, body)
		}
		if l.hangUp.Swap(false) {
			l.server.CloseClientConnections()
		}
		fmt.Fprint(w, "{}")
	}))
	l.server.EnableHTTP2 = version == 2
	l.server.StartTLS()
	t.Cleanup(l.server.Close)
	l.dial(t, l.server.URL)
	if err := l.send(t, http.MethodGet); err != nil {
		t.Fatal(err)
	}
	l.arrivals.Store(0)
	return l
}

func (l *link) dial(t *testing.T, url string) {
	var err error
	if l.client, err = New(url, nil, time.Now); err != nil {
		t.Fatal(err)
	}
	transport := l.client.http.Transport.(sendOnce).Transport
	transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool(), NextProtos: []string{"h2", "http/1.1"}}
	transport.TLSClientConfig.RootCAs.AddCert(l.server.Certificate())
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		return watchedConn{conn, sync.OnceFunc(func() { l.closed <- struct{}{} })}, err
	}
}

func (l *link) send(t *testing.T, method string) error {
	request := call{method: method, path: "anything"}
	if method == http.MethodPost {
		request.body = map[string]string{"ref": "main"}
	}
	_, err := l.client.send(t.Context(), request, &struct{}{})
	return err
}

func eachKindOfRequest(t *testing.T, test func(t *testing.T, l *link, method string)) {
	for _, version := range []int{1, 2} {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			t.Run(fmt.Sprintf("%s over HTTP %d", method, version), func(t *testing.T) { test(t, newLink(t, version), method) })
		}
	}
}

func wantTransient(t *testing.T, err error) {
	t.Helper()
	if failure, ok := errors.AsType[*history.Error](err); !ok || !failure.Transient || failure.Unsent {
		t.Errorf("got %#v, want a failure that was sent and may be retried", err)
	}
}

func TestAConnectionClosedWhileIdleIsNoFailure(t *testing.T) {
	eachKindOfRequest(t, func(t *testing.T, l *link, method string) {
		l.server.CloseClientConnections()
		<-l.closed
		if err := l.send(t, method); err != nil || l.arrivals.Load() != 1 {
			t.Errorf("got %v after %d arrivals, want an answer after one", err, l.arrivals.Load())
		}
	})
}

func TestARequestThatArrivedIsNotSilentlyRepeated(t *testing.T) {
	eachKindOfRequest(t, func(t *testing.T, l *link, method string) {
		l.hangUp.Store(true)
		if wantTransient(t, l.send(t, method)); l.arrivals.Load() != 1 {
			t.Errorf("it arrived %d times", l.arrivals.Load())
		}
	})
}

// turnAway serves one HTTP/2 connection by hand: it meets the first request with the frame, and answers no other.
func (l *link) turnAway(conn *tls.Conn, frame []byte) {
	const preface, headersFrame, settingsFrame = 24, 1, 4
	defer conn.Close()
	_, _ = io.CopyN(io.Discard, conn, preface)
	_, _ = conn.Write([]byte{0, 0, 0, settingsFrame, 0, 0, 0, 0, 0})
	for head := make([]byte, 9); ; {
		if _, err := io.ReadFull(conn, head); err != nil {
			return
		}
		_, _ = io.CopyN(io.Discard, conn, int64(head[0])<<16|int64(head[1])<<8|int64(head[2]))
		if head[3] == headersFrame {
			if l.arrivals.Add(1) > 1 {
				return
			}
			_, _ = conn.Write(frame)
		}
	}
}

// Left to itself, net/http sends a request again after either frame.
func TestOverHTTP2AReadThatIsTurnedAwayGoesAgainAndAWriteDoesNot(t *testing.T) {
	for name, frame := range map[string][]byte{
		"GOAWAY before its stream": {0, 0, 8, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0},
		"a protocol error":         {0, 0, 4, 3, 0, 0, 0, 0, 1, 0, 0, 0, 1},
	} {
		for method, arrivals := range map[string]int32{http.MethodGet: 2, http.MethodPost: 1} {
			t.Run(method+" and "+name, func(t *testing.T) {
				l := &link{closed: make(chan struct{}, 8), server: httptest.NewUnstartedServer(nil)}
				l.server.EnableHTTP2 = true
				l.server.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){
					"h2": func(_ *http.Server, conn *tls.Conn, _ http.Handler) { l.turnAway(conn, frame) },
				}
				l.server.StartTLS()
				t.Cleanup(l.server.Close)
				t.Cleanup(l.server.CloseClientConnections)
				l.dial(t, l.server.URL)
				if wantTransient(t, l.send(t, method)); l.arrivals.Load() != arrivals {
					t.Errorf("it arrived %d times, want %d", l.arrivals.Load(), arrivals)
				}
			})
		}
	}
}
