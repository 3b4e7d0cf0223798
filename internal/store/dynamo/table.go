package dynamo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

const tableWait = 2 * time.Minute

// CreateTable creates the table, on demand and with expiry on, and waits until it can be used.
// It is safe to repeat, and finishes the work of an earlier call that was cut short.
func (s *Store) CreateTable(ctx context.Context) (created bool, err error) {
	_, err = s.client.CreateTable(ctx, &dynamodb.CreateTableInput{
		TableName:   &s.table,
		BillingMode: types.BillingModePayPerRequest,
		KeySchema: []types.KeySchemaElement{
			{AttributeName: new(attrPartition), KeyType: types.KeyTypeHash},
			{AttributeName: new(attrName), KeyType: types.KeyTypeRange},
		},
		AttributeDefinitions: []types.AttributeDefinition{
			{AttributeName: new(attrPartition), AttributeType: types.ScalarAttributeTypeS},
			{AttributeName: new(attrName), AttributeType: types.ScalarAttributeTypeS},
		},
	})
	_, exists := errors.AsType[*types.ResourceInUseException](err)
	if err != nil && !exists {
		return false, s.failure("create", err)
	}
	if err := s.awaitOwnTable(ctx); err != nil {
		return !exists, s.failure("use", err)
	}
	if err := s.enableExpiry(ctx); err != nil {
		return !exists, s.failure("turn on expiry in", err)
	}
	return !exists, nil
}

// awaitOwnTable refuses a table with other keys: it is someone else's, and expiry could delete their items.
func (s *Store) awaitOwnTable(ctx context.Context) error {
	waiter := dynamodb.NewTableExistsWaiter(s.client, func(o *dynamodb.TableExistsWaiterOptions) {
		o.MinDelay, o.MaxDelay = time.Second, 5*time.Second
	})
	out, err := waiter.WaitForOutput(ctx, &dynamodb.DescribeTableInput{TableName: &s.table}, tableWait)
	if err != nil {
		return err
	}
	if !hasKey(out.Table, attrPartition, types.KeyTypeHash) || !hasKey(out.Table, attrName, types.KeyTypeRange) {
		return fmt.Errorf("it exists, but its keys are not the strings %s and %s", attrPartition, attrName)
	}
	return nil
}

func hasKey(table *types.TableDescription, name string, role types.KeyType) bool {
	return slices.ContainsFunc(table.KeySchema, func(key types.KeySchemaElement) bool {
		return aws.ToString(key.AttributeName) == name && key.KeyType == role
	}) && slices.ContainsFunc(table.AttributeDefinitions, func(attribute types.AttributeDefinition) bool {
		return aws.ToString(attribute.AttributeName) == name && attribute.AttributeType == types.ScalarAttributeTypeS
	})
}

// enableExpiry asks first, because DynamoDB refuses to turn on what is on.
func (s *Store) enableExpiry(ctx context.Context) error {
	out, err := s.client.DescribeTimeToLive(ctx, &dynamodb.DescribeTimeToLiveInput{TableName: &s.table})
	if err != nil {
		return err
	}
	if ttl := out.TimeToLiveDescription; ttl != nil &&
		(ttl.TimeToLiveStatus == types.TimeToLiveStatusEnabled || ttl.TimeToLiveStatus == types.TimeToLiveStatusEnabling) {
		if attribute := aws.ToString(ttl.AttributeName); attribute != attrExpiresAt {
			return fmt.Errorf("its items expire by %q, not by %q", attribute, attrExpiresAt)
		}
		return nil
	}
	_, err = s.client.UpdateTimeToLive(ctx, &dynamodb.UpdateTimeToLiveInput{
		TableName:               &s.table,
		TimeToLiveSpecification: &types.TimeToLiveSpecification{AttributeName: new(attrExpiresAt), Enabled: new(true)},
	})
	return err
}
