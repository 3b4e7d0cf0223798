package core

import (
	"fmt"
	"slices"
	"time"

	"duegate/core/money"
)

// Code names the rule that decided.
type Code string

// The codes, in the order in which their rules are tried.
const (
	Bypassed          Code = "bypassed"
	NotDue            Code = "not_due"
	Idle              Code = "idle"
	BackingOff        Code = "backing_off"
	Paused            Code = "paused"
	InFlight          Code = "in_flight"
	Unproven          Code = "unproven"
	PoolSpent         Code = "pool_spent"
	Contended         Code = "contended"
	ThrottleDisabled  Code = "throttle_disabled"
	HistoryUnreadable Code = "history_unreadable"
	HistoryIncomplete Code = "history_incomplete"
	Requested         Code = "requested"
	FirstRun          Code = "first_run"
	Due               Code = "due"
	// Deferred is for a select's candidate that would run but for the limit.
	Deferred Code = "deferred"
	// BadInput is how the command line fails open on a value that the service would refuse.
	BadInput Code = "bad_input"
)

func (c Code) runs() bool {
	switch c {
	case Bypassed, ThrottleDisabled, HistoryUnreadable, HistoryIncomplete, Requested, FirstRun, Due, BadInput:
		return true
	}
	return false
}

// Source says what an answer rests on.
type Source string

// The sources.
const (
	FromCache   Source = "cache"
	FromGitHub  Source = "github"
	FromNothing Source = "none"
)

// Decision is the answer about one scope. A nil field is unknown.
type Decision struct {
	ShouldRun        bool       `json:"should_run"`
	Reason           string     `json:"reason"`
	IntervalDays     float64    `json:"interval_days"`
	DaysSince        *float64   `json:"days_since"`
	LastRunAt        *time.Time `json:"last_run_at"`
	Code             Code       `json:"code"`
	Scope            string     `json:"scope"`
	NextDueAt        *time.Time `json:"next_due_at"`
	LastRunID        *int64     `json:"last_run_id"`
	LastSuccessSHA   *string    `json:"last_success_sha"`
	LastSuccessRunID *int64     `json:"last_success_run_id"`
	LastResult       *string    `json:"last_result"`
	LastResultRunID  *int64     `json:"last_result_run_id"`
	// PoolPlace counts from 1, for a job that waits in its pool's line. PoolNeeds is what it would reserve of a budget.
	PoolPlace             *int          `json:"pool_place"`
	PoolNeeds             *money.Amount `json:"pool_needs_dollars"`
	EffectiveIntervalDays float64       `json:"effective_interval_days"`
	CadenceDays           int           `json:"cadence_days"`
	Source                Source        `json:"source"`
	Degraded              bool          `json:"degraded"`
	Warnings              []string      `json:"warnings"`
	// DetailsURL is the clock's page in the console. The service fills it in, if it has one.
	DetailsURL string `json:"details_url,omitzero"`
}

// Selection is the answer about every candidate of an ask.
type Selection struct {
	ShouldRun bool `json:"should_run"`
	// Selected is in line order, and Decisions in the order of the ask.
	Selected  []string   `json:"selected"`
	Decisions []Decision `json:"decisions"`
	Degraded  bool       `json:"degraded"`
	Warnings  []string   `json:"warnings"`
	// DetailsURL is the workflow's page.
	DetailsURL string `json:"details_url,omitzero"`
}

// Only is the answer to an ask about one scope.
func (s Selection) Only() Decision {
	d := s.Decisions[0]
	d.Warnings = s.Warnings
	return d
}

// Degrade marks the whole answer as made without something that it should have had.
func (s *Selection) Degrade(warning string) {
	s.Degraded = true
	s.Warn(warning)
	for i := range s.Decisions {
		s.Decisions[i].Degraded = true
	}
}

// Warn adds warnings about the whole answer, each once.
func (s *Selection) Warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(s.Warnings, warning) {
			s.Warnings = append(s.Warnings, warning)
		}
	}
}

// CadenceDays is an interval in whole days, at least one, for a caller that sizes a window by it.
func CadenceDays(interval time.Duration) int { return max(1, int(interval/Day)) }

func newDecision(code Code, interval time.Duration) Decision {
	return Decision{
		ShouldRun: code.runs(), Code: code, Source: FromNothing, Warnings: []string{},
		IntervalDays: days(interval), EffectiveIntervalDays: days(interval), CadenceDays: CadenceDays(interval),
	}
}

// FailOpen is the answer to an ask that could not be understood.
func FailOpen(interval time.Duration, cause error) Decision {
	d := newDecision(BadInput, interval)
	d.Reason = fmt.Sprintf("Running, because the input is bad: %v.", cause)
	d.Warnings = []string{cause.Error()}
	return d
}
