package notify

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"duegate/internal/notices/notice"
)

// poster keeps no connection: an hour passes between posts, and a dead one would leave a message in doubt.
var poster = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, ForceAttemptHTTP2: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// endpoint is a URL that takes JSON.
type endpoint struct {
	url string
	now func() time.Time
}

func (e endpoint) post(ctx context.Context, body []byte, header map[string]string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return &notice.Refusal{Reason: "its URL is not usable"}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "duegate")
	for name, value := range header {
		request.Header.Set(name, value)
	}
	response, err := poster.Do(request)
	if err != nil {
		return connectionFault(err)
	}
	defer response.Body.Close()
	status := response.StatusCode
	reason := fmt.Sprintf("it answered HTTP %d (%s)", status, http.StatusText(status))
	switch {
	case status/100 == 2:
		return nil
	case status == http.StatusTooManyRequests:
		return &notice.Refusal{Reason: reason, Wait: e.retryAfter(response.Header.Get("Retry-After"))}
	case status == http.StatusBadGateway, status == http.StatusGatewayTimeout:
		return errors.New(reason) // A gateway does not know what became of it.
	case status == http.StatusRequestEntityTooLarge:
		return &notice.Refusal{Reason: reason, TooLarge: true}
	case status/100 == 3:
		reason += ", and no redirect is followed: give the final URL"
	case status == http.StatusNotFound, status == http.StatusGone:
		reason += ": replace or remove it in DUEGATE_NOTIFY"
	}
	return &notice.Refusal{Reason: reason}
}

func (e endpoint) retryAfter(header string) time.Duration {
	const shortest, unnamed = time.Second, 5 * time.Second
	if seconds, err := strconv.ParseInt(header, 10, 32); err == nil {
		return max(time.Duration(seconds)*time.Second, shortest)
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(date.Sub(e.now()), shortest)
	}
	return unnamed
}

// connectionFault uses only its own words, since the error's name the URL or its host.
func connectionFault(err error) error {
	var lookup *net.DNSError
	var certificate *tls.CertificateVerificationError
	var network *net.OpError
	switch {
	case errors.As(err, &lookup):
		return &notice.Refusal{Reason: "its host's name could not be resolved"}
	case errors.As(err, &certificate):
		return &notice.Refusal{Reason: "its TLS certificate is not trusted"}
	case errors.Is(err, http.ErrSchemeMismatch):
		return &notice.Refusal{Reason: "it does not speak TLS"}
	case errors.As(err, &network) && (network.Op == "dial" || network.Op == "proxyconnect"):
		return &notice.Refusal{Reason: "no connection could be made"}
	case errors.Is(err, context.Canceled):
		return errors.New("the sweep was interrupted")
	case errors.Is(err, context.DeadlineExceeded):
		return errors.New("it did not answer in time")
	}
	return errors.New("the connection broke before it answered")
}
