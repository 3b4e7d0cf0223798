package store

import (
	"context"
	"errors"
	"time"
)

const (
	probePartition = "probe"
	// probeLife clears away the document of a process that died while it probed.
	probeLife = time.Hour
)

// ImportKey names the document that is there from the beginning of an import until its end.
var ImportKey = Key{Partition: "import", Name: "unfinished"}

// ErrHalfImported means that the store may hold only a part of its fleet.
var ErrHalfImported = errors.New("an import into the store has not finished")

// IsProbe tells whether the key is that of a probe's document, which is none of the fleet's data.
func (k Key) IsProbe() bool { return k.Partition == probePartition }

// Probe finds whether the store is fit to serve, by writing a document of its own and removing it.
func Probe(ctx context.Context, s Store, now time.Time) error {
	if marker, err := s.Get(ctx, ImportKey); err != nil {
		return err
	} else if marker.Version != "" {
		return ErrHalfImported
	}
	probe := Document{Key: Key{Partition: probePartition, Name: NewVersion()}, Format: 1, ExpiresAt: now.Add(probeLife)}
	if err := s.Commit(ctx, Write{Document: probe}); err != nil {
		return err
	}
	probe, err := s.Get(ctx, probe.Key)
	if err != nil {
		return err
	}
	return s.Commit(ctx, Write{Document: probe, Delete: true})
}
