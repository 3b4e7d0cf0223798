//go:build integration

package functions_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
	"duegate/internal/store/dynamo"
)

// The release wrote table.json over three daily ticks of two workflows, of which the first audited. The functions run
// on the real clock, so its gates have the longest interval there is: their anchors prove a skip until August 2035.
const (
	releasedInterval = "3650d"
	releasedAnchor   = "2025-09-01T03:17:00Z"
	releasedAudit    = "1002"
	releasedRuns     = 6
)

// loadReleasedTable puts the items in as they are, past today's adapter, and returns their repository. GitHub has
// forgotten its runs, so only the table can know of them.
func loadReleasedTable(t *testing.T, s stack) *sandbox.Repo {
	t.Helper()
	text, err := os.ReadFile("../testdata/records/format-1/table.json")
	must(t, err)
	var scan struct {
		Items []map[string]struct {
			S, N string
			B    []byte
		}
	}
	must(t, json.Unmarshal(text, &scan))
	for _, written := range scan.Items {
		item := map[string]types.AttributeValue{}
		for name, value := range written {
			switch {
			case value.B != nil:
				item[name] = &types.AttributeValueMemberB{Value: value.B}
			case value.N != "":
				item[name] = &types.AttributeValueMemberN{Value: value.N}
			default:
				item[name] = &types.AttributeValueMemberS{Value: value.S}
			}
		}
		_, err := dynamodb.NewFromConfig(s.moto.Config).PutItem(t.Context(), &dynamodb.PutItemInput{TableName: new(table), Item: item})
		must(t, err)
	}
	repo := s.github.AddRepo("acme/widgets")
	for range releasedRuns {
		repo.Start(sandbox.Spec{}) // No later run may take one of their ids.
	}
	repo.ExpireHistory()
	return repo
}

func storedRecord(t *testing.T, s stack, repo *sandbox.Repo, file string) store.Document {
	t.Helper()
	record, err := dynamo.New(s.moto.Config, table).Get(t.Context(), store.Key{Partition: fmt.Sprint("repository/", repo.ID), Name: file})
	must(t, err)
	return record
}

func wantWrittenBack(t *testing.T, before, after store.Document) {
	t.Helper()
	if before.Format != 1 || after.Format != core.Format || after.Version == before.Version {
		t.Errorf("%s went from format %d and version %s to %d and %s; want it rewritten from 1 to %d",
			before.Key.Name, before.Format, before.Version, after.Format, after.Version, core.Format)
	}
}

func TestIntegrationChainOnATableThatTheReleaseWrote(t *testing.T) {
	s := startStack(t)
	repo, record := loadReleasedTable(t, s), rig.NewClient(s.record.URL)
	ask := func(interval, code, source, lastRun string) (*sandbox.Run, map[string]string) {
		t.Helper()
		run, result := tick(t, s, repo, "schedule", interval, "exit 0")
		answer := result.Job("gate").Outputs
		if answer["code"] != code || answer["source"] != source || answer["last_run_id"] != lastRun || answer["degraded"] != "false" ||
			(result.Job("audit") != nil) != (code == "due") {
			t.Fatalf("want %s from %s, citing run %s:\n%s", code, source, lastRun, result.Log)
		}
		must(t, record.Deliver(run))
		return run, answer
	}

	t.Log("decide is the first to meet an old record")
	released := storedRecord(t, s, repo, sandbox.DefaultFile)
	if _, answer := ask(releasedInterval, "not_due", "cache", releasedAudit); answer["last_run_at"] != releasedAnchor {
		t.Errorf("the anchor is %s, want %s", answer["last_run_at"], releasedAnchor)
	}
	if calls := repo.TakeCalls(); len(calls) > 0 {
		t.Errorf("a skip on the release's anchor cost the calls %q", calls)
	}
	wantWrittenBack(t, released, storedRecord(t, s, repo, sandbox.DefaultFile))
	audit, _ := ask("7d", "due", "github", releasedAudit)
	repo.ExpireHistory()
	ask("7d", "not_due", "cache", fmt.Sprint(audit.ID))

	t.Log("record is the first to meet one")
	const file = "weekly.yml"
	released = storedRecord(t, s, repo, file)
	audit = repo.Start(sandbox.Spec{File: file}).Finish(sandbox.Job("audit", "success", sandbox.Step("Audit", "success")))
	must(t, record.Deliver(audit))
	wantWrittenBack(t, released, storedRecord(t, s, repo, file))
	repo.ExpireHistory()
	answer, err := rig.NewClient(s.decide.URL).Decide(repo.Start(sandbox.Spec{File: file}), rig.Fields{"job": "audit", "step": "Audit"})
	if err != nil || answer.Code != core.NotDue || *answer.LastRunID != audit.ID {
		t.Errorf("decide = %+v, %v; want a skip that cites run %d", answer, err, audit.ID)
	}
}
