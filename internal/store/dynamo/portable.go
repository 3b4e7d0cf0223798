package dynamo

import (
	"context"
	"iter"
	"math/rand/v2"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"duegate/internal/store"
)

// largestBatch is DynamoDB's limit.
const largestBatch = 25

// Dump implements store.Portable. A scan is of no one instant: each document is as it was when its page was read.
func (s *Store) Dump(ctx context.Context) iter.Seq2[store.Document, error] { return s.List(ctx, "") }

// Restore implements store.Portable. If it fails, some of the documents have been written.
func (s *Store) Restore(ctx context.Context, documents iter.Seq2[store.Document, error]) error {
	var batch []types.WriteRequest
	for document, err := range documents {
		if err != nil {
			return err
		}
		if document.Version == lostVersion {
			document.Version = "" // A later write looks for its absence, and not for the word.
		}
		batch = append(batch, types.WriteRequest{PutRequest: &types.PutRequest{Item: encode(document, document.Version)}})
		if len(batch) == largestBatch {
			if err := s.putAll(ctx, batch); err != nil {
				return err
			}
			batch = nil
		}
	}
	return s.putAll(ctx, batch)
}

// putAll sends again what a throttled table hands back, as a new one soon does.
func (s *Store) putAll(ctx context.Context, batch []types.WriteRequest) error {
	const firstWait, longestWait = 20 * time.Millisecond, time.Minute
	for wait := firstWait; len(batch) > 0; wait *= 2 {
		out, err := s.client.BatchWriteItem(ctx, &dynamodb.BatchWriteItemInput{RequestItems: map[string][]types.WriteRequest{s.table: batch}})
		switch {
		case err == nil && len(out.UnprocessedItems[s.table]) == 0:
			return nil
		case err == nil && len(out.UnprocessedItems[s.table]) < len(batch):
			batch, wait = out.UnprocessedItems[s.table], firstWait
		case err != nil && !throttled(err):
			return s.failure("write to", err)
		case wait > longestWait:
			return s.failure("write to", store.ErrBusy)
		}
		select {
		case <-time.After(rand.N(wait)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
