package store

import (
	"crypto/rand"
	"fmt"
	"time"
)

// DynamoDB's limits bind every store, so that what works on one works on all.
const (
	// MaxDocumentBytes bounds a key and body together: a 400 KB item, with room to spare for its other attributes.
	MaxDocumentBytes = 400_000
	// MaxWrites bounds the writes of one commit.
	MaxWrites = 100

	maxPartitionBytes = 2048
	maxNameBytes      = 1024
)

func (k Key) String() string { return fmt.Sprintf("%q in %q", k.Name, k.Partition) }

// Validate refuses a key that some store could not hold.
func (k Key) Validate() error {
	if k.Partition == "" || k.Name == "" || len(k.Partition) > maxPartitionBytes || len(k.Name) > maxNameBytes {
		return fmt.Errorf("document %v: a key needs a partition of 1 to %d bytes and a name of 1 to %d",
			k, maxPartitionBytes, maxNameBytes)
	}
	return nil
}

// Validate refuses a commit that some store could not apply, whatever it holds.
func Validate(writes []Write) error {
	if len(writes) > MaxWrites {
		return fmt.Errorf("a commit holds at most %d writes, not %d", MaxWrites, len(writes))
	}
	for i, write := range writes {
		if err := write.validate(); err != nil {
			return err
		}
		for _, earlier := range writes[:i] {
			if earlier.Key == write.Key {
				return fmt.Errorf("document %v is written twice in one commit", write.Key)
			}
		}
	}
	return nil
}

func (w Write) validate() error {
	if err := w.Key.Validate(); err != nil || w.Delete {
		return err
	}
	if w.Format < 1 {
		return fmt.Errorf("document %v: formats count from 1, not %d", w.Key, w.Format)
	}
	if size := len(w.Key.Partition) + len(w.Key.Name) + len(w.Body); size > MaxDocumentBytes {
		return fmt.Errorf("document %v is %d bytes, over the limit of %d", w.Key, size, MaxDocumentBytes)
	}
	return nil
}

// Check says why the write may not replace what is stored, or nil if it may.
// A newer format comes first, because reading again cannot mend it.
func (w Write) Check(stored Document) error {
	switch {
	case stored.Format > w.Format:
		return fmt.Errorf("document %v has format %d, not %d: %w", w.Key, stored.Format, w.Format, ErrNewerFormat)
	case stored.Version != w.Version:
		return fmt.Errorf("document %v: %w", w.Key, ErrConflict)
	}
	return nil
}

// NewVersion returns a Version that no other write has.
func NewVersion() string { return rand.Text() }

// ExpirySeconds is an ExpiresAt as stores keep it: whole seconds since the Unix epoch, and 0 for never.
func ExpirySeconds(expiresAt time.Time) int64 {
	if expiresAt.IsZero() {
		return 0
	}
	return expiresAt.Unix()
}

// ExpiryTime undoes ExpirySeconds.
func ExpiryTime(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}
