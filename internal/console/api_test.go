package console_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"duegate/internal/sandbox"
	"duegate/internal/store"
	"duegate/internal/testkit/openapi"
)

// call is like [browser.get]. The world holds the exchange to docs/openapi.yaml.
func (w *world) call(token, route, body string, status int, parts ...string) {
	w.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request := must(http.NewRequestWithContext(w.t.Context(), method, w.URL+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+token)
	response := must(http.DefaultClient.Do(request)) //nolint:bodyclose // The next line closes it.
	defer response.Body.Close()
	reply := string(must(io.ReadAll(response.Body)))
	if response.StatusCode != status {
		w.t.Errorf("%s %s gave %d, not %d: %s", route, body, response.StatusCode, status, reply)
	}
	for _, part := range parts {
		if text, absent := strings.CutPrefix(part, "!"); strings.Contains(reply, text) == absent {
			w.t.Errorf("%s %s fails %q: %s", route, body, part, reply)
		}
	}
}

func TestEveryRouteOfTheAPIAnswersAsItIsDescribed(t *testing.T) {
	const (
		user, snapshot, controls = "GET /console/v1/user", "POST /console/v1/snapshot", "POST /console/v1/controls"
		api, everything          = `"selector": {"repository": "acme/api"}`, `{"spend": {}, "log": {"limit": 50}}`
		hour, day                = `"for": 3600000000000, "reason": "drill"`, `"for": 86400000000000, "reason": "drill"`
	)
	w := newWorld(t)
	token := func(person *sandbox.Person) string { return w.GitHub.People().Token(person) }
	reader, writer, operator := token(w.reader), token(w.writer), token(w.Operator)
	must(0, w.db.Commit(t.Context(), store.Write{Document: store.Document{Key: store.Key{Partition: "repository/77", Name: "torn.yml"}, Format: 1, Body: []byte("noise")}}))
	answered := map[string]bool{}
	for _, c := range []struct {
		token, route, body string
		status             int
		parts              []string
	}{
		{"", "GET /console/v1/app", "", 200, []string{"client_id", "!secret"}},
		{writer, user, "", 200, []string{`"login":"walt"`, `"writes":1`}},
		{"", user, "", 401, []string{"bad_token"}},
		{"ghu_of_another_app", snapshot, "{}", 401, []string{"bad_token"}},
		{reader, snapshot, `{"repo": "acme/api"}`, 400, []string{"repo"}},
		{reader, snapshot, `{"log": {"limit": 0}}`, 400, []string{"limit"}},
		{reader, snapshot, `{"repository": "acme/secret"}`, 200, []string{`"known":false`, "!clocks"}},
		{reader, controls, `{"action": "due", ` + api + `}`, 403, []string{"you can only read"}},
		{writer, controls, `{"action": "due", "selector": {"repository": "acme/secret"}}`, 404, []string{"not_found"}},
		{writer, controls, `{"action": "pause", ` + api + `}`, 400, []string{"reason"}},
		{writer, controls, `{"action": "due", ` + api + `}`, 200, []string{`"changed":1`}},
		{writer, controls, `{"action": "pause", ` + api + `, ` + day + `}`, 200, []string{`"by_writer":true`}},
		{writer, controls, `{"action": "pause", ` + api + `, ` + hour + `}`, 409, []string{"cuts_short"}},
		{operator, controls, `{"action": "pause", "selector": {"repository": "acme/a*"}, ` + day + `}`, 200, []string{`"clocks"`}},
		{operator, controls, `{"action": "pause", "cut_short": true, ` + api + `, ` + hour + `}`, 200, []string{`"replaced"`, `"wider"`}},
		{writer, controls, `{"action": "resume", ` + api + `}`, 403, []string{"only an operator"}},
		{writer, controls, `{"action": "pause", "cut_short": true, ` + api + `, ` + day + `}`, 403, []string{"only an operator"}},
		{operator, controls, `{"action": "pause", "selector": {"pool": "llm"}, ` + hour + `}`, 200, []string{`"matched":2`}},
		{operator, controls, `{"action": "resume"}`, 200, []string{`"matched":2`, `"within"`, `!"clocks"`}},
		{operator, controls, `{"action": "override", "selector": {"repository": "*"}, "interval": 86400000000000, ` + day + `}`, 200, []string{`"override"`, `"faults"`}},
		{reader, snapshot, everything, 200, []string{`"clocks"`, `"pools"`, `"pauses"`, `"spend"`, `"log"`, "!secret", "!torn", `!"refused":{"`}},
		{operator, snapshot, everything, 200, []string{"acme/secret", `"refused":{"llm":1}`, "torn.yml"}},
		{operator, controls, `{"action": "clear_override", ` + api + `}`, 200, []string{`"changed":1`}},
		{operator, controls, `{"action": "forget", ` + api + `}`, 200, []string{`"changed":1`}},
		{operator, controls, `{"action": "forget_damaged", "records": [{"Partition": "repository/77", "Name": "torn.yml"}]}`, 200, []string{`"changed":1`}},
		{operator, snapshot, `{"no_clocks": true, "log": {"limit": 3}}`, 200, []string{`"more_log":true`, `"record"`}},
		{writer, "DELETE /console/v1/user", "", 200, nil},
		{writer, user, "", 401, nil},
		{reader, "GET /console/v1/nothing", "", 404, []string{"not_found"}},
	} {
		w.call(c.token, c.route, c.body, c.status, c.parts...)
		answered[c.route] = answered[c.route] || c.status == http.StatusOK
	}
	w.GitHub.People().SetDown(true)
	w.call(operator, controls, `{"action": "resume"}`, 503, "github_unreachable")
	for path, item := range must(openapi.Description()).Paths.Map() {
		for method := range item.Operations() {
			if strings.HasPrefix(path, "/console/") && !answered[method+" "+path] {
				t.Errorf("%s %s was not tried", method, path)
			}
		}
	}
}
