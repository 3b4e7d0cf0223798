package core

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"time"
)

// change is what an ask said of the input to its work.
type change struct {
	At stamp `cbor:"1,keyasint,omitzero"`
	// Fingerprint is a digest of the ask's, so that its length does not matter.
	Fingerprint string `cbor:"2,keyasint,omitzero"`
	// Commit stands in when the ask gave neither a time nor a fingerprint.
	Commit string `cbor:"3,keyasint,omitzero"`
	// Seen is when the gate first saw this fingerprint or commit.
	Seen stamp `cbor:"4,keyasint,omitzero"`
}

func (a Ask) changeOf(c Candidate, before change, now time.Time) change {
	next := change{At: stampOf(c.ChangedAt), Seen: stampOf(now)}
	switch {
	case c.Fingerprint != "":
		sum := sha256.Sum256([]byte(c.Fingerprint))
		next.Fingerprint = hex.EncodeToString(sum[:8])
	case next.At == 0 && !a.Select:
		next.Commit = a.SHA
	default:
		return change{At: next.At}
	}
	if next.Fingerprint == before.Fingerprint && next.Commit == before.Commit {
		next.Seen = before.Seen
	}
	return next
}

// absentSince tells whether the run had already seen everything. Unknown is not idle.
func (c change) absentSince(last outcome) bool {
	known := c.At != 0 || c.Fingerprint != "" || c.Commit != ""
	return known && (c.At == 0 || c.At < last.Created) &&
		(c.Fingerprint == "" || c.Fingerprint == last.Fingerprint) &&
		(c.Commit == "" || c.Commit == last.SHA)
}

func (c change) quietFor(now time.Time) time.Duration {
	return max(now.Sub(cmp.Or(c.At, c.Seen).time()), 0)
}
