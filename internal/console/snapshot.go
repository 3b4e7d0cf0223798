package console

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/klauspost/compress/flate"

	"duegate/core"
	"duegate/internal/fleet"
)

// longSnapshot is a snapshot as JSON, compressed while it is read: as values, a large fleet's clocks would fill the
// service's memory. So they come in the store's order, and the caller sorts them.
type longSnapshot struct {
	packed bytes.Buffer
	packer *flate.Writer
	clocks int
	err    error
}

func (c *Console) snapshot(v *visit) (any, error) {
	var selector fleet.Selector
	if err := v.decode(&selector); err != nil {
		return nil, err
	}
	long, service := &longSnapshot{}, *v.fleet()
	long.packer, _ = flate.NewWriter(&long.packed, flate.BestSpeed) // It fails only for an unknown level.
	service.OnClock = long.add
	rest, leave, err := v.snapshot(&service, selector)
	defer leave()
	if err != nil || long.clocks == 0 {
		return rest, err
	}
	long.write("],", rest, len("{"))
	return long, errors.Join(long.err, long.packer.Close())
}

func (l *longSnapshot) add(clock core.Status) {
	if l.clocks++; l.clocks == 1 {
		l.write(`{"clocks":[`, clock, 0)
	} else {
		l.write(",", clock, 0)
	}
}

// write adds some text, and then a value without its first bytes.
func (l *longSnapshot) write(text string, value any, without int) {
	encoded, err := json.Marshal(value)
	if err == nil {
		_, err = l.packer.Write(append([]byte(text), encoded[without:]...))
	}
	l.err = errors.Join(l.err, err)
}

func (l *longSnapshot) send(v *visit) error {
	v.send(http.StatusOK, "application/json", nil)
	_, _ = io.Copy(v.w, flate.NewReader(&l.packed)) //nolint:gosec // It is this process's own, and somebody who has gone cannot be told.
	return nil
}
