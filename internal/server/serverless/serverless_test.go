package serverless

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"

	"duegate/internal/config"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

func TestEvents(t *testing.T) {
	var log bytes.Buffer
	r, err := rig.Start(rig.Options{Log: &log})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	run := r.GitHub.AddRepo("acme/shop").Start(sandbox.Spec{})
	delivery, _ := sandbox.Delivery(r.URL, run.Payload())
	headers := rig.Fields{
		"authorization": "Bearer " + run.Token(), "x-github-event": "ping", "x-hub-signature-256": delivery.Header.Get("X-Hub-Signature-256"),
	}
	post := func(stage, path, body string, encoded bool) rig.Fields {
		return rig.Fields{
			"version": "2.0", "rawPath": path, "headers": headers, "body": body, "isBase64Encoded": encoded,
			"requestContext": rig.Fields{"stage": stage, "http": rig.Fields{"method": http.MethodPost}},
		}
	}
	encode, schedule := base64.StdEncoding.EncodeToString, rig.Fields{"source": "aws.events", "detail-type": "Scheduled Event"}
	for _, c := range []struct {
		role  config.Role
		event rig.Fields
		want  string
	}{
		{config.Decide, post("$default", "/v1/decide", `{"scope": "a"}`, false), `"scope":"a"`},
		{config.Decide, post("live", "/live/v1/decide", encode([]byte("\ufeff{\"scope\": \"b\"}\r\n")), true), `"scope":"b"`},
		{config.Decide, post("$default", "/v1/decide", "not base64!", true), "bad_request"},
		{config.Decide, post("$default", "/v1/decide", strings.Repeat(" ", 1<<20+1), false), "too_large"},
		{config.Decide, post("$default", "/v1/webhook", "", false), "not_found"},
		{config.Decide, schedule, "neither"},
		{config.Record, post("$default", "/v1/webhook", encode(run.Payload()), true), "ignored"},
		{config.Record, post("$default", "/v1/decide", "", false), "not_found"},
		{config.Record, schedule, `"msg":"sweep"`},
	} {
		var e event
		if text, _ := json.Marshal(c.event); json.Unmarshal(text, &e) != nil {
			t.Fatalf("cannot decode %s", text)
		}
		r.Handler.Role = c.role
		log.Reset()
		response, err := invoke(t.Context(), r.Handler, r.Handler, e)
		got := response.Body
		if err != nil {
			got = err.Error()
		} else if got == "" {
			got = log.String()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("role %d, %v: got %q, want %q", c.role, c.event["rawPath"], got, c.want)
		}
	}
}

func TestTheQueryReachesTheHandler(t *testing.T) {
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.Query()) })
	response := serve(t.Context(), echo, events.APIGatewayV2HTTPRequest{RawPath: "/v1/status", RawQueryString: "limit=2&after=a%2Fb"})
	if want := "map[after:[a/b] limit:[2]]"; response.Body != want {
		t.Errorf("the handler saw %s, want %s", response.Body, want)
	}
}
