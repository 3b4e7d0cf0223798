package openapi

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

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
