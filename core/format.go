package core

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
)

// Format is the version of the stored records that this release writes, and the newest that it reads.
const Format = 1

const (
	// largestRecord leaves room for keys and attributes in DynamoDB's 400 KB item.
	largestRecord = 380_000
	// largestJSON bounds the memory and time that one record can take.
	largestJSON = 4 << 20
)

// Encode trims the workflow to its bounds and returns it as a record: JSON, gzipped.
func (w *Workflow) Encode(now time.Time) ([]byte, error) {
	w.trim(keptHistory, now)
	for step := 0; ; step++ {
		text, err := json.Marshal(w)
		if err != nil {
			return nil, err
		}
		if len(text) <= largestJSON {
			if record, err := compress(text); err != nil || len(record) <= largestRecord {
				return record, err
			}
		}
		if !w.shed(step, now) {
			return nil, errors.New("the workflow's state is too large to store")
		}
	}
}

// DecodeWorkflow opens a record, without the clocks that have expired.
func DecodeWorkflow(record []byte, now time.Time) (*Workflow, error) {
	text, err := decompress(record)
	if err != nil {
		return nil, fmt.Errorf("damaged record: %w", err)
	}
	var w Workflow
	if err := json.Unmarshal(text, &w); err != nil {
		return nil, fmt.Errorf("damaged record: %w", err)
	}
	if w.File == "" || slices.ContainsFunc(w.Gates, (*gateState).damaged) {
		return nil, errors.New("damaged record: a part is missing")
	}
	w.expire(now)
	return &w, nil
}

func (g *gateState) damaged() bool {
	if g == nil || g.Clocks == nil {
		return true
	}
	for _, c := range g.Clocks {
		if c == nil || c.Policy.Retry != nil && c.Policy.Retry.Max < 0 {
			return true
		}
	}
	return false
}

// Coders are pooled because making one costs more than a whole cached answer.
var (
	writers = sync.Pool{New: func() any {
		w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // It fails only for an unknown level.
		return w
	}}
	readers = sync.Pool{New: func() any { return new(gzip.Reader) }}
)

func compress(text []byte) ([]byte, error) {
	var out bytes.Buffer
	w := writers.Get().(*gzip.Writer)
	defer writers.Put(w)
	w.Reset(&out)
	if _, err := w.Write(text); err != nil {
		return nil, err
	}
	err := w.Close()
	return out.Bytes(), err
}

func decompress(record []byte) ([]byte, error) {
	r := readers.Get().(*gzip.Reader)
	defer readers.Put(r)
	if err := r.Reset(bytes.NewReader(record)); err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, largestJSON+1))
}

// runNotes are most of a record, so they are packed: in base64, four varints a run, for its id and time (each less the
// previous run's), the examined attempt, and the flags.
type runNotes []runNote

func (notes runNotes) MarshalText() ([]byte, error) {
	packed := make([]byte, 0, 10*len(notes))
	var previous runNote
	for _, n := range notes {
		for _, value := range [...]int64{n.ID - previous.ID, int64(n.At - previous.At), int64(n.Examined), int64(n.Flags)} {
			packed = binary.AppendVarint(packed, value)
		}
		previous = n
	}
	return base64.StdEncoding.AppendEncode(nil, packed), nil
}

func (notes *runNotes) UnmarshalText(text []byte) error {
	packed, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return err
	}
	*notes = make(runNotes, 0, len(packed)/6+1)
	var previous runNote
	for len(packed) > 0 {
		var values [4]int64
		for i := range values {
			var size int
			if values[i], size = binary.Varint(packed); size <= 0 {
				return errors.New("the list of runs is cut short")
			}
			packed = packed[size:]
		}
		previous = runNote{previous.ID + values[0], previous.At + stamp(values[1]), int(values[2]), noteFlags(values[3])}
		*notes = append(*notes, previous)
	}
	return nil
}
