package core

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"duegate/core/money"
)

// Spend is an outside cost that an attempt reports. It replaces any earlier one with its scope and key.
type Spend struct {
	Caller
	Scope, Key string
	Dollars    money.Amount
}

func (s Spend) reports() []money.Report {
	return []money.Report{{Scope: money.DigestOf(s.Scope), Key: money.DigestOf(s.Key), Dollars: s.Dollars}}
}

// EnterSpend writes a report in the journal, and returns its attempt's entry there. It returns nil, having changed nothing,
// if the workflow has no gate. A report with no scope may rest on any of the run's grants.
func (w *Workflow) EnterSpend(spend Spend, now time.Time) *money.Entry {
	if !w.Gated() {
		return nil
	}
	number := min(max(spend.RunAttempt, 1), mostAttempts)
	entry := money.Entry{
		Attempt: money.Attempt{Run: spend.RunID, Number: number}, Began: now.Unix(), Gated: true,
		Reports: spend.reports(),
	}
	for _, g := range w.Gates {
		for scope, c := range g.Clocks {
			if grant := c.grantOf(spend.RunID); grant.covers(number) && (scope == spend.Scope || spend.Scope == "") {
				entry.Claims = append(entry.Claims, g.claimOf(scope, grant, number))
				if grant.attempt() == number {
					entry.Began = min(entry.Began, int64(grant.when()))
				}
			}
		}
	}
	if len(entry.Claims) == 0 {
		entry.Claims = w.claimsOfUngranted(spend.Scope)
	}
	w.Journal.Add(entry)
	return w.Journal.Entry(entry.Attempt)
}

// claimsOfUngranted ties a report that has no grant to a budget: its scope's, or else that of any clock of the workflow.
func (w *Workflow) claimsOfUngranted(scope string) []money.Claim {
	for _, g := range w.Gates {
		if c := g.Clocks[scope]; c != nil && c.Terms.Pool != "" {
			return []money.Claim{g.ungrantedClaim(scope)}
		}
	}
	for _, g := range w.Gates {
		for _, other := range slices.Sorted(maps.Keys(g.Clocks)) {
			if pool := g.Clocks[other].Terms.Pool; pool != "" {
				// No scope is named *, so a report with no scope still speaks for all of them.
				return []money.Claim{{Gate: g.digest(), Scope: money.DigestOf(cmp.Or(scope, "*")), Terms: money.Terms{Pool: pool}}}
			}
		}
	}
	return nil
}

// NoteSpend lets the clocks whose counted run made a report know what it has reported in all, which their next grants
// reserve. If the entry is not complete, the report is taken for a further part. It returns warnings about the report.
func (w *Workflow) NoteSpend(spend Spend, entry *money.Entry, complete bool) (warnings []string) {
	var replaced money.Amount
	alone := money.Entry{Claims: entry.Claims, Reports: spend.reports()}
	for _, g := range w.Gates {
		for scope, c := range g.Clocks {
			dollars, reported := entry.Reported(scope)
			if !complete && c.LastOutside.Run == spend.RunID {
				part, _ := alone.Reported(scope)
				dollars = c.LastOutside.Dollars + part
			}
			grant := c.grantOf(spend.RunID)
			if reported && (grant != nil && grant.counts() || c.LastRunner.Run == spend.RunID) && spend.RunID >= c.LastOutside.Run {
				c.LastOutside = outsideCost{spend.RunID, dollars}
			}
			if reported && dollars == 0 && (scope == spend.Scope || spend.Scope == "") {
				replaced = max(replaced, c.Terms.Estimate)
			}
		}
	}
	if replaced > 0 {
		warnings = append(warnings, fmt.Sprintf("The report of $0 was taken, and replaces the gate's `cost` of %s, so no budget counts this work. "+
			"If the figure is missing rather than zero, leave it blank.", replaced))
	}
	return warnings
}
