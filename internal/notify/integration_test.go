//go:build integration

package notify_test

import (
	"testing"

	"duegate/internal/store/dynamo"
	"duegate/internal/testkit/emulator"
)

func TestIntegrationOneIssueFollowsAWorkflowsFaultsOnDynamoDB(t *testing.T) {
	moto := emulator.StartMoto(t)
	table := dynamo.New(moto.Config, "duegate")
	if _, err := table.CreateTable(t.Context()); err != nil {
		t.Fatal(err)
	}
	playAnIssuesLife(track(t, table, ""))
}
