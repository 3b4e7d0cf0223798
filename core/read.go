package core

import (
	"duegate/core/evidence"
	"duegate/core/money"
)

// Read names one fact that the rules want fetched.
type Read struct {
	Kind ReadKind
	// ID is the number of a page, from 1, or the id of a run.
	ID int64
}

// ReadKind says what a [Read] is of.
type ReadKind uint8

// The first two are read from the store, and the rest from GitHub.
const (
	ReadPauses ReadKind = iota + 1
	ReadPool
	ReadPage
	ReadRun
	ReadJobs
)

// OfHistory tells whether the read is made of GitHub.
func (r Read) OfHistory() bool { return r.Kind >= ReadPage }

// Fact is what a [Read] brought back: the fields of its kind, or a Fault.
type Fact struct {
	Read
	Pauses Pauses
	// Pool is the current window of the ask's pool. It is only read. Nil holds nothing back.
	Pool *money.PoolUse
	// Runs are a page, after which there may be More, or the one run that was read.
	Runs []evidence.Run
	More bool
	// Jobs are those of every attempt.
	Jobs  []evidence.Job
	Fault *Fault
}

// Fault is a read that failed.
type Fault struct {
	Kind FaultKind
	// Cause is a clause for a person.
	Cause string
}

// FaultKind says what follows from a [Fault].
type FaultKind uint8

// The kinds of fault.
const (
	// FaultPassing may be gone by the next look.
	FaultPassing FaultKind = iota
	// FaultDenied lasts until somebody mends a permission or a setting.
	FaultDenied
	// FaultNotFound is GitHub's word that the thing does not exist, or may not be seen.
	FaultNotFound
	// FaultRateLimited ends a look.
	FaultRateLimited
	// FaultOutOfBudget ends a look too: its time or requests are spent. For a pool, others held it for too long.
	FaultOutOfBudget
)

// EndsLook tells whether no further read is worth beginning.
func (f *Fault) EndsLook() bool { return f != nil && f.Kind >= FaultRateLimited }

// NotFound tells whether GitHub said that the thing does not exist. The fault may be nil.
func (f *Fault) NotFound() bool { return f != nil && f.Kind == FaultNotFound }
