package setup

import (
	"strings"
	"testing"

	"duegate/internal/sandbox"
)

func TestSetupAsksToWriteActionsOnlyWhenToldTo(t *testing.T) {
	w := setupNewWorld(t)
	w.env["DUEGATE_APP_PRIVATE_KEY"], w.env["DUEGATE_WEBHOOK_SECRET"] = sandbox.AppKeyPEM(), sandbox.WebhookSecret
	w.create("--app-id", "31", "--starts").expect(1, `lacks the permission "Actions: write"`)

	r := w.create("--org", "acme", "--starts")
	address := r.page()
	if _, page, _ := setupFetch(t, address, nil); !strings.Contains(page, "cancel, re-run or delete runs") || strings.Contains(page, "issues") {
		t.Errorf("the page does not say what it allows:\n%s", page)
	}
	setupFetch(t, setupConfirm(t, address), nil)
	r.expect(0, "DUEGATE_STARTS=true")
	if got := w.app.Settings().Permissions; got["actions"] != "write" || len(got) != 2 {
		t.Errorf("the App may %v", got)
	}
	w.create("--app-id", "31", "--force").expect(0, "does not need (actions: write)")
}
