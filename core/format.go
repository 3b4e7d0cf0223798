package core

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"sync"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/flate"

	"duegate/core/internal/format1"
)

// Format is the version of a workflow's record that this release writes, and the newest that it reads.
const Format = 3

// A record is one byte for its packing, the CRC-32 of its fields, and then the fields: CBOR, keyed by the numbers in the
// state's tags. To add a field, give it the next number of its type. A number is never used again.
const (
	// The packing is these bits.
	deflated = 1 << iota
	tagged

	headerSize = 5
	// largestPlain is one read unit of DynamoDB. Compressing less would cost more time than it saves.
	largestPlain = 4000
	// largestFields bounds the memory and time that one record can take.
	largestFields = 4 << 20
)

var (
	encoding = mustMode(cbor.EncOptions{Sort: cbor.SortCoreDeterministic, Time: cbor.TimeRFC3339Nano}.EncMode())
	// By default the library refuses to read some of what it writes: text that is not UTF-8, and long lists.
	decoding = mustMode(cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: largestFields, MaxMapPairs: largestFields}.DecMode())
)

func mustMode[T any](mode T, err error) T {
	if err != nil {
		panic(err)
	}
	return mode
}

// DecodeWorkflow opens a record of any released format, without the clocks that have expired.
func DecodeWorkflow(record []byte, now time.Time) (*Workflow, error) {
	w, err := decode(record)
	if err == nil && !w.sound() {
		err = errors.New("a field is missing or out of range")
	}
	if err != nil {
		return nil, fmt.Errorf("damaged record: %w", err)
	}
	w.expire(now)
	return w, nil
}

func decode(record []byte) (*Workflow, error) {
	fields, err := unpack(record)
	if err != nil {
		return nil, err
	}
	if record[0]&tagged == 0 {
		old, err := format1.Read(fields)
		return fromFormat1(old), err
	}
	w := &Workflow{}
	return w, decoding.Unmarshal(fields, w)
}

// sound tells whether the rules can work on what was decoded.
func (w *Workflow) sound() bool {
	for _, g := range w.Gates {
		if g == nil {
			return false
		}
		for _, c := range g.Clocks {
			if c == nil || c.Policy.Retry != nil && (c.Policy.Retry.Max < 0 || c.Policy.Retry.Max > math.MaxInt32) {
				return false
			}
		}
	}
	return true
}

// Compressors are pooled, since their tables cost more to make than to use.
var compressors = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.BestSpeed) // It fails only for an unknown level.
	return w
}}

func pack(fields []byte) ([]byte, error) {
	header := binary.BigEndian.AppendUint32([]byte{tagged}, crc32.ChecksumIEEE(fields))
	if len(fields) <= largestPlain {
		return append(header, fields...), nil
	}
	header[0] |= deflated
	record := bytes.NewBuffer(header)
	w := compressors.Get().(*flate.Writer)
	defer compressors.Put(w)
	w.Reset(record)
	_, err := w.Write(fields)
	err = errors.Join(err, w.Close())
	return record.Bytes(), err
}

func unpack(record []byte) (fields []byte, err error) {
	if len(record) < headerSize || record[0] > tagged|deflated {
		return nil, errors.New("it has no header")
	}
	if fields = record[headerSize:]; record[0]&deflated != 0 {
		fields, err = io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(fields)), largestFields))
	}
	if crc32.ChecksumIEEE(fields) != binary.BigEndian.Uint32(record[1:]) {
		err = errors.New("its checksum is wrong")
	}
	return fields, err
}
