package setup

import (
	"strings"
	"testing"

	"duegate/internal/sandbox"
)

func TestSetupAsksToWriteIssuesOnlyWhenToldTo(t *testing.T) {
	w := setupNewWorld(t)
	w.env["DUEGATE_APP_PRIVATE_KEY"], w.env["DUEGATE_WEBHOOK_SECRET"] = sandbox.AppKeyPEM(), sandbox.WebhookSecret
	w.create("--app-id", "31", "--issues").expect(1, `lacks the permission "Issues: write"`)

	r := w.create("--org", "acme", "--issues")
	address := r.page()
	if _, page, _ := setupFetch(t, address, nil); !strings.Contains(page, "may read and write issues") {
		t.Errorf("the page does not say so:\n%s", page)
	}
	setupFetch(t, setupConfirm(t, address), nil)
	r.expect(0, "Created")
	if got := w.app.Settings().Permissions; got["issues"] != "write" || len(got) != 3 {
		t.Errorf("the App may %v", got)
	}
	if output := w.create("--app-id", "31", "--issues", "--force").expect(0, "Adopted"); strings.Contains(output, "does not need") {
		t.Errorf("the permission was called surplus:\n%s", output)
	}
}
