package fleet

import (
	"context"
	"iter"
	"sync"

	"duegate/internal/records"
	"duegate/internal/store"
)

// gather surveys the workflows, and reads the books if they are wanted.
func (s *Service) gather(ctx context.Context, g *gathering) error {
	pauses, unopened, err := s.openPauses(ctx)
	if err != nil {
		return err
	}
	if unopened != nil {
		g.add(*unopened)
	}
	var spend *ledger
	var omitted store.Omission
	if period := g.picker.Spend; period != nil {
		spend = newLedger(s.DB, g.spendQuery(), period.spentOnly)
		omitted = records.OtherBooks(spend.onlyMonth)
	} else if g.picker.NoClocks || g.picker.asLines {
		omitted = records.OtherBooks("") // They would be opened only to tell of a damaged one.
	}
	open := func(docs []store.Document) []records.Report {
		if spend != nil && records.HoldsBook(docs[0].Key) {
			return nil // The ledger opens them.
		}
		return s.reportOnPartition(docs, pauses)
	}
	for partition, err := range s.openAhead(s.Over(store.Without(s.Store, omitted)).Partitions(ctx, ""), open) {
		if err != nil {
			return err
		}
		g.addIndexed(partition.docs)
		for _, report := range partition.reports() {
			g.add(report)
			s.step()
		}
		if spend != nil {
			if err := spend.note(ctx, partition.docs, partition.reports()); err != nil {
				return err
			}
		}
	}
	SortClocks(g.Clocks)
	sortLines(g.Lines)
	if spend != nil {
		report, err := spend.report(ctx)
		if err != nil {
			return err
		}
		g.addSpend(report)
	}
	g.nameFaults()
	return nil
}

// opening is a partition whose reports may still be in the making.
type opening struct {
	docs    []store.Document
	reports func() []records.Report
}

// openAhead opens a few repositories' workflows at once, which is most of a survey's time. It keeps their order.
func (s *Service) openAhead(partitions iter.Seq2[[]store.Document, error], open func([]store.Document) []records.Report) iter.Seq2[opening, error] {
	return func(yield func(opening, error) bool) {
		var queue []opening
		ahead := s.Workers() / 2
		for docs, err := range partitions {
			if err != nil {
				yield(opening{}, err)
				return
			}
			if len(docs) == 0 {
				continue
			}
			next := opening{docs, sync.OnceValue(func() []records.Report { return open(docs) })}
			if ahead > 0 && records.HoldsWorkflow(docs[0].Key) {
				go func() {
					defer func() { _ = recover() }() // A panic comes again to whoever asks for the reports.
					next.reports()
				}()
			}
			for queue = append(queue, next); len(queue) > ahead; queue = queue[1:] {
				if !yield(queue[0], nil) {
					return
				}
			}
		}
		for _, last := range queue {
			if !yield(last, nil) {
				return
			}
		}
	}
}

func (s *Service) step() {
	if s.OnWorkflow != nil {
		s.OnWorkflow()
	}
}
