package notices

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
	"duegate/internal/notices/notice"
	"duegate/internal/records"
	"duegate/internal/store"
)

// Each destination has a partition, with its outbox and a document of marks for each workflow or pool that it has heard of.
const (
	noticesPrefix = "notices/"
	outboxName    = "outbox"
	controlsName  = "controls"
	poolPrefix    = "pool/"
	// noticesLife clears away the documents of a destination that was removed. Each reminder renews it.
	noticesLife = 400 * core.Day
)

var (
	outboxKind = zippedKind{records.Kind{Format: 2}}
	heardKind  = zippedKind{records.Kind{Format: 1}}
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
	// Setbacks are by the name of the workflow's marks. They came with format 2.
	Setbacks map[string]notice.Setback `json:"setbacks,omitempty"`
}

func outboxKey(to notice.Destination) store.Key {
	return store.Key{Partition: noticesPrefix + to.ID, Name: outboxName}
}

func heardKey(to notice.Destination, subject notice.Subject) store.Key {
	if subject == notice.Controls {
		return store.Key{Partition: noticesPrefix + to.ID, Name: controlsName}
	}
	if subject.Pool != "" {
		return store.Key{Partition: noticesPrefix + to.ID, Name: poolPrefix + subject.Pool}
	}
	return store.Key{Partition: noticesPrefix + to.ID, Name: fmt.Sprintf("%d/%s", subject.RepositoryID, subject.Workflow)}
}

func subjectOfHeard(key store.Key) notice.Subject {
	if key.Name == controlsName {
		return notice.Controls
	}
	if pool, isPool := strings.CutPrefix(key.Name, poolPrefix); isPool {
		return notice.Subject{Pool: pool}
	}
	repository, file, _ := strings.Cut(key.Name, "/")
	id, _ := strconv.ParseInt(repository, 10, 64) // This package wrote the key.
	return notice.Subject{RepositoryID: id, Workflow: file}
}

func subjectOfWorkflow(key store.Key) notice.Subject {
	return notice.Subject{RepositoryID: records.RepositoryOf(key), Workflow: key.Name}
}

// FaultOf says why a document that this package keeps cannot be opened. It is nil for any other.
func FaultOf(doc store.Document) error {
	switch {
	case !strings.HasPrefix(doc.Key.Partition, noticesPrefix):
		return nil
	case doc.Key.Name == outboxName:
		return outboxKind.open(doc, new(outbox))
	}
	return heardKind.open(doc, new(notice.Heard))
}

// zippedKind is JSON under gzip, for documents that grow with the number of clocks.
type zippedKind struct{ plain records.Kind }

func (k zippedKind) open(doc store.Document, value any) error {
	if err := k.plain.Check(doc); err != nil || doc.Version == "" {
		return err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(doc.Body))
	if err == nil {
		doc.Body, err = io.ReadAll(unzipped)
	}
	if err != nil {
		return fmt.Errorf("%w %s: %w", records.ErrDamaged, doc.Key.Name, err)
	}
	return k.plain.Open(doc, value)
}

func (k zippedKind) write(doc store.Document, value any, now time.Time) (_ store.Write, err error) {
	doc.Format, doc.ExpiresAt = k.plain.Format, now.Add(noticesLife)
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
