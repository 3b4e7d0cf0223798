// Package openapi holds a service's real exchanges to docs/openapi.yaml.
package openapi

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"duegate/internal/request"
)

// Description is the file, if it is valid.
var Description = sync.OnceValues(func() (*openapi3.T, error) {
	doc, err := openapi3.NewLoader().LoadFromFile(locate())
	if err != nil {
		return nil, err
	}
	return doc, doc.Validate(context.Background())
})

// locate climbs from the test's own folder, however deep that is.
func locate() string {
	found := filepath.Join("docs", "openapi.yaml")
	for range 5 {
		if _, err := os.Stat(found); err != nil {
			found = filepath.Join("..", found)
		}
	}
	return found
}

// Hold wraps a handler, and fails the test for each exchange under a prefix that differs from the description.
func Hold(t *testing.T, prefix string) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasPrefix(r.URL.Path, prefix) {
				next.ServeHTTP(w, r)
				return
			}
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			r.Header.Del("Accept-Encoding") // The reply must be read here.
			reply := httptest.NewRecorder()
			next.ServeHTTP(reply, r)
			if err := conforms(r, body, reply); err != nil {
				t.Errorf("%s %s differs from the API's description: %v", r.Method, r.URL.Path, err)
			}
			maps.Copy(w.Header(), reply.Header())
			w.WriteHeader(reply.Code)
			_, _ = reply.Body.WriteTo(w)
		})
	}
}

// conforms checks every answer, and every request that was accepted.
func conforms(r *http.Request, body []byte, reply *httptest.ResponseRecorder) error {
	doc, err := Description()
	if err != nil {
		return err
	}
	path := doc.Paths.Find(r.URL.Path)
	if reply.Code == http.StatusNotFound && path == nil || reply.Code == http.StatusMethodNotAllowed && path.GetOperation(r.Method) == nil {
		return nil
	}
	if path == nil || path.GetOperation(r.Method) == nil {
		return fmt.Errorf("it has no such route, which answered %d", reply.Code)
	}
	text, _ := request.DecodeText(body)
	r.Body = io.NopCloser(bytes.NewReader(bytes.TrimSpace(text)))
	options := &openapi3filter.Options{IncludeResponseStatus: true, AuthenticationFunc: openapi3filter.NoopAuthenticationFunc}
	input := &openapi3filter.RequestValidationInput{
		Request: r, Options: options,
		Route: &routers.Route{Spec: doc, Path: r.URL.Path, PathItem: path, Method: r.Method, Operation: path.GetOperation(r.Method)},
	}
	if reply.Code == http.StatusOK {
		if err := openapi3filter.ValidateRequest(r.Context(), input); err != nil {
			return err
		}
	}
	return openapi3filter.ValidateResponse(r.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Options: options,
		Status: reply.Code, Header: reply.Header(), Body: io.NopCloser(bytes.NewReader(reply.Body.Bytes())),
	})
}
