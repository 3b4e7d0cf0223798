package core

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"
	"time"

	"github.com/klauspost/compress/flate"
)

// Format is the version of the stored records that this release writes, and the newest that it reads.
const Format = 1

// A workflow's record is one byte for its packing, the CRC-32 of its fields, and then the fields of layout.go.
const (
	plain    = 0
	deflated = 1

	headerSize = 5
	// largestPlain is one read unit of DynamoDB. Compressing less would cost more time than it saves.
	largestPlain = 4000
	// largestRecord leaves room for keys and attributes in DynamoDB's 400 KB item.
	largestRecord = 380_000
	// largestFields bounds the memory and time that one record can take.
	largestFields = 2 << 20
)

// Encode trims the workflow to its bounds and returns it as a record.
func (w *Workflow) Encode(now time.Time) ([]byte, error) {
	w.trim(keptHistory, now)
	for step := 0; ; step++ {
		if fields := w.fields(); len(fields) <= largestFields {
			if record, err := pack(fields); err != nil || len(record) <= largestRecord {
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
	fields, err := unpack(record)
	if err != nil {
		return nil, fmt.Errorf("damaged record: %w", err)
	}
	w, err := workflowOf(fields)
	if err != nil {
		return nil, fmt.Errorf("damaged record: %w", err)
	}
	w.expire(now)
	return w, nil
}

func (w *Workflow) fields() []byte {
	c := writers.Get().(*coder)
	defer writers.Put(c)
	c.data = c.data[:0]
	clear(c.numbers)
	c.workflow(w)
	return bytes.Clone(c.data)
}

func workflowOf(fields []byte) (*Workflow, error) {
	w, c := &Workflow{}, &coder{reading: true, data: fields, texts: make([]string, 0, 2*keptHistory)}
	if c.workflow(w); len(c.data) > 0 {
		c.fail()
	}
	return w, c.err
}

// Both are pooled, since their buffers and tables cost more to make than to use.
var (
	writers     = sync.Pool{New: func() any { return &coder{numbers: map[string]int{}} }}
	compressors = sync.Pool{New: func() any {
		w, _ := flate.NewWriter(nil, flate.BestSpeed) // It fails only for an unknown level.
		return w
	}}
)

func pack(fields []byte) ([]byte, error) {
	header := binary.BigEndian.AppendUint32([]byte{plain}, crc32.ChecksumIEEE(fields))
	if len(fields) <= largestPlain {
		return append(header, fields...), nil
	}
	header[0] = deflated
	record := bytes.NewBuffer(header)
	w := compressors.Get().(*flate.Writer)
	defer compressors.Put(w)
	w.Reset(record)
	_, err := w.Write(fields)
	err = errors.Join(err, w.Close())
	return record.Bytes(), err
}

func unpack(record []byte) (fields []byte, err error) {
	if len(record) < headerSize || record[0] > deflated {
		return nil, errors.New("it has no header")
	}
	if fields = record[headerSize:]; record[0] == deflated {
		fields, err = io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(fields)), largestFields))
	}
	if err == nil && crc32.ChecksumIEEE(fields) != binary.BigEndian.Uint32(record[1:]) {
		err = errors.New("its checksum is wrong")
	}
	return fields, err
}
