package gate

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"

	"duegate/core"
	"duegate/internal/gate/notice"
	"duegate/internal/store"
)

// Each destination has a partition, with its outbox and a document of marks for each workflow or pool that it has heard of.
const (
	noticesPrefix = "notices/"
	outboxName    = "outbox"
	// noticesLife clears away the documents of a destination that was removed. Each reminder renews it.
	noticesLife = 400 * core.Day
)

var (
	outboxKind = zippedKind{kind{1}}
	toldKind   = zippedKind{kind{1}}
)

// outbox says which sweep may send to a destination, and what was on its way.
type outbox struct {
	// Holder may send until Until. It writes the outbox before it changes any mark, and again after.
	Holder string    `json:"holder,omitempty"`
	Until  time.Time `json:"until,omitzero"`
	// NotBefore is when the destination's rate limit ends.
	NotBefore time.Time `json:"not_before,omitzero"`
	// Batch has been sent, and is not known to have been accepted. InDoubt means that it may have been.
	Batch   *notice.Message `json:"batch,omitempty"`
	InDoubt bool            `json:"in_doubt,omitempty"`
}

func holdsNotices(key store.Key) bool { return strings.HasPrefix(key.Partition, noticesPrefix) }

func outboxKey(to notice.Destination) store.Key {
	return store.Key{Partition: noticesPrefix + to.ID, Name: outboxName}
}

func toldKey(to notice.Destination, subject notice.Subject) store.Key {
	if subject.Pool != "" {
		return store.Key{Partition: noticesPrefix + to.ID, Name: poolPrefix + subject.Pool}
	}
	return store.Key{Partition: noticesPrefix + to.ID, Name: fmt.Sprintf("%d/%s", subject.RepositoryID, subject.Workflow)}
}

func subjectOfTold(key store.Key) notice.Subject {
	if pool, isPool := strings.CutPrefix(key.Name, poolPrefix); isPool {
		return notice.Subject{Pool: pool}
	}
	id, file, _ := strings.Cut(key.Name, "/")
	return subjectOf(id, file)
}

func subjectOfWorkflow(key store.Key) notice.Subject {
	return subjectOf(strings.TrimPrefix(key.Partition, repositoryPrefix), key.Name)
}

func subjectOf(repositoryID, file string) notice.Subject {
	id, _ := strconv.ParseInt(repositoryID, 10, 64) // This package wrote the key.
	return notice.Subject{RepositoryID: id, Workflow: file}
}

func noticesFault(doc store.Document) error {
	if doc.Key.Name == outboxName {
		return outboxKind.open(doc, new(outbox))
	}
	return toldKind.open(doc, new(notice.Told))
}

// zippedKind is JSON under gzip, for documents that grow with the number of clocks.
type zippedKind struct{ plain kind }

func (k zippedKind) open(doc store.Document, value any) error {
	if err := k.plain.check(doc); err != nil || doc.Version == "" {
		return err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(doc.Body))
	if err == nil {
		doc.Body, err = io.ReadAll(unzipped)
	}
	if err != nil {
		return fmt.Errorf("%w %s: %w", ErrDamaged, doc.Key.Name, err)
	}
	return k.plain.open(doc, value)
}

func (k zippedKind) write(doc store.Document, value any, now time.Time) (_ store.Write, err error) {
	doc.Format, doc.ExpiresAt = k.plain.format, now.Add(noticesLife)
	doc.Body, err = zipJSON(value)
	return store.Write{Document: doc}, err
}

// zippers are reused because each takes a megabyte, and a sweep may write thousands of small documents.
var zippers = sync.Pool{New: func() any {
	zipper, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return zipper
}}

func zipJSON(value any) ([]byte, error) {
	var body bytes.Buffer
	zipper := zippers.Get().(*gzip.Writer)
	defer zippers.Put(zipper)
	zipper.Reset(&body)
	if err := json.NewEncoder(zipper).Encode(value); err != nil {
		return nil, err
	}
	err := zipper.Close()
	return body.Bytes(), err
}

func fitsOutbox(notices []notice.Notice) bool {
	const restOfOutbox = 2000
	body, err := zipJSON(notices)
	return err == nil && len(body) < store.MaxDocumentBytes-restOfOutbox
}
