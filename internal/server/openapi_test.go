package server_test

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"duegate/internal/request"
	"duegate/internal/sandbox/rig"
)

var description = sync.OnceValues(func() (*openapi3.T, error) {
	doc, err := openapi3.NewLoader().LoadFromFile("../../docs/openapi.yaml")
	if err != nil {
		return nil, err
	}
	return doc, doc.Validate(context.Background())
})

// start brings up a service whose every exchange is held to docs/openapi.yaml.
func start(t *testing.T, options rig.Options) *rig.Rig {
	t.Helper()
	options.Wrap = func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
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
	r, err := rig.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

// conforms checks every answer, and every request that was accepted.
func conforms(r *http.Request, body []byte, reply *httptest.ResponseRecorder) error {
	doc, err := description()
	if err != nil {
		return err
	}
	path := doc.Paths.Find(r.URL.Path)
	if reply.Code == http.StatusNotFound && path == nil || reply.Code == http.StatusMethodNotAllowed && path.GetOperation(r.Method) == nil {
		return nil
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

func TestTheDescriptionCatchesADifference(t *testing.T) {
	const selection = `{"should_run": false, "selected": [], "decisions": [], "degraded": false, "warnings": []}`
	for _, c := range []struct{ request, answer, want string }{
		{`{"limit": 2}`, selection, ""},
		{`{"limt": 2}`, selection, "limt"},
		{`{}`, strings.Replace(selection, `"selected": []`, `"selected": null`, 1), "selected"},
	} {
		r := httptest.NewRequest(http.MethodPost, "/v1/select", nil)
		r.Header.Set("Content-Type", "application/json")
		reply := httptest.NewRecorder()
		reply.Header().Set("Content-Type", "application/json")
		reply.Body.WriteString(c.answer)
		if err := conforms(r, []byte(c.request), reply); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s answered with %s: got %v, want a fault that names %q", c.request, c.answer, err, c.want)
		}
	}
}
