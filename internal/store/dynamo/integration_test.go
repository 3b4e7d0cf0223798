//go:build integration

package dynamo_test

import (
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"duegate/internal/store"
	"duegate/internal/store/dynamo"
	"duegate/internal/testkit/emulator"
	"duegate/internal/testkit/storetest"
)

func TestIntegrationDynamoDB(t *testing.T) {
	moto := emulator.StartMoto(t)
	t.Run("contract", func(t *testing.T) {
		storetest.Run(t, func(t *testing.T) store.Store { return dynamo.New(moto.Config, newTable(t, moto)) })
	})
	t.Run("a table is made once, on demand and with expiry", func(t *testing.T) { testCreateTable(t, moto) })
	t.Run("another program's table is left alone", func(t *testing.T) { testForeignTable(t, moto) })
	t.Run("an item that was edited by hand is listed and can be removed", func(t *testing.T) { testEditedItems(t, moto) })
	t.Run("a missing table is named", func(t *testing.T) { testMissingTable(t, moto) })
	t.Run("reads are consistent and single writes plain", func(t *testing.T) { testRequests(t, moto) })
	t.Run("a retried write recognises itself", func(t *testing.T) { testLostAnswers(t, moto) })
}

func newTable(t *testing.T, moto *emulator.Moto) string {
	t.Helper()
	table := rand.Text()
	if created, err := dynamo.New(moto.Config, table).CreateTable(t.Context()); !created || err != nil {
		t.Fatalf("CreateTable = %v, %v", created, err)
	}
	return table
}

func expiry(t *testing.T, moto *emulator.Moto, table string) *types.TimeToLiveDescription {
	t.Helper()
	out, err := dynamodb.NewFromConfig(moto.Config).DescribeTimeToLive(t.Context(), &dynamodb.DescribeTimeToLiveInput{TableName: &table})
	if err != nil {
		t.Fatal(err)
	}
	return out.TimeToLiveDescription
}

func testCreateTable(t *testing.T, moto *emulator.Moto) {
	table := newTable(t, moto)
	if created, err := dynamo.New(moto.Config, table).CreateTable(t.Context()); created || err != nil {
		t.Errorf("a second CreateTable = %v, %v", created, err)
	}
	if ttl := expiry(t, moto, table); ttl.TimeToLiveStatus != types.TimeToLiveStatusEnabled || aws.ToString(ttl.AttributeName) != "expires_at" {
		t.Errorf("expiry is %s on %q", ttl.TimeToLiveStatus, aws.ToString(ttl.AttributeName))
	}
	out, err := dynamodb.NewFromConfig(moto.Config).DescribeTable(t.Context(), &dynamodb.DescribeTableInput{TableName: &table})
	if err != nil {
		t.Fatal(err)
	}
	if mode := out.Table.BillingModeSummary.BillingMode; mode != types.BillingModePayPerRequest {
		t.Errorf("billing is %s", mode)
	}
}

func testForeignTable(t *testing.T, moto *emulator.Moto) {
	_, err := dynamodb.NewFromConfig(moto.Config).CreateTable(t.Context(), &dynamodb.CreateTableInput{
		TableName:            new("orders"),
		BillingMode:          types.BillingModePayPerRequest,
		KeySchema:            []types.KeySchemaElement{{AttributeName: new("id"), KeyType: types.KeyTypeHash}},
		AttributeDefinitions: []types.AttributeDefinition{{AttributeName: new("id"), AttributeType: types.ScalarAttributeTypeS}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := dynamo.New(moto.Config, "orders").CreateTable(t.Context()); err == nil || !strings.Contains(err.Error(), "its keys") {
		t.Errorf("got %v, want an error about its keys", err)
	}
	if status := expiry(t, moto, "orders").TimeToLiveStatus; status != types.TimeToLiveStatusDisabled {
		t.Errorf("its expiry is now %s", status)
	}
}

func testEditedItems(t *testing.T, moto *emulator.Moto) {
	type text = types.AttributeValueMemberS
	one := &types.AttributeValueMemberN{Value: "1"}
	items := map[string]map[string]types.AttributeValue{
		"no version":           {"format": one},
		"an empty version":     {"format": one, "version": &text{}},
		"a number for version": {"format": one, "version": one},
		"no format":            {"version": &text{Value: "v"}},
		"text for format":      {"version": &text{Value: "v"}, "format": &text{Value: "one"}},
		"newer":                {"format": &types.AttributeValueMemberN{Value: "9"}},
	}
	table := newTable(t, moto)
	for name, item := range items {
		item["pk"], item["sk"], item["body"] = &text{Value: "p"}, &text{Value: name}, &types.AttributeValueMemberB{Value: []byte("{}")}
		if _, err := dynamodb.NewFromConfig(moto.Config).PutItem(t.Context(), &dynamodb.PutItemInput{TableName: &table, Item: item}); err != nil {
			t.Fatal(err)
		}
	}
	s := dynamo.New(moto.Config, table)
	for document, err := range s.List(t.Context(), "") {
		if delete(items, document.Key.Name); err != nil || document.Body != nil {
			t.Fatalf("listed %+v, %v; want a document with no body", document, err)
		}
		removal := store.Write{Document: document, Delete: true}
		removal.Format = 1
		first, again := s.Commit(t.Context(), removal), s.Commit(t.Context(), removal)
		if document.Key.Name == "newer" {
			if !errors.Is(first, store.ErrNewerFormat) {
				t.Errorf("removing a newer format gave %v", first)
			}
		} else if first != nil || !errors.Is(again, store.ErrConflict) {
			t.Errorf("%s: removing it gave %v, and then %v; want success, and then a conflict", document.Key.Name, first, again)
		}
	}
	if len(items) > 0 {
		t.Errorf("these were not listed: %v", items)
	}
}

func testMissingTable(t *testing.T, moto *emulator.Moto) {
	s := dynamo.New(moto.Config, "absent")
	errs := map[string]error{"Commit": s.Commit(t.Context(), fresh("a")), "Commit of two": s.Commit(t.Context(), fresh("a"), fresh("b"))}
	_, errs["Get"] = s.Get(t.Context(), fresh("a").Key)
	for _, partition := range []string{"", "p"} {
		for _, errs["List "+partition] = range s.List(t.Context(), partition) {
			break
		}
	}
	for _, call := range []string{"Get", "Commit", "Commit of two", "List ", "List p"} {
		if err := errs[call]; !errors.Is(err, dynamo.ErrNoTable) || !strings.Contains(err.Error(), `"absent"`) {
			t.Errorf("%s: got %v, want ErrNoTable with the name", call, err)
		}
	}
}

func testRequests(t *testing.T, moto *emulator.Moto) {
	s := dynamo.New(moto.Config, newTable(t, moto))
	earlier := len(moto.Calls())
	commit(t, s, fresh("a"))
	commit(t, s, store.Write{Document: get(t, s, "a"), Delete: true})
	commit(t, s, fresh("a"), fresh("b"))
	for _, partition := range []string{"p", ""} {
		for _, err := range s.List(t.Context(), partition) {
			if err != nil {
				t.Fatal(err)
			}
		}
	}

	var got []string
	for _, call := range moto.Calls()[earlier:] {
		summary := call.AccessKeyID + " " + call.Service + ":" + call.Operation
		if strings.Contains(string(call.Body), `"ConsistentRead":true`) {
			summary += " consistently"
		}
		got = append(got, summary)
	}
	want := []string{
		"test dynamodb:PutItem", "test dynamodb:GetItem consistently", "test dynamodb:DeleteItem",
		"test dynamodb:TransactWriteItems", "test dynamodb:Query consistently", "test dynamodb:Scan consistently",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// losingAnswers delivers every request, but turns the answer to each first attempt into a server error.
type losingAnswers struct{ requests int }

func (c *losingAnswers) Do(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultClient.Do(request)
	if c.requests++; err == nil && c.requests%2 == 1 {
		response.StatusCode = http.StatusInternalServerError
	}
	return response, err
}

func testLostAnswers(t *testing.T, moto *emulator.Moto) {
	table, client, cfg := newTable(t, moto), &losingAnswers{}, moto.Config.Copy()
	cfg.HTTPClient = client
	cfg.Retryer = func() aws.Retryer { return retry.AddWithMaxBackoffDelay(retry.NewStandard(), time.Nanosecond) }
	lossy, s := dynamo.New(cfg, table), dynamo.New(moto.Config, table)

	commit(t, lossy, fresh("a"))
	commit(t, lossy, store.Write{Document: get(t, s, "a")})
	commit(t, lossy, store.Write{Document: get(t, s, "a")}, fresh("b"))
	commit(t, lossy, store.Write{Document: get(t, s, "a"), Delete: true})
	if err := lossy.Commit(t.Context(), fresh("b")); !errors.Is(err, store.ErrConflict) {
		t.Errorf("retrying a write that did conflict: got %v", err)
	}
	if client.requests != 10 {
		t.Errorf("five commits made %d requests, want two each", client.requests)
	}
	if a, b := get(t, s, "a"), get(t, s, "b"); a.Version != "" || string(b.Body) != "b" {
		t.Errorf("the table holds %+v and %+v, want only b", a, b)
	}
}

func get(t *testing.T, s store.Store, name string) store.Document {
	t.Helper()
	document, err := s.Get(t.Context(), fresh(name).Key)
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func commit(t *testing.T, s store.Store, writes ...store.Write) {
	t.Helper()
	if err := s.Commit(t.Context(), writes...); err != nil {
		t.Fatal(err)
	}
}
