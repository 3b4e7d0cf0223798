package action

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"duegate/internal/request"
)

const (
	attempts     = 3
	connectLimit = 5 * time.Second
	tokenLimit   = 10 * time.Second
	// answerLimit is a little over the 25 seconds in which the service answers, whatever hangs behind it.
	answerLimit   = 30 * time.Second
	largestAnswer = 32 << 20
)

// client follows no redirect, so that a token goes only where the workflow sent it.
var client = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: connectLimit}).DialContext},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// problem is an exchange that failed. Its status is zero if nothing came back.
type problem struct {
	status int
	text   string
}

func (p *problem) mayPass() bool {
	return p.status == http.StatusTooManyRequests || p.status < 300 || p.status >= 500
}

// trouble is why the service gave no answer, in whole sentences.
type trouble string

func (t trouble) Error() string { return string(t) }

// askService returns the service's answer or its refusal. An error is trouble, which on-error settles.
func (s Step) askService(ctx context.Context, q question) (answer, error) {
	token, err := s.identityToken(ctx, cmp.Or(q.given["audience"], "duegate"))
	if err != nil {
		return answer{}, err
	}
	method, address := http.MethodPost, q.url()+"/v1/"+string(q.mode)
	body, _ := json.Marshal(q.posted()) // It holds only strings.
	if q.mode == request.Showing {
		method, address, body = http.MethodGet, address+"?answers=true&limit=1000", nil
	}
	var a answer
	p := s.withRetries(ctx, func() (p *problem) {
		if a.object, p = send(ctx, answerLimit, method, address, token, body); p == nil && !a.fits(q.mode) {
			return &problem{http.StatusOK, "HTTP 200, but not an answer of duegate's"}
		}
		return p
	})
	switch {
	case p == nil:
		return a, nil
	case p.status == http.StatusUnauthorized || p.status == http.StatusForbidden:
		return answer{}, trouble(fmt.Sprintf("The service did not accept the OIDC token (%s).", p.text))
	case p.mayPass() || p.status < 400:
		return answer{}, trouble(fmt.Sprintf("The service gave no answer (%s).", p.text))
	}
	return refusal(q.mode, fmt.Sprintf("The service refused the request (%s).", p.text)), nil
}

func (s Step) identityToken(ctx context.Context, audience string) (token string, err error) {
	address, bearer := s.Env("ACTIONS_ID_TOKEN_REQUEST_URL"), s.Env("ACTIONS_ID_TOKEN_REQUEST_TOKEN")
	if address == "" || bearer == "" {
		return "", trouble(`This job has no OIDC token to show the service: give it "permissions: id-token: write".`)
	}
	separator := "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	address += separator + "audience=" + url.QueryEscape(audience)
	p := s.withRetries(ctx, func() *problem {
		reply, p := send(ctx, tokenLimit, http.MethodGet, address, bearer, nil)
		if token, _ = reply["value"].(string); p == nil && token == "" {
			return &problem{http.StatusOK, "HTTP 200 without a token"}
		}
		return p
	})
	if p != nil {
		return "", trouble(fmt.Sprintf("GitHub gave this job no OIDC token (%s).", p.text))
	}
	return token, nil
}

// withRetries may ask twice: a run that holds a grant gets the same answer again and is charged once, and a report of cost
// replaces the one before it.
func (s Step) withRetries(ctx context.Context, try func() *problem) *problem {
	for attempt := 1; ; attempt++ {
		p := try()
		if p == nil || !p.mayPass() {
			return p
		}
		if attempt == attempts || s.Sleep(ctx, time.Duration(attempt)*time.Second) != nil {
			return &problem{p.status, fmt.Sprintf("%s; %d attempts", p.text, attempt)}
		}
	}
}

// send returns the body of a 200, which is nil unless it is one JSON object.
func send(ctx context.Context, limit time.Duration, method, address, bearer string, body []byte) (object, *problem) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	status, text, err := exchange(ctx, method, address, bearer, body)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if err != nil {
		return nil, &problem{text: err.Error()}
	}
	reply := decodeObject(text)
	if status == http.StatusOK {
		return reply, nil
	}
	p := &problem{status, fmt.Sprint("HTTP ", status)}
	if message := cmp.Or(objectOf(reply["error"]).text("message"), reply.text("message")); message != "" {
		p.text += ": " + strings.TrimSuffix(shortened(message, 1000), ".")
	}
	return nil, p
}

func exchange(ctx context.Context, method, address, bearer string, body []byte) (status int, text []byte, err error) {
	r, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	r.Header = http.Header{"Authorization": {"Bearer " + bearer}, "Content-Type": {"application/json"}, "User-Agent": {"duegate-action"}}
	response, err := client.Do(r)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	text, err = io.ReadAll(io.LimitReader(response.Body, largestAnswer))
	return response.StatusCode, text, err
}
