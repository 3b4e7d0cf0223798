//go:build integration

package fleet

import (
	"strings"
	"testing"

	"duegate/internal/cli"
	"duegate/internal/store/dynamo"
	"duegate/internal/testkit/emulator"
)

func TestIntegrationFleetCommandsOnDynamoDB(t *testing.T) {
	moto := emulator.StartMoto(t)
	for _, variable := range moto.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	table := dynamo.New(moto.Config, "clocks")
	f := fleetStartOn(t, table, map[string]string{"DUEGATE_TABLE": "clocks"})
	for _, command := range fleetCommands {
		_, stderr := f.cli(cli.ExitFailure, command...)
		f.has(stderr, `"clocks"`, "no such table")
	}
	if created, err := table.CreateTable(t.Context()); err != nil || !created {
		t.Fatalf("the table was already there, or cannot be made: %v", err)
	}

	f.ran("acme/api", "success")
	f.expectClocks([]string{"--health=ok"}, "acme/api audit.yml audit")
	stdout, _ := f.cli(0, "pause", "--for=1h", "--reason=drill")
	f.has(stdout, "the table clocks")
	f.expectPaused("acme/web", true)
	f.cli(0, "resume")
	f.expectPaused("acme/web", false)
	f.cli(0, "forget", "--repo=acme/api", "--yes")
	f.expectClocks(nil, "acme/web audit.yml audit")
}
