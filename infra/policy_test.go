//go:build integration

package infra_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"duegate/internal/testkit/emulator"
)

// permission is an IAM action on one resource.
type permission struct{ Action, Resource string }

// motoTables starts the ARN of every table in moto's account.
const motoTables = "arn:aws:dynamodb:us-east-1:123456789012:table/"

// IAM has no action for a transaction. It checks each item by the item's own kind.
var transactionActions = map[string]string{"Put": "PutItem", "Update": "UpdateItem", "Delete": "DeleteItem", "ConditionCheck": "ConditionCheckItem"}

// needs lists what IAM would demand of a call.
func needs(t testing.TB, call emulator.Call) []permission {
	t.Helper()
	var body struct {
		TableName     string
		SecretID      string
		TransactItems []map[string]struct{ TableName string }
	}
	must(t, json.Unmarshal(call.Body, &body))
	action := call.Service + ":" + call.Operation
	switch {
	case action == "dynamodb:TransactWriteItems":
		var needed []permission
		for _, item := range body.TransactItems {
			for kind, write := range item {
				needed = append(needed, permission{"dynamodb:" + transactionActions[kind], motoTables + write.TableName})
			}
		}
		return needed
	case call.Service == "dynamodb":
		return []permission{{action, motoTables + body.TableName}}
	default:
		return []permission{{action, body.SecretID}}
	}
}

// grants lists what a policy allows. A wildcard is taken literally, so it allows nothing.
func grants(t testing.TB, policy string) []permission {
	t.Helper()
	var document struct {
		Statement []struct {
			Effect           string
			Action, Resource []string
		}
	}
	must(t, json.Unmarshal([]byte(policy), &document))
	var granted []permission
	for _, statement := range document.Statement {
		if statement.Effect != "Allow" {
			t.Fatalf("this check cannot weigh the effect %q", statement.Effect)
		}
		for _, action := range statement.Action {
			for _, resource := range statement.Resource {
				granted = append(granted, permission{action, resource})
			}
		}
	}
	return granted
}

// denied lists what the calls need and the policy lacks.
func denied(t testing.TB, policy string, calls []emulator.Call) []permission {
	t.Helper()
	granted := grants(t, policy)
	var lacking []permission
	for _, call := range calls {
		for _, need := range needs(t, call) {
			if !slices.Contains(granted, need) && !slices.Contains(lacking, need) {
				lacking = append(lacking, need)
			}
		}
	}
	return lacking
}

func TestIntegrationPolicyCheckRefusesWhatIAMWould(t *testing.T) {
	policy := `{"Statement": [{"Effect": "Allow", "Action": ["dynamodb:PutItem", "dynamodb:TransactWriteItems"], "Resource": ["` + motoTables + `ours"]}]}`
	calls := []emulator.Call{
		{Service: "dynamodb", Operation: "PutItem", Body: []byte(`{"TableName": "ours"}`)},
		{Service: "dynamodb", Operation: "PutItem", Body: []byte(`{"TableName": "theirs"}`)},
		{Service: "dynamodb", Operation: "TransactWriteItems", Body: []byte(`{"TransactItems": [{"Put": {"TableName": "ours"}}, {"ConditionCheck": {"TableName": "ours"}}]}`)},
		{Service: "secretsmanager", Operation: "GetSecretValue", Body: []byte(`{"SecretId": "key"}`)},
	}
	want := []permission{
		{"dynamodb:PutItem", motoTables + "theirs"},
		{"dynamodb:ConditionCheckItem", motoTables + "ours"},
		{"secretsmanager:GetSecretValue", "key"},
	}
	if diff := cmp.Diff(want, denied(t, policy, calls)); diff != "" {
		t.Errorf("denied (-want +got):\n%s", diff)
	}
}
