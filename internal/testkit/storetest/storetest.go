// Package storetest is the contract of store.Store as a test suite, which every store must pass.
package storetest

import (
	"errors"
	"testing"

	"duegate/internal/store"
)

// Run runs the suite. Each case calls open once, for an empty store.
func Run(t *testing.T, open func(t *testing.T) store.Store) {
	t.Helper()
	for _, c := range []struct {
		name string
		run  func(subject)
	}{
		{"a missing document has only its key", missingDocument},
		{"a document reads as it was written", roundTrip},
		{"a write replaces the whole document and its version", replacement},
		{"bodies are not shared with the caller", noAliasing},
		{"keys are compared exactly", exactKeys},
		{"a deleted document is gone", deletion},
		{"an outdated version is a conflict", conflicts},
		{"a newer format is left alone", newerFormat},
		{"a commit applies all its writes", allWrites},
		{"a malformed commit is refused", malformedCommits},
		{"a cancelled call fails and changes nothing", cancellation},
		{"a listing has every document once", listing},
		{"a scan leaves out just what it is told to", omissions},
		{"a listing lets its caller write and stop", writingWhileListing},
		{"one racing writer wins", oneWinner},
		{"racing updates lose nothing", noLostUpdates},
		{"racing commits are all or nothing", lastOfAPool},
	} {
		t.Run(c.name, func(t *testing.T) { c.run(subject{T: t, store: open(t)}) })
	}
}

// subject is a store under test, with calls that fail the test on any surprise.
type subject struct {
	*testing.T
	store store.Store
}

func key(name string) store.Key { return store.Key{Partition: "repo#1", Name: name} }

func fresh(k store.Key, body string) store.Write {
	return replace(store.Document{Key: k, Format: 1}, body)
}

func replace(read store.Document, body string) store.Write {
	read.Body = []byte(body)
	return store.Write{Document: read}
}

func remove(read store.Document) store.Write { return store.Write{Document: read, Delete: true} }

func (s subject) get(k store.Key) store.Document {
	s.Helper()
	document, err := s.store.Get(s.Context(), k)
	if err != nil {
		s.Fatalf("Get(%v): %v", k, err)
	}
	return document
}

func (s subject) commit(writes ...store.Write) {
	s.Helper()
	if err := s.store.Commit(s.Context(), writes...); err != nil {
		s.Fatalf("Commit: %v", err)
	}
}

// put commits one write and reads it back.
func (s subject) put(write store.Write) store.Document {
	s.Helper()
	s.commit(write)
	return s.get(write.Key)
}

func (s subject) list(partition string) []store.Document {
	s.Helper()
	var documents []store.Document
	for document, err := range s.store.List(s.Context(), partition) {
		if err != nil {
			s.Fatalf("List(%q): %v", partition, err)
		}
		documents = append(documents, document)
	}
	return documents
}

func (s subject) wantBody(k store.Key, want string) {
	s.Helper()
	if got := s.get(k); got.Version == "" || string(got.Body) != want {
		s.Errorf("%v has version %q and body %q, want the body %q", k, got.Version, got.Body, want)
	}
}

func (s subject) wantAbsent(k store.Key) {
	s.Helper()
	if got := s.get(k); got.Version != "" {
		s.Errorf("%v holds %q, want no document", k, got.Body)
	}
}

// wantRefused tries the write alone and amid good ones, which stores handle differently. Neither may change anything.
func (s subject) wantRefused(what string, want error, write store.Write) {
	s.Helper()
	before := s.get(write.Key)
	first, last := fresh(key("first"), "good"), fresh(key("last"), "good")
	for _, writes := range [][]store.Write{{write}, {first, write, last}} {
		err := s.store.Commit(s.Context(), writes...)
		for _, kind := range []error{store.ErrConflict, store.ErrNewerFormat} {
			if errors.Is(err, kind) != errors.Is(want, kind) {
				s.Errorf("%s, in a commit of %d: got %v, want %v", what, len(writes), err, want)
			}
		}
	}
	if after := s.get(write.Key); after.Version != before.Version {
		s.Errorf("%s changed the document to %q", what, after.Body)
	}
	s.wantAbsent(first.Key)
	s.wantAbsent(last.Key)
}
