package core

import (
	"cmp"
	"encoding/binary"
	"errors"
)

// coder writes a record or reads one. A single walk of the state does both, so the two cannot drift apart.
//
// JSON would be easier to inspect, but it and its compression took three times as long as the rest of a cached answer.
type coder struct {
	reading bool
	// data is what has been written, or what is left to read.
	data []byte
	// A text is spelt out once, and then named by its number.
	numbers map[string]int
	texts   []string
	err     error
}

var errMalformed = errors.New("its fields are cut short or out of range")

type integer interface{ ~int | ~int64 | ~uint8 }

func (c *coder) fail() { c.err, c.data = errMalformed, nil }

func number[T integer](c *coder, value *T) { offset(c, value, 0) }

// offset codes a value as its distance from a nearby one, which is shorter.
func offset[T integer](c *coder, value *T, base T) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*value-base))
		return
	}
	// Most fields take one byte.
	if len(c.data) > 0 && c.data[0] < 0x80 {
		zigzag := int64(c.data[0])
		*value, c.data = base+T(zigzag>>1^-(zigzag&1)), c.data[1:]
		return
	}
	distance, size := binary.Varint(c.data)
	if size <= 0 {
		c.fail()
		return
	}
	*value, c.data = base+T(distance), c.data[size:]
}

func (c *coder) flag(value *bool) {
	bit := 0
	if *value {
		bit = 1
	}
	number(c, &bit)
	*value = bit != 0
}

// text codes 0 for the empty text, a known text's number from 1, or a new text's length negated and then its bytes.
func text[T ~string](c *coder, value *T) {
	var tag int
	if !c.reading {
		if *value != "" {
			tag = cmp.Or(c.numbers[string(*value)], -len(*value))
		}
		if number(c, &tag); tag < 0 {
			c.data = append(c.data, *value...)
			c.numbers[string(*value)] = len(c.numbers) + 1
		}
		return
	}
	switch number(c, &tag); {
	case tag > len(c.texts) || tag < -len(c.data):
		c.fail()
	case tag > 0:
		*value = T(c.texts[tag-1])
	case tag < 0:
		c.texts, c.data = append(c.texts, string(c.data[:-tag])), c.data[-tag:]
		*value = T(c.texts[len(c.texts)-1])
	}
}

// count codes a length. No item takes less than two bytes, which bounds what a damaged one can allocate.
func (c *coder) count(length int) int {
	if number(c, &length); c.reading && (length < 0 || length > len(c.data)/2) {
		c.fail()
		return 0
	}
	return length
}

// list codes a length and then each item, which is shown the one before it.
func list[T any](c *coder, items *[]T, code func(c *coder, item, previous *T)) {
	if length := c.count(len(*items)); c.reading && length > 0 {
		*items = make([]T, length, length+1)
	}
	previous := new(T)
	for i := 0; i < len(*items) && c.err == nil; i++ {
		code(c, &(*items)[i], previous)
		previous = &(*items)[i]
	}
}
