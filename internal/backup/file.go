package backup

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"time"

	"duegate/internal/store"
)

// format is the layout of the file. Each document has its own besides.
const format = 1

// A file is lines of JSON under gzip, whose checksum covers them all: a header, the documents, and their count.
type (
	header struct {
		Format int `json:"duegate_export"`
		// ID tells the file from every other export.
		ID string    `json:"id"`
		At time.Time `json:"exported_at"`
	}
	line struct {
		Partition string `json:"partition,omitempty"`
		Name      string `json:"name,omitempty"`
		Version   string `json:"version,omitempty"`
		Format    int    `json:"format,omitempty"`
		ExpiresAt int64  `json:"expires_at,omitempty"`
		Body      []byte `json:"body,omitempty"`
		// Documents is in the last line alone.
		Documents *int `json:"documents,omitempty"`
	}
)

var (
	errNoExport = errors.New("it is not a file that `duegate export` wrote")
	errCutShort = errors.New("it is cut short")
	errDamaged  = errors.New("it is damaged")
)

func write(w io.Writer, head header, documents iter.Seq2[store.Document, error]) (count int, err error) {
	zipper := gzip.NewWriter(w)
	encoder := json.NewEncoder(zipper)
	if err := encoder.Encode(head); err != nil {
		return 0, err
	}
	for d, err := range documents {
		if err == nil {
			err = encoder.Encode(line{d.Key.Partition, d.Key.Name, d.Version, d.Format, store.ExpirySeconds(d.ExpiresAt), d.Body, nil})
		}
		if err != nil {
			return 0, err
		}
		count++
	}
	if err := encoder.Encode(line{Documents: &count}); err != nil {
		return 0, err
	}
	return count, zipper.Close()
}

// read starts from the top of the file. Only when its documents have ended without an error are they known to be sound.
func read(file io.ReadSeeker) (head header, documents iter.Seq2[store.Document, error], err error) {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return head, nil, err
	}
	unzipped, err := gzip.NewReader(file)
	if errors.Is(err, gzip.ErrHeader) {
		return head, nil, errNoExport
	} else if err != nil {
		return head, nil, faultOf(err)
	}
	decoder := json.NewDecoder(unzipped)
	switch err := decoder.Decode(&head); {
	case err != nil:
		return head, nil, faultOf(err)
	case head.Format == 0:
		return head, nil, errNoExport
	case head.Format > format:
		return head, nil, fmt.Errorf("a newer duegate wrote it (format %d, not %d)", head.Format, format)
	}
	return head, func(yield func(store.Document, error) bool) {
		if err := readLines(decoder, yield); err != nil {
			yield(store.Document{}, faultOf(err))
		}
	}, nil
}

func readLines(decoder *json.Decoder, yield func(store.Document, error) bool) error {
	for count := 0; ; count++ {
		var l line
		if err := decoder.Decode(&l); err != nil {
			return err
		}
		if l.Documents != nil {
			return readEnd(decoder, count, *l.Documents)
		}
		d := store.Document{
			Key: store.Key{Partition: l.Partition, Name: l.Name}, Version: l.Version, Format: l.Format, ExpiresAt: store.ExpiryTime(l.ExpiresAt), Body: l.Body,
		}
		if d.Key.Validate() != nil || d.Version == "" {
			return fmt.Errorf("document %d has no key or no version", count+1)
		}
		if !yield(d, nil) {
			return nil
		}
	}
}

// readEnd reads past the last line, which is what makes gzip compare its checksum.
func readEnd(decoder *json.Decoder, found, promised int) error {
	switch _, err := decoder.Token(); {
	case err == nil:
		return errors.New("it goes on after its last line")
	case !errors.Is(err, io.EOF):
		return err
	case found != promised:
		return fmt.Errorf("it has %d documents, not %d", found, promised)
	}
	return nil
}

func faultOf(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return fmt.Errorf("%w: %w", errDamaged, err)
}
