//go:build integration

package infra_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"

	"duegate/core"
	"duegate/internal/config/secrets"
	"duegate/internal/sandbox"
)

// playConsole signs in through the real function, and has it scan, pause and forget.
func (d *deployment) playConsole(github *sandbox.GitHub) {
	t, function := d.t, d.function("console")
	variables := function.Environment[0].Variables
	secret := fmt.Sprintf(`{"DUEGATE_CLIENT_ID": %q, "DUEGATE_CLIENT_SECRET": %q}`, sandbox.ClientID, sandbox.ClientSecret)
	must(t, secrets.New(d.moto.Config, variables["DUEGATE_SECRET_ARN"]).Write(t.Context(), []byte(secret)))

	// moto's API has no address that answers, so a proxy on loopback is the public one.
	proxy := &httputil.ReverseProxy{}
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	operator := github.People().Add("olga", "")
	settings := github.ConsoleSettings(front.URL, operator)
	variables["DUEGATE_PUBLIC_URL"], variables["DUEGATE_OPERATORS"] = front.URL, settings["DUEGATE_OPERATORS"]
	target, err := url.Parse(d.start("console").URL)
	must(t, err)
	proxy.Rewrite = func(r *httputil.ProxyRequest) { r.SetURL(target) }

	github.People().AtBrowser(operator)
	jar, _ := cookiejar.New(nil)
	call := func(method, path, body, want string) []byte {
		request, err := http.NewRequestWithContext(t.Context(), method, front.URL+"/console/"+path, strings.NewReader(body))
		must(t, err)
		request.Header.Set("Authorization", "Bearer "+github.People().Token(operator))
		response, err := (&http.Client{Jar: jar}).Do(request)
		must(t, err)
		defer response.Body.Close()
		reply, err := io.ReadAll(response.Body)
		if must(t, err); response.StatusCode != http.StatusOK || !bytes.Contains(reply, []byte(want)) {
			t.Fatalf("%s gave %s, without %q: %.2000s", path, response.Status, want, reply)
		}
		return reply
	}
	call(http.MethodGet, "", "", `<span id="viewer">olga`)
	var snapshot struct{ Clocks []core.Status }
	must(t, json.Unmarshal(call(http.MethodPost, "v1/snapshot", "{}", `"clocks"`), &snapshot))
	for _, clock := range snapshot.Clocks {
		call(http.MethodPost, "v1/controls", fmt.Sprintf(`{"action": "forget", "selector": {"repository_id": %d}}`, clock.RepositoryID), `"outcome"`)
	}
	call(http.MethodPost, "v1/controls", `{"action": "pause", "for": 1000000000, "reason": "drill"}`, `"changed":1`)
	call(http.MethodGet, "log", "", "drill")
	d.wantLeastPrivilege("console")
}
