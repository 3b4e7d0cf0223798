package dynamo

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go/middleware"

	"duegate/internal/store"
)

// A refusal brings back the stored item, which tells a conflict from a newer format with no second read.
const returnStored = types.ReturnValuesOnConditionCheckFailureAllOld

// Commit implements store.Store. A single write goes without a transaction, which would cost twice as much.
func (s *Store) Commit(ctx context.Context, writes ...store.Write) error {
	err := store.Validate(writes)
	switch {
	case err != nil || len(writes) == 0:
		return err
	case len(writes) > 1:
		err = s.transact(ctx, writes)
	case writes[0].Delete:
		err = s.deleteOne(ctx, writes[0])
	default:
		err = s.putOne(ctx, writes[0])
	}
	if err != nil {
		return s.failure("write to", explain(err, writes))
	}
	return nil
}

func (s *Store) putOne(ctx context.Context, write store.Write) error {
	put := s.put(write)
	_, err := s.client.PutItem(ctx, &dynamodb.PutItemInput{
		TableName:                           put.TableName,
		Item:                                put.Item,
		ConditionExpression:                 put.ConditionExpression,
		ExpressionAttributeNames:            put.ExpressionAttributeNames,
		ExpressionAttributeValues:           put.ExpressionAttributeValues,
		ReturnValuesOnConditionCheckFailure: returnStored,
	})
	return err
}

func (s *Store) deleteOne(ctx context.Context, write store.Write) error {
	deletion := s.deletion(write)
	var attempts int
	_, err := s.client.DeleteItem(ctx, &dynamodb.DeleteItemInput{
		TableName:                           deletion.TableName,
		Key:                                 deletion.Key,
		ConditionExpression:                 deletion.ConditionExpression,
		ExpressionAttributeNames:            deletion.ExpressionAttributeNames,
		ExpressionAttributeValues:           deletion.ExpressionAttributeValues,
		ReturnValuesOnConditionCheckFailure: returnStored,
	}, countAttempts(&attempts))
	// A deletion leaves no version to recognise, so a retry that finds the item gone takes that for its own work.
	if refused, ok := errors.AsType[*types.ConditionalCheckFailedException](err); ok && attempts > 1 && len(refused.Item) == 0 {
		return nil
	}
	return err
}

// transact is safe to retry as a whole: the SDK sends every attempt with the same ClientRequestToken.
func (s *Store) transact(ctx context.Context, writes []store.Write) error {
	items := make([]types.TransactWriteItem, len(writes))
	for i, write := range writes {
		if write.Delete {
			items[i].Delete = s.deletion(write)
		} else {
			items[i].Put = s.put(write)
		}
	}
	_, err := s.client.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: items})
	return err
}

// put also accepts its own new version, which is what the SDK's retry finds if only the answer was lost.
func (s *Store) put(write store.Write) *types.Put {
	version := store.NewVersion()
	expression, names, values := unchanged(write)
	values[":own"] = text(version)
	return &types.Put{
		TableName:                           &s.table,
		Item:                                encode(write.Document, version),
		ConditionExpression:                 new("#version = :own OR " + expression),
		ExpressionAttributeNames:            names,
		ExpressionAttributeValues:           values,
		ReturnValuesOnConditionCheckFailure: returnStored,
	}
}

func (s *Store) deletion(write store.Write) *types.Delete {
	expression, names, values := unchanged(write)
	if len(values) == 0 {
		values = nil // DynamoDB refuses an empty map.
	}
	return &types.Delete{
		TableName:                           &s.table,
		Key:                                 keyItem(write.Key),
		ConditionExpression:                 &expression,
		ExpressionAttributeNames:            names,
		ExpressionAttributeValues:           values,
		ReturnValuesOnConditionCheckFailure: returnStored,
	}
}

// unchanged is store.Write.Check as a condition expression.
func unchanged(write store.Write) (expression string, names map[string]string, values item) {
	if write.Version == "" {
		return "attribute_not_exists(#version)", map[string]string{"#version": attrVersion}, item{}
	}
	names = map[string]string{"#version": attrVersion, "#format": attrFormat}
	values = item{":read": text(write.Version), ":format": number(int64(write.Format)), ":number": text("N")}
	version := "#version = :read"
	if write.Version == lostVersion {
		names["#key"], values[":read"], values[":text"] = attrPartition, text(""), text("S")
		version = "attribute_exists(#key) AND (#version = :read OR NOT attribute_type(#version, :text))"
	}
	return version + " AND (NOT attribute_type(#format, :number) OR #format <= :format)", names, values
}

// explain turns DynamoDB's refusals into the contract's errors, and leaves any other as it is.
func explain(err error, writes []store.Write) error {
	if refused, ok := errors.AsType[*types.ConditionalCheckFailedException](err); ok {
		return refusal(writes[0], refused.Item)
	}
	if _, ok := errors.AsType[*types.TransactionConflictException](err); ok {
		return refusal(writes[0], nil)
	}
	if cancelled, ok := errors.AsType[*types.TransactionCanceledException](err); ok && len(cancelled.CancellationReasons) == len(writes) {
		for i, reason := range cancelled.CancellationReasons {
			if code := aws.ToString(reason.Code); code == "ConditionalCheckFailed" || code == "TransactionConflict" {
				return refusal(writes[i], reason.Item)
			}
		}
	}
	if throttled(err) {
		return fmt.Errorf("%w: %w", store.ErrBusy, err)
	}
	return err
}

// throttled covers a transaction's reasons too, which the SDK neither knows for throttling nor retries.
func throttled(err error) bool {
	if cancelled, ok := errors.AsType[*types.TransactionCanceledException](err); ok {
		return slices.ContainsFunc(cancelled.CancellationReasons, func(reason types.CancellationReason) bool {
			return slices.Contains([]string{"ThrottlingError", "ProvisionedThroughputExceeded", "RequestLimitExceeded"}, aws.ToString(reason.Code))
		})
	}
	return retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err).Bool()
}

func refusal(write store.Write, stored item) error {
	if err := write.Check(decode(stored)); err != nil {
		return err
	}
	return fmt.Errorf("document %v: %w", write.Key, store.ErrConflict)
}

func countAttempts(attempts *int) func(*dynamodb.Options) {
	count := middleware.FinalizeMiddlewareFunc("CountAttempts", func(
		ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler,
	) (middleware.FinalizeOutput, middleware.Metadata, error) {
		*attempts++
		return next.HandleFinalize(ctx, in)
	})
	return dynamodb.WithAPIOptions(func(stack *middleware.Stack) error { return stack.Finalize.Add(count, middleware.After) })
}
