// Package evidence reads what GitHub shows of a run: which of its jobs are a [Gate]'s work, which scopes they served, and
// whether the work was spent. It knows nothing of clocks or answers, and imports no other rule.
//
// Work is spent once its costly step has begun, however the job then ends. A leg is one of a run's jobs that match the
// gate. A job's anchor is the time from which its work counts.
package evidence
