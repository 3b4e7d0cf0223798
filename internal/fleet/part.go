package fleet

import (
	"context"
	"iter"
	"maps"
	"slices"

	"duegate/internal/books"
	"duegate/internal/records"
	"duegate/internal/store"
)

// mostListed is how many repositories are read one by one. For more, a scan takes fewer round trips.
const mostListed = 50

// part is the store as one snapshot sees it: the pauses and pools, and the records of some repositories. To whatever
// surveys it, the others do not exist. It is not safe for concurrent use.
type part struct {
	store.Store
	// repositories is nil for all of them.
	repositories map[int64]bool
	withBooks    bool
	// listed keeps a partition from being read twice.
	listed map[string][]store.Document
}

// within is the service, reading only some repositories, or with nil all of them.
func (s *Service) within(repositories map[int64]bool, spend *Period) *Service {
	p := &part{Store: s.Store, repositories: repositories, withBooks: spend != nil, listed: map[string][]store.Document{}}
	db := s.Over(p)
	return &Service{DB: db, Books: &books.Service{DB: db}, OnWorkflow: s.OnWorkflow}
}

func (p *part) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if key.Partition != records.FleetPartition {
		return p.Store.Get(ctx, key)
	}
	for doc, err := range p.List(ctx, key.Partition) {
		if err != nil || doc.Key == key {
			return doc, err
		}
	}
	return store.Document{Key: key}, nil
}

func (p *part) List(ctx context.Context, partition string) iter.Seq2[store.Document, error] {
	if partition != "" {
		return p.listOnce(ctx, partition)
	}
	return p.ScanWithout(ctx, store.Omission{})
}

func (p *part) ScanWithout(ctx context.Context, omitted store.Omission) iter.Seq2[store.Document, error] {
	if p.repositories == nil || len(p.repositories) > mostListed {
		return p.scan(ctx, omitted)
	}
	partitions := []string{records.FleetPartition}
	for _, id := range slices.Sorted(maps.Keys(p.repositories)) {
		if partitions = append(partitions, records.RepositoryPartition(id)); p.withBooks {
			partitions = append(partitions, records.BooksPartition(id))
		}
	}
	return omitted.From(p.listOnce(ctx, partitions...))
}

func (p *part) scan(ctx context.Context, omitted store.Omission) iter.Seq2[store.Document, error] {
	return func(yield func(store.Document, error) bool) {
		for doc, err := range store.Without(p.Store, omitted).List(ctx, "") {
			seen := p.repositories == nil || doc.Key.Partition == records.FleetPartition || p.repositories[records.RepositoryOf(doc.Key)]
			if (err != nil || seen) && !yield(doc, err) {
				return
			}
		}
	}
}

func (p *part) listOnce(ctx context.Context, partitions ...string) iter.Seq2[store.Document, error] {
	return func(yield func(store.Document, error) bool) {
		for _, partition := range partitions {
			docs, listed := p.listed[partition]
			if !listed {
				for doc, err := range p.Store.List(ctx, partition) {
					if err != nil {
						yield(store.Document{}, err)
						return
					}
					docs = append(docs, doc)
				}
				p.listed[partition] = docs
			}
			for _, doc := range docs {
				if !yield(doc, nil) {
					return
				}
			}
		}
	}
}
