package format1

import (
	"encoding/binary"
	"errors"
)

var errMalformed = errors.New("its fields are cut short or out of range")

// reader takes fields off the front of its data. After a fault it has no data, so every later field is zero.
type reader struct {
	data []byte
	// A text is spelt out once, and then named by its number.
	texts []string
	err   error
}

func (r *reader) fail() { r.err, r.data = errMalformed, nil }

func (r *reader) number() int64 {
	value, size := binary.Varint(r.data)
	if size <= 0 {
		r.fail()
		return 0
	}
	r.data = r.data[size:]
	return value
}

func (r *reader) int() int   { return int(r.number()) }
func (r *reader) flag() bool { return r.number() != 0 }

// text reads 0 for the empty text, a known text's number from 1, or a new text's length negated and then its bytes.
func (r *reader) text() string {
	switch tag := r.int(); {
	case tag > len(r.texts) || tag < -len(r.data):
		r.fail()
	case tag > 0:
		return r.texts[tag-1]
	case tag < 0:
		r.texts, r.data = append(r.texts, string(r.data[:-tag])), r.data[-tag:]
		return r.texts[len(r.texts)-1]
	}
	return ""
}

// list reads a length and then each item, whose fields may be distances from those of the item before it.
func list[T any](r *reader, item func(r *reader, previous T) T) []T {
	var items []T
	var previous T
	length := r.int()
	if length < 0 {
		r.fail()
	}
	for len(items) < length && r.err == nil {
		previous = item(r, previous)
		items = append(items, previous)
	}
	return items
}
