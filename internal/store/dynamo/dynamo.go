// Package dynamo is the store on DynamoDB: an item a document, read consistently and written on condition.
package dynamo

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go"

	"duegate/internal/store"
)

// ErrNoTable means that the table is missing from the configured account and region.
var ErrNoTable = errors.New("there is no such table")

// ErrDenied means that the AWS credentials do not allow the request.
var ErrDenied = errors.New("access is denied")

const pageSize = 100

// Store keeps documents in one table.
type Store struct {
	client *dynamodb.Client
	table  string
}

// New returns the store in table. It makes no request.
func New(cfg aws.Config, table string) *Store {
	return &Store{client: dynamodb.NewFromConfig(cfg), table: table}
}

// Get implements store.Store.
func (s *Store) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if err := key.Validate(); err != nil {
		return store.Document{}, err
	}
	out, err := s.client.GetItem(ctx, &dynamodb.GetItemInput{TableName: &s.table, Key: keyItem(key), ConsistentRead: new(true)})
	if err != nil {
		return store.Document{}, s.failure("read", err)
	}
	if len(out.Item) == 0 {
		return store.Document{Key: key}, nil
	}
	return decode(out.Item), nil
}

// List implements store.Store. One partition comes in order of name; the whole table in no order.
func (s *Store) List(ctx context.Context, partition string) iter.Seq2[store.Document, error] {
	return s.list(ctx, partition, store.Omission{})
}

// ScanWithout implements store.Sifter. What it leaves out is still paid for, but is neither sent nor parsed.
func (s *Store) ScanWithout(ctx context.Context, omitted store.Omission) iter.Seq2[store.Document, error] {
	return s.list(ctx, "", omitted)
}

func (s *Store) list(ctx context.Context, partition string, omitted store.Omission) iter.Seq2[store.Document, error] {
	return func(yield func(store.Document, error) bool) {
		var after item
		for {
			items, last, err := s.page(ctx, partition, omitted, after)
			if err != nil {
				yield(store.Document{}, s.failure("list", err))
				return
			}
			for _, found := range items {
				if !yield(decode(found), nil) {
					return
				}
			}
			if len(last) == 0 {
				return
			}
			after = last
		}
	}
}

func (s *Store) page(ctx context.Context, partition string, omitted store.Omission, after item) (items []item, last item, err error) {
	if partition == "" {
		out, err := s.client.Scan(ctx, s.scanOf(omitted, after))
		if err != nil {
			return nil, nil, err
		}
		return out.Items, out.LastEvaluatedKey, nil
	}
	out, err := s.client.Query(ctx, &dynamodb.QueryInput{
		TableName: &s.table, ConsistentRead: new(true), Limit: aws.Int32(pageSize), ExclusiveStartKey: after,
		KeyConditionExpression:    new(attrPartition + " = :partition"),
		ExpressionAttributeValues: item{":partition": text(partition)},
	})
	if err != nil {
		return nil, nil, err
	}
	return out.Items, out.LastEvaluatedKey, nil
}

func (s *Store) scanOf(omitted store.Omission, after item) *dynamodb.ScanInput {
	scan := &dynamodb.ScanInput{TableName: &s.table, ConsistentRead: new(true), Limit: aws.Int32(pageSize), ExclusiveStartKey: after}
	if omitted.Partitions == "" {
		return scan
	}
	filter, values := "(NOT begins_with("+attrPartition+", :partitions))", item{":partitions": text(omitted.Partitions)}
	if omitted.ButNames != "" {
		filter, values[":names"] = filter+" OR begins_with("+attrName+", :names)", text(omitted.ButNames)
	}
	// A limit counts the items that are left out too. With none, a page is the megabyte that DynamoDB reads at most.
	scan.FilterExpression, scan.ExpressionAttributeValues, scan.Limit = &filter, values, nil
	return scan
}

func (s *Store) failure(verb string, err error) error {
	if _, missing := errors.AsType[*types.ResourceNotFoundException](err); missing {
		err = fmt.Errorf("%w in %s (duegate init-table creates it)", ErrNoTable, s.client.Options().Region)
	} else if refusal, ok := errors.AsType[smithy.APIError](err); ok && refusal.ErrorCode() == "AccessDeniedException" {
		err = fmt.Errorf("%w: %w", ErrDenied, err)
	}
	return fmt.Errorf("%s DynamoDB table %q: %w", verb, s.table, err)
}
