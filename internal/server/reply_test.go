package server_test

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

func TestAReplyTooLargeForLambdaSaysSo(t *testing.T) {
	r := start(t, rig.Options{})
	repo, fields, scopes := r.GitHub.AddRepo("acme/shop"), maps.Clone(audit), make([]string, 1000)
	for i := range scopes {
		scopes[i] = fmt.Sprint(strings.Repeat("a", 150), i)
	}
	fields["candidates"], fields["limit"], fields["job"] = scopes, 1, strings.Repeat("b", 200)
	for i := range 9 {
		must(r.Select(repo.Start(sandbox.Spec{File: fmt.Sprint("audit-", i, ".yml")}), fields))
	}
	token := repo.Start(sandbox.Spec{}).Token()
	if reply := must(r.Send(http.MethodGet, "/v1/status", token, nil)); reply.Status != http.StatusOK || len(reply.Body) < 6_000_000 {
		t.Fatalf("serve answered %d with %d bytes, want 200 with over 6 MB", reply.Status, len(reply.Body))
	}
	r.Handler.Function = "duegate-decide"
	wantRefusal(t, must(r.Send(http.MethodGet, "/v1/status", token, nil)), 500, "reply_too_large")
}
