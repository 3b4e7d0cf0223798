// Package serverless runs the service on Lambda, behind an HTTP API with payload format 2.0.
package serverless

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"

	"duegate/internal/app"
	"duegate/internal/config"
	"duegate/internal/server"
	"duegate/internal/wait"
)

// Main starts a function, or exits with the setting that stops it.
func Main(role config.Role) {
	MainBehind(role, func(handler *server.Handler) (http.Handler, error) { return handler, nil })
}

// MainBehind is Main with further routes in front of the service's. Only the function that has them links their code.
func MainBehind(role config.Role, front func(*server.Handler) (http.Handler, error)) {
	log := slog.New(slog.NewJSONHandler(os.Stdout, nil))
	slog.SetDefault(log)
	handler, err := app.Process{Role: role, Getenv: os.Getenv, Log: log, Now: time.Now, Sleep: wait.Sleep}.Start(context.Background())
	var routes http.Handler
	if err == nil {
		routes, err = front(handler)
	}
	if err != nil {
		log.Error("cannot start", "error", err.Error())
		os.Exit(1)
	}
	lambda.Start(func(ctx context.Context, e event) (events.APIGatewayV2HTTPResponse, error) {
		return invoke(ctx, handler, routes, e)
	})
}

// event is an HTTP request, or EventBridge's call for a sweep or for the timer. A caller over HTTP cannot set Source.
type event struct {
	events.APIGatewayV2HTTPRequest
	Source string `json:"source"`
}

// timerSource is in the constant input that the timer's rule gives in place of the scheduled event.
const timerSource = "duegate.timer"

func invoke(ctx context.Context, handler *server.Handler, routes http.Handler, e event) (events.APIGatewayV2HTTPResponse, error) {
	switch {
	case e.RequestContext.HTTP.Method != "":
		return serve(ctx, routes, e.APIGatewayV2HTTPRequest), nil
	case handler.Role == config.Record && e.Source == timerSource:
		return events.APIGatewayV2HTTPResponse{StatusCode: http.StatusOK}, handler.Timer(ctx)
	case handler.Role == config.Record && (e.Source == "aws.events" || e.Source == "aws.scheduler"):
		return events.APIGatewayV2HTTPResponse{StatusCode: http.StatusOK}, handler.Sweep(ctx)
	}
	return events.APIGatewayV2HTTPResponse{}, errors.New("the event is neither an HTTP request in payload format 2.0 nor record's schedule")
}

func serve(ctx context.Context, handler http.Handler, e events.APIGatewayV2HTTPRequest) events.APIGatewayV2HTTPResponse {
	var body io.Reader = strings.NewReader(e.Body)
	if e.IsBase64Encoded {
		body = base64.NewDecoder(base64.StdEncoding, body)
	}
	path := e.RawPath
	if rest, staged := strings.CutPrefix(path, "/"+e.RequestContext.Stage+"/"); staged && e.RequestContext.Stage != "$default" {
		path = "/" + rest
	}
	request := &http.Request{
		Method: e.RequestContext.HTTP.Method, URL: &url.URL{Path: path, RawQuery: e.RawQueryString},
		Header: http.Header{}, Body: io.NopCloser(body), ContentLength: -1,
	}
	for name, value := range e.Headers {
		request.Header.Set(name, value)
	}
	// The gateway carries cookies apart from the other headers, both ways.
	for _, cookie := range e.Cookies {
		request.Header.Add("Cookie", cookie)
	}
	request.Host = request.Header.Get("Host")
	reply := &buffer{header: http.Header{}, status: http.StatusOK}
	handler.ServeHTTP(reply, request.WithContext(ctx))
	headers, cookies := map[string]string{}, reply.header.Values("Set-Cookie")
	reply.header.Del("Set-Cookie")
	for name, values := range reply.header {
		headers[name] = strings.Join(values, ",")
	}
	response := events.APIGatewayV2HTTPResponse{StatusCode: reply.status, Headers: headers, Cookies: cookies, Body: reply.String()}
	if response.IsBase64Encoded = headers["Content-Encoding"] != ""; response.IsBase64Encoded {
		response.Body = base64.StdEncoding.EncodeToString(reply.Bytes())
	}
	return response
}

// buffer holds a whole reply, since an HTTP API cannot stream.
type buffer struct {
	bytes.Buffer
	header http.Header
	status int
}

func (b *buffer) Header() http.Header    { return b.header }
func (b *buffer) WriteHeader(status int) { b.status = status }
