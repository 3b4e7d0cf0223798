package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

const (
	liveCandidates = 50
	// mostChurnGrowth is how much larger a record may be for the candidates that have come and gone.
	mostChurnGrowth = 3
)

// churn sets a sweeper whose pull requests never change beside two whose pull requests are steadily replaced.
func (b *bench) churn() error {
	stable, err := sweepForAYear(0)
	if err != nil {
		return err
	}
	base := stable[len(stable)-1]
	fmt.Printf("         the same %d candidates for a year: %d bytes\n", liveCandidates, base)
	for _, replaced := range []int{5, 43} {
		sizes, err := sweepForAYear(replaced)
		if err != nil {
			return err
		}
		last := sizes[len(sizes)-1]
		b.target(last <= mostChurnGrowth*base, "with %d replaced a day: %d bytes, %.1f times as large (target %d); at most %d on any day",
			replaced, last, float64(last)/float64(base), mostChurnGrowth, slices.Max(sizes))
	}
	return nil
}

// sweepForAYear works on each live candidate daily, and returns the stored record's size after each day.
func sweepForAYear(replacedADay int) (sizes []int, err error) {
	r, err := rig.Start(rig.Options{})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	repo, fields := r.GitHub.AddRepo("acme/sweeper"), maps.Clone(weekly)
	fields["interval"] = "1d"
	for day := range 365 {
		scopes, jobs := make([]string, liveCandidates), make([]evidence.Job, liveCandidates)
		for i := range scopes {
			scopes[i] = fmt.Sprint("pr-", 1+day*replacedADay+i)
			jobs[i] = sandbox.Job("finder (scoped: "+scopes[i]+")", "success", audited.Steps...)
		}
		fields["candidates"] = scopes
		run := repo.Start(sandbox.Spec{SHA: randomCommit()})
		selection, err := r.Select(run, fields)
		if err != nil || len(selection.Selected) != liveCandidates || selection.Degraded {
			return nil, errors.Join(err, fmt.Errorf("day %d selected %d, and warned %q", day, len(selection.Selected), selection.Warnings))
		}
		if err := r.Deliver(run.Finish(jobs...).Lasted(auditLength)); err != nil {
			return nil, err
		}
		record, err := workflowRecord(r, repo)
		if err != nil {
			return nil, err
		}
		sizes = append(sizes, len(record.Body))
		r.Clock.Advance(core.Day)
	}
	return sizes, nil
}
