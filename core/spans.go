package core

import (
	"math"
	"slices"

	"duegate/core/internal/list"
)

const lastRunID = math.MaxInt64

// runSpan is the runs whose ids lie from From to To. Ids rise with time. The zero span is empty.
type runSpan struct {
	From int64 `cbor:"1,keyasint,omitzero"`
	To   int64 `cbor:"2,keyasint,omitzero"`
}

func (s runSpan) contains(run int64) bool { return s != runSpan{} && s.From <= run && run <= s.To }

func (s runSpan) with(run int64) runSpan {
	if s == (runSpan{}) {
		return runSpan{run, run}
	}
	return runSpan{min(s.From, run), max(s.To, run)}
}

// runSpans are in order, and apart. A clock that every tick asks about needs only one, however many ticks there are.
type runSpans []runSpan

func (spans runSpans) contains(run int64) bool {
	return slices.ContainsFunc(spans, func(s runSpan) bool { return s.contains(run) })
}

// with adds a run, and joins it to the spans that hold its neighbours among the runs that asked.
func (spans runSpans) with(run int64, neighbours runSpan) runSpans {
	joined := runSpan{run, run}
	var before, after runSpans
	for _, s := range spans {
		switch {
		case s.To < neighbours.From:
			before = append(before, s)
		case s.From > neighbours.To:
			after = append(after, s)
		default:
			joined = joined.with(s.From).with(s.To)
		}
	}
	return slices.Concat(before, runSpans{joined}, after)
}

func (spans runSpans) without(run int64) runSpans {
	i := slices.IndexFunc(spans, func(s runSpan) bool { return s.contains(run) })
	if i < 0 {
		return spans
	}
	parts := list.Only(runSpans{{spans[i].From, run - 1}, {run + 1, spans[i].To}}, func(s runSpan) bool { return s.From <= s.To })
	return slices.Replace(spans, i, i+1, parts...)
}

// atMost closes the oldest gaps. A run in one is then taken as refused, which can only cost a run.
func (spans runSpans) atMost(most int) runSpans {
	kept := list.Newest(spans, most)
	if len(kept) < len(spans) {
		kept[0].From = spans[0].From
	}
	return kept
}
