//go:build integration

package emulator

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"
)

// ServeHTTP does an HTTP API's part: the request becomes a payload 2.0 event, and the function's answer the response.
func (l *Lambda) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	response, err := l.proxy(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	for name, value := range response.Headers {
		w.Header().Set(name, value)
	}
	for _, cookie := range response.Cookies {
		w.Header().Add("Set-Cookie", cookie)
	}
	w.WriteHeader(response.StatusCode)
	_, _ = io.WriteString(w, response.Body)
}

func (l *Lambda) proxy(r *http.Request) (events.APIGatewayV2HTTPResponse, error) {
	var response events.APIGatewayV2HTTPResponse
	event, err := httpEvent(r)
	if err != nil {
		return response, err
	}
	answer, err := l.Invoke(event)
	if err != nil {
		return response, err
	}
	if err := json.Unmarshal(answer, &response); err != nil || !response.IsBase64Encoded {
		return response, err
	}
	body, err := base64.StdEncoding.DecodeString(response.Body)
	response.Body = string(body)
	return response, err
}

func httpEvent(r *http.Request) (events.APIGatewayV2HTTPRequest, error) {
	body, err := io.ReadAll(r.Body)
	event := events.APIGatewayV2HTTPRequest{
		Version:        "2.0",
		RouteKey:       "$default",
		RawPath:        r.URL.EscapedPath(),
		RawQueryString: r.URL.RawQuery,
		Headers:        map[string]string{"host": r.Host},
		Body:           string(body),
		RequestContext: events.APIGatewayV2HTTPRequestContext{
			RouteKey:   "$default",
			Stage:      "$default",
			DomainName: r.Host,
			TimeEpoch:  time.Now().UnixMilli(),
			HTTP:       events.APIGatewayV2HTTPRequestContextHTTPDescription{Method: r.Method, Path: r.URL.Path, Protocol: r.Proto, SourceIP: "127.0.0.1"},
		},
	}
	for name, values := range r.Header {
		event.Headers[strings.ToLower(name)] = strings.Join(values, ",")
	}
	if cookies, sent := event.Headers["cookie"]; sent {
		event.Cookies = strings.Split(cookies, "; ")
		delete(event.Headers, "cookie")
	}
	// API Gateway encodes any body that it does not take for text, a form's included.
	if kind := r.Header.Get("Content-Type"); len(body) > 0 && !strings.HasPrefix(kind, "application/json") && !strings.HasPrefix(kind, "text/") {
		event.Body, event.IsBase64Encoded = base64.StdEncoding.EncodeToString(body), true
	}
	return event, err
}

// ScheduledEvent is what an EventBridge rule with a schedule sends to its target.
func ScheduledEvent() events.EventBridgeEvent {
	return events.EventBridgeEvent{
		Version:    "0",
		ID:         "00000000-0000-4000-8000-000000000000",
		DetailType: "Scheduled Event",
		Source:     "aws.events",
		AccountID:  "123456789012",
		Time:       time.Now().UTC().Truncate(time.Second),
		Region:     region,
		Resources:  []string{"arn:aws:events:" + region + ":123456789012:rule/duegate-sweep"},
		Detail:     json.RawMessage("{}"),
	}
}
