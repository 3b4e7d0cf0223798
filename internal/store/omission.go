package store

import (
	"context"
	"iter"
	"strings"
)

// Omission is what a scan can do without: the partitions that begin with Partitions, but for their documents whose names
// begin with ButNames. An empty field matches nothing.
type Omission struct{ Partitions, ButNames string }

func (o Omission) omits(key Key) bool {
	return o.Partitions != "" && strings.HasPrefix(key.Partition, o.Partitions) && (o.ButNames == "" || !strings.HasPrefix(key.Name, o.ButNames))
}

// Sifter is a store that can leave documents out of a scan for less than it costs to yield them.
type Sifter interface {
	ScanWithout(ctx context.Context, omitted Omission) iter.Seq2[Document, error]
}

// Without is a store whose scans leave something out. Its other reads are unchanged.
func Without(s Store, omitted Omission) Store { return without{s, omitted} }

type without struct {
	Store
	omitted Omission
}

func (w without) List(ctx context.Context, partition string) iter.Seq2[Document, error] {
	if partition != "" || w.omitted.Partitions == "" {
		return w.Store.List(ctx, partition)
	}
	if sifter, sifts := w.Store.(Sifter); sifts {
		return sifter.ScanWithout(ctx, w.omitted)
	}
	return w.omitted.From(w.Store.List(ctx, ""))
}

// From leaves the omitted documents out of a listing.
func (o Omission) From(all iter.Seq2[Document, error]) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		for doc, err := range all {
			if (err != nil || !o.omits(doc.Key)) && !yield(doc, err) {
				return
			}
		}
	}
}
