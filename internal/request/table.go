package request

import (
	"maps"
	"slices"
)

// Mode is a kind of request. It is the last part of the API's route, and the action's input `mode`.
type Mode string

// The modes.
const (
	Deciding  Mode = "decide"
	Selecting Mode = "select"
	Verifying Mode = "verify"
	Showing   Mode = "status"
	Reporting Mode = "spend"
)

// Field describes one field of a request. With hyphens for underscores, its name is also an input of the action, and a flag.
type Field struct {
	Name, Alias string
	Modes       []Mode
	// Policy marks what a workflow sets once for all its runs, and so what adopt can write.
	Policy bool
	// Example stands for the value in --help. A field with none is true or false.
	Example, Help string
	// WithoutService is the warning for a field that only the service can use.
	WithoutService string
}

var (
	asking   = []Mode{Deciding, Selecting}
	deciding = []Mode{Deciding}
)

// table is every field of every request. CONTRIBUTING.md says how to add one. Adopt writes its inputs in this order.
var table = []Field{
	{Name: "job", Modes: asking, Example: "NAME", Help: "The costly job's name, or several, one a line; * matches any text, and ! leaves a job out."},
	{Name: "step", Modes: asking, Example: "NAME", Help: "The costly step's name, or several, one a line; * matches any text."},

	{Name: "interval", Alias: "interval_days", Modes: asking, Policy: true, Example: "7d", Help: "Time between real runs: days, 36h, 2w, daily."},
	{Name: "idle_interval", Modes: asking, Policy: true, Example: "LADDER", Help: `The interval while nothing changes: 30d, or "2h after 1d, 1d after 7d".`},
	{Name: "retry_interval", Modes: asking, Policy: true, Example: "DURATION", Help: "The interval after a failed run."},
	{Name: "max_retries", Modes: asking, Policy: true, Example: "3", Help: "How many failures in a row are retried."},
	{Name: "failure_interval", Modes: asking, Policy: true, Example: "DURATION", Help: "The wait after each failure, once the job keeps failing."},
	{Name: "failure_limit", Modes: asking, Policy: true, Example: "3", Help: "How many failures in a row bring that on."},
	{Name: "branch", Modes: []Mode{Deciding, Selecting, Verifying}, Policy: true, Example: "NAME", Help: "The branch whose runs count, or * for all."},
	{Name: "pool", Modes: asking, Policy: true, Example: "NAME", Help: "The service's pool that each run is charged to.",
		WithoutService: "Only the service has pools, so this run is not charged to one."},
	{Name: "tick", Modes: asking, Policy: true, Example: "1d", Help: "How often the workflow fires: a duration, or its crons, one a line."},
	{Name: "gated_events", Modes: asking, Policy: true, Example: "EVENTS", Help: "The only events that are gated; the others always run."},
	{Name: "bypass_events", Modes: asking, Policy: true, Example: "EVENTS", Help: "Events that always run, or none. Given alone, every other event is gated."},
	{Name: "counted_events", Modes: asking, Policy: true, Example: "EVENTS", Help: "Other events on which the job does the same work, so that their runs count too; or all."},

	{Name: "start_cron", Modes: asking, Example: "CRON", Help: "The cron that the service keeps, which is then the tick."},
	{Name: "cost", Modes: asking, Example: "DOLLARS", Help: "What a run of one scope costs beside its runner.",
		WithoutService: "Only the service keeps books, so this run's cost is not counted."},
	{Name: "baseline", Modes: asking, Example: "DURATION", Help: "How often the workflow ran before it had a gate: a duration, or its crons. Savings are measured against it."},
	{Name: "force", Modes: asking, Help: "Run whatever the history says."},
	{Name: "peek", Modes: asking, Help: "Answer from history even on an event that would bypass."},

	{Name: "scope", Alias: "path", Modes: deciding, Example: "SCOPE", Help: "A part of the work with its own cadence."},
	{Name: "changed_at", Modes: deciding, Example: "TIME", Help: "When the work's input last changed."},
	{Name: "fingerprint", Modes: deciding, Example: "TEXT", Help: "Identifies the work's input."},

	// No command makes its flags of these, so they need no help.
	{Name: "candidates", Modes: []Mode{Selecting}},
	{Name: "limit", Modes: []Mode{Selecting}},
	{Name: "workflows", Modes: []Mode{Verifying}},
	{Name: "events", Modes: []Mode{Verifying}},
	{Name: "commits", Modes: []Mode{Verifying}},
	{Name: "max_age", Modes: []Mode{Verifying}},
	{Name: "dollars", Modes: []Mode{Reporting}},
	{Name: "scope", Modes: []Mode{Reporting}},
	{Name: "key", Modes: []Mode{Reporting}},
}

// Fields are those that a request of this mode may hold.
func (m Mode) Fields() []Field {
	return slices.DeleteFunc(slices.Clone(table), func(field Field) bool { return !slices.Contains(field.Modes, m) })
}

// PolicyFields are the fields that are marked Policy.
func PolicyFields() []Field {
	return slices.DeleteFunc(slices.Clone(table), func(field Field) bool { return !field.Policy })
}

// names holds each mode's names and aliases, worked out once since every request needs them.
var names = func() map[Mode][]string {
	names := map[Mode][]string{}
	for _, field := range table {
		for _, mode := range field.Modes {
			if names[mode] = append(names[mode], field.Name); field.Alias != "" {
				names[mode] = append(names[mode], field.Alias)
			}
		}
	}
	return names
}()

func (m Mode) form(fields Fields) *form { return &form{fields: fields, known: names[m]} }

// WithoutService leaves out the fields that only the service can use, with a warning for each that was given.
func (fields Fields) WithoutService() (usable Fields, warnings []string) {
	usable = maps.Clone(fields)
	for _, field := range table {
		if field.WithoutService != "" && (&form{fields: fields}).given(field.Name) {
			delete(usable, field.Name)
			warnings = append(warnings, field.WithoutService)
		}
	}
	return usable, warnings
}
