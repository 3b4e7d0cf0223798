package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"duegate/internal/store"
)

func missingDocument(s subject) {
	if got, want := s.get(key("a")), (store.Document{Key: key("a")}); !reflect.DeepEqual(got, want) {
		s.Errorf("got %+v, want %+v", got, want)
	}
}

func roundTrip(s subject) {
	largest := store.MaxDocumentBytes - len(key("").Partition) - len("largest")
	for _, want := range []store.Document{
		{Key: key("binary"), Format: 7, Body: []byte{0, 0xff, '\r', '\n', 0}, ExpiresAt: time.Unix(4_000_000_000, 999_999_999)},
		{Key: key("expired"), Format: 1, Body: []byte("still here"), ExpiresAt: time.Unix(1_000_000_000, 0)},
		{Key: key("empty"), Format: 1},
		{Key: key("largest"), Format: 1, Body: bytes.Repeat([]byte{'x'}, largest)},
	} {
		got := s.put(store.Write{Document: want})
		if got.Key != want.Key || got.Version == "" || got.Format != want.Format || !bytes.Equal(got.Body, want.Body) {
			s.Errorf("%v came back as %v, version %q, format %d, %d bytes", want.Key, got.Key, got.Version, got.Format, len(got.Body))
		}
		if !got.ExpiresAt.Equal(want.ExpiresAt.Truncate(time.Second)) {
			s.Errorf("%v expires at %v, want %v to the second", want.Key, got.ExpiresAt, want.ExpiresAt)
		}
	}
}

func replacement(s subject) {
	write := fresh(key("a"), "same")
	write.ExpiresAt = time.Unix(4_000_000_000, 0)
	first := s.put(write)
	second := s.put(replace(first, "same"))
	if second.Version == first.Version {
		s.Errorf("the version stayed %q", first.Version)
	}
	second.Format, second.ExpiresAt = 2, time.Time{}
	if got := s.put(replace(second, "")); got.Format != 2 || !got.ExpiresAt.IsZero() || len(got.Body) != 0 {
		s.Errorf("got %+v, want format 2, no expiry and no body", got)
	}
}

func noAliasing(s subject) {
	write := fresh(key("a"), "kept")
	read := s.put(write)
	clear(write.Body)
	clear(read.Body)
	clear(s.list("")[0].Body)
	s.wantBody(key("a"), "kept")
}

func exactKeys(s subject) {
	keys := []store.Key{
		{Partition: "a", Name: "b#c"}, {Partition: "a#b", Name: "c"}, {Partition: "A", Name: "b#c"}, {Partition: "a", Name: "B#c"},
		{Partition: "1", Name: "1"}, {Partition: "1", Name: "01"}, {Partition: "%", Name: `' "é/?`},
	}
	for _, k := range keys {
		s.commit(fresh(k, k.String()))
	}
	for _, k := range keys {
		s.wantBody(k, k.String())
	}
}

func deletion(s subject) {
	s.commit(remove(s.put(fresh(key("a"), "old"))))
	s.wantAbsent(key("a"))
	s.commit(remove(s.get(key("a"))))
	s.commit(fresh(key("a"), "new"))
	s.wantBody(key("a"), "new")
}

func conflicts(s subject) {
	outdated := s.put(fresh(key("a"), "one"))
	current := s.put(replace(outdated, "two"))
	s.wantRefused("creating what exists", store.ErrConflict, fresh(key("a"), "bad"))
	s.wantRefused("replacing an old version", store.ErrConflict, replace(outdated, "bad"))
	s.wantRefused("deleting an old version", store.ErrConflict, remove(outdated))
	s.wantRefused("deleting what was read as absent", store.ErrConflict, remove(store.Document{Key: key("a"), Format: 1}))

	s.commit(remove(current))
	s.wantRefused("replacing what was deleted", store.ErrConflict, replace(current, "bad"))
	s.wantRefused("deleting what was deleted", store.ErrConflict, remove(current))

	s.commit(fresh(key("a"), "one"))
	s.wantRefused("replacing what was deleted and made again", store.ErrConflict, replace(outdated, "bad"))
}

func newerFormat(s subject) {
	write := fresh(key("a"), "from the future")
	write.Format = 10
	read := s.put(write)
	read.Format = 9
	s.wantRefused("replacing", store.ErrNewerFormat, replace(read, "bad"))
	s.wantRefused("deleting", store.ErrNewerFormat, remove(read))
	s.wantRefused("creating", store.ErrNewerFormat, fresh(key("a"), "bad"))
}

func allWrites(s subject) {
	changed, dropped := s.put(fresh(key("changed"), "old")), s.put(fresh(key("dropped"), "old"))
	elsewhere := store.Key{Partition: "pools", Name: "llm"}
	s.commit(replace(changed, "new"), remove(dropped), fresh(elsewhere, "made"), remove(s.get(key("never"))))
	s.commit()
	s.wantBody(changed.Key, "new")
	s.wantBody(elsewhere, "made")
	s.wantAbsent(dropped.Key)
}

func malformedCommits(s subject) {
	for cause, writes := range map[string][]store.Write{
		"twice":          {fresh(key("a"), "one"), fresh(key("a"), "two")},
		"a key needs":    {fresh(key("a"), "good"), fresh(key(""), "nameless")},
		"count from 1":   {{Document: store.Document{Key: key("a")}}},
		"over the limit": {fresh(key("a"), strings.Repeat("x", store.MaxDocumentBytes))},
		"at most 100":    numbered("many", store.MaxWrites+1),
	} {
		if err := s.store.Commit(s.Context(), writes...); err == nil || !strings.Contains(err.Error(), cause) {
			s.Errorf("got %v, want an error that says %q", err, cause)
		}
	}
	if stored := s.list(""); len(stored) != 0 {
		s.Errorf("%d documents were stored", len(stored))
	}
}

func cancellation(s subject) {
	ctx, cancel := context.WithCancel(s.Context())
	cancel()
	_, getErr := s.store.Get(ctx, key("a"))
	var listErr error
	for _, listErr = range s.store.List(ctx, "") {
		break
	}
	for call, err := range map[string]error{"Get": getErr, "List": listErr, "Commit": s.store.Commit(ctx, fresh(key("a"), "bad"))} {
		if !errors.Is(err, context.Canceled) {
			s.Errorf("%s: got %v, want %v", call, err, context.Canceled)
		}
	}
	s.wantAbsent(key("a"))
}

// morePages is more documents than any store has in a page.
const morePages = 130

func numbered(partition string, count int) []store.Write {
	writes := make([]store.Write, count)
	for i := range writes {
		k := store.Key{Partition: partition, Name: fmt.Sprint(i)}
		writes[i] = fresh(k, k.String())
	}
	return writes
}

func (s subject) fill(writes []store.Write) {
	s.Helper()
	for batch := range slices.Chunk(writes, store.MaxWrites) {
		s.commit(batch...)
	}
}

func listing(s subject) {
	s.fill(slices.Concat(numbered("repo#1", morePages), numbered("repo#10", 3), numbered("pause", 2)))
	for partition, want := range map[string]int{"": morePages + 5, "repo#1": morePages, "repo#10": 3, "repo": 0} {
		listed := s.list(partition)
		distinct := map[store.Key]bool{}
		for _, document := range listed {
			distinct[document.Key] = true
			if string(document.Body) != document.Key.String() || (partition != "" && document.Key.Partition != partition) {
				s.Errorf("List(%q) has %v with the body %q", partition, document.Key, document.Body)
			}
		}
		if len(listed) != want || len(distinct) != want {
			s.Errorf("List(%q) has %d documents, %d distinct; want %d", partition, len(listed), len(distinct), want)
		}
	}
}

func omissions(s subject) {
	for _, partition := range []string{"book", "books/1", "books/é", "booksx"} {
		for _, name := range []string{"2026-01/a", "2026-02/é", "2026-03/a"} {
			s.commit(fresh(store.Key{Partition: partition, Name: name}, "x"))
		}
	}
	for omitted, want := range map[store.Omission]int{{}: 12, {Partitions: "books/"}: 6, {Partitions: "books/", ButNames: "2026-02"}: 8} {
		got := 0
		for doc, err := range store.Without(s.store, omitted).List(s.Context(), "") {
			if got++; err != nil || want < 12 && strings.HasPrefix(doc.Key.Partition, "books/") && doc.Key.Name != "2026-02/é" {
				s.Fatalf("a scan without %v gave %v, %v", omitted, doc.Key, err)
			}
		}
		if got != want {
			s.Errorf("a scan without %v gave %d documents, want %d", omitted, got, want)
		}
	}
}

func writingWhileListing(s subject) {
	const deleted = 40
	s.fill(numbered("repo#1", morePages))
	seen := 0
	for document, err := range s.store.List(s.Context(), "repo#1") {
		if err != nil {
			s.Fatal(err)
		}
		s.commit(remove(document))
		if seen++; seen == deleted {
			break
		}
	}
	if left := len(s.list("")); left != morePages-deleted {
		s.Errorf("%d documents are left, want %d", left, morePages-deleted)
	}
}
