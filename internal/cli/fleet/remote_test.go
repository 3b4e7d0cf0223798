package fleet

import (
	"strings"
	"testing"

	"duegate/internal/cli"
	"duegate/internal/console"
	"duegate/internal/sandbox/rig"
)

func TestCommandsThroughTheServicePrintWhatTheyPrintOnTheStore(t *testing.T) {
	f := fleetStart(t)
	service, err := rig.Start(rig.Options{Store: f.db, Console: console.Beside})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(service.Close)
	f.ran("acme/api", "failure")
	f.ran("acme/web", "success")
	people, local := service.GitHub.People(), f.env
	remote := map[string]string{"DUEGATE_REMOTE": service.URL + "/console/", "HOME": t.TempDir()}
	f.env = remote
	_, stderr := f.cli(cli.ExitFailure, "status")
	f.has(stderr, "duegate login "+service.URL)
	people.SetDeviceFlow(false)
	_, stderr = f.cli(cli.ExitFailure, "login")
	f.has(stderr, "Enable Device Flow")
	people.SetDeviceFlow(true)
	people.AtBrowser(service.Operator)
	stdout, _ := f.cli(0, "login", service.URL)
	f.has(stdout, "Signed in as olga, an operator")

	f.cli(0, "pause", "--repo=acme/web", "--for=2h", "--reason=drill")
	for _, line := range []string{"status", "status --json", "why --repo=acme/web", "report", "report --csv", "log --json"} {
		f.env = local
		want, _ := f.cli(0, strings.Fields(line)...)
		f.env = remote
		if got, _ := f.cli(0, strings.Fields(line)...); got != want {
			t.Errorf("%s printed\n%s\nand on the store\n%s", line, got, want)
		}
	}
	f.cli(0, "logout")
	f.cli(cli.ExitFailure, "status")

	writer := people.Add("walt", "")
	people.Allow(writer, true, f.repos["acme/web"])
	remote["DUEGATE_USER_TOKEN"] = people.Token(writer)
	f.expectClocks(nil, "acme/web audit.yml audit")
	for _, line := range []string{"resume --repo=acme/web", "due --repo=acme/api", "resume"} {
		_, stderr = f.cli(cli.ExitFailure, strings.Fields(line)...)
		f.has(stderr, "only an operator")
	}
}
