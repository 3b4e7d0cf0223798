package doctor

import (
	"testing"

	"duegate/internal/config"
	"duegate/internal/console"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

func TestTheConsolesCredentialsAndCallbackAreChecked(t *testing.T) {
	r, err := rig.Start(rig.Options{Console: console.Beside})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	for want, c := range map[string]struct{ secret, url string }{
		"console": {sandbox.ClientSecret, r.URL}, "console-credentials": {"old", r.URL}, "console-callback": {sandbox.ClientSecret, "https://other.example"},
	} {
		e := &exam{Doctor: Doctor{ServiceURL: r.URL}, settings: config.Settings{
			GitHubAPIURL: r.GitHub.URL, PublicURL: c.url, Secrets: config.Secrets{ClientID: sandbox.ClientID, ClientSecret: c.secret},
		}}
		if e.checkConsole(t.Context()); len(e.findings) != 1 || e.findings[0].ID != want {
			t.Errorf("want %s, got %+v", want, e.findings)
		}
	}
}
