package simulation

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
)

// census is how much a record of one gate holds. The oracle reads format 1 for itself, so that it need not trust core.
type census struct {
	notes  int
	clocks []struct{ grants, outcomes int }
}

type fieldReader struct {
	*bufio.Reader
	err error
}

// pass reads a number for each n in kinds and a text for each t, and returns the last number or text's tag.
func (r *fieldReader) pass(kinds string) (last int) {
	for _, kind := range kinds {
		value, err := binary.ReadVarint(r)
		if last = int(value); kind == 't' && last < 0 && err == nil {
			_, err = r.Discard(-last)
		}
		r.err = errors.Join(r.err, err)
	}
	return last
}

func (r *fieldReader) list(item func()) int {
	length := r.pass("n")
	for i := 0; i < length && r.err == nil; i++ {
		item()
	}
	return length
}

func takeCensus(record []byte) (c census, err error) {
	const header = 5
	r := &fieldReader{Reader: bufio.NewReader(bytes.NewReader(record[header:]))}
	if record[0] != 0 {
		r.Reader = bufio.NewReader(flate.NewReader(r.Reader))
	}
	if gates := r.pass("ttnnn"); gates != 1 {
		return c, fmt.Errorf("it has %d gates", gates)
	}
	r.pass("tttnn")
	c.notes = r.list(func() { r.pass("nnnn") })
	r.list(func() {
		if retries := r.pass("tnnnn"); retries != 0 {
			r.pass("nn")
		}
		r.list(func() { r.pass("nn") })
		r.pass("nttnnnnnnttnn")
		grants := r.list(func() {
			if pool := r.pass("nnnnnnntntt"); pool != 0 {
				r.pass("n")
			}
		})
		c.clocks = append(c.clocks, struct{ grants, outcomes int }{grants, r.list(func() { r.pass("nnnnntnntt") })})
	})
	if _, err := r.ReadByte(); err == nil {
		return c, errors.New("it goes on past its last field")
	}
	return c, r.err
}
