package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"duegate/core"
	"duegate/internal/logbook"
	"duegate/internal/show"
	"duegate/internal/store"
)

// Control is one thing that somebody does to the fleet.
type Control struct {
	// Actor never comes from a request's body.
	Actor    Actor          `json:"-"`
	Action   logbook.Action `json:"action"`
	Selector Selector       `json:"selector"`
	Reason   string         `json:"reason,omitzero"`
	// For is how long a pause or an override lasts. With zero, an override lasts until it is cleared.
	For time.Duration `json:"for,omitzero"`
	// Interval is an override's.
	Interval time.Duration `json:"interval,omitzero"`
	// Clocks and Records, unless they are nil, are what the actor has agreed to forget. Any that has appeared since is spared.
	Clocks  []Clock     `json:"clocks,omitzero"`
	Records []store.Key `json:"records,omitzero"`
	// CutShort agrees that a pause may replace a longer one.
	CutShort bool `json:"cut_short,omitzero"`
	// Once, if it is set, is an id under which only one control is ever made.
	Once string `json:"-"`

	// id is that of its entries in the log.
	id string
}

// Clock names one clock of the fleet.
type Clock struct {
	Workflow
	core.ClockID
}

// ClockOf names the clock that a status describes.
func ClockOf(status core.Status) Clock { return Clock{WorkflowOf(status), status.ClockID} }

// Outcome is what a control did. After an error it has what was done until then.
type Outcome struct {
	At time.Time `json:"at"`
	// Known and Faults are as in a snapshot of the control's selector, and Matched counts its clocks and dormant workflows.
	Known   bool    `json:"known"`
	Faults  []Fault `json:"faults,omitzero"`
	Matched int     `json:"matched"`
	// Clocks are those that it touched, unless that is the whole fleet.
	Clocks []core.Status `json:"clocks,omitzero"`
	// Changed counts the clocks, pauses or damaged records that it changed, and Dormant the workflows with no clock.
	Changed int `json:"changed"`
	Dormant int `json:"dormant,omitzero"`
	// Override is the one that was set.
	Override *core.Override `json:"override,omitzero"`
	// Pause is the one that was set, or the place that was resumed. Replaced is the pause that this ended.
	Pause    *core.Pause `json:"pause,omitzero"`
	Replaced *core.Pause `json:"replaced,omitzero"`
	// Wider is a pause that holds the place for longer, and Within has those that hold a part of it.
	Wider  *core.Pause  `json:"wider,omitzero"`
	Within []core.Pause `json:"within,omitzero"`
	// Unlocated is why the clocks that a pause covers could not be read. The pause holds all the same.
	Unlocated string `json:"unlocated,omitzero"`
}

// LongestReason keeps small what answers quote, and the one record that the pauses share.
const LongestReason = 200

// ParseReason checks why a control is made.
func ParseReason(typed string) (string, error) {
	reason := strings.TrimSpace(typed)
	if reason == "" || utf8.RuneCountInString(reason) > LongestReason {
		return "", fmt.Errorf("say why, in 1 to %d characters", LongestReason)
	}
	return reason, nil
}

// check refuses a control that is incomplete, with a [request.Error].
func (c *Control) check() (err error) {
	if c.Reason != "" || c.Action == logbook.Pause || c.Action == logbook.Override {
		if c.Reason, err = ParseReason(c.Reason); err != nil {
			return badField("reason", err)
		}
	}
	switch {
	case c.For < 0 || c.For == 0 && c.Action == logbook.Pause:
		return badField("for", errors.New("say how long it lasts"))
	case c.Interval < 0:
		return badField("interval", errors.New("it is negative"))
	case (c.Action == logbook.Due || c.Action == logbook.Forget) && !c.Selector.OneRepository():
		return badField("repository", errors.New("name one repository"))
	case (c.Action == logbook.Override || c.Action == logbook.ClearOverride) && c.Selector.Repository == "" && c.Selector.RepositoryID == 0:
		return badField("repository", errors.New("name a repository or a pattern: * means every one"))
	}
	if c.Action == logbook.Pause || c.Action == logbook.Resume {
		if err := checkPlace(c.Selector); err != nil {
			return err
		}
	}
	c.Selector.Spend, c.Selector.Log, c.Selector.NoClocks, c.Selector.Brief = nil, nil, false, true
	_, err = c.Selector.compile()
	return err
}

// end rounds up: times are whole seconds, and a control must not be shorter than was asked.
func (c Control) end(now time.Time) time.Time {
	if c.For == 0 {
		return time.Time{}
	}
	return now.Add(c.For).Add(time.Second - 1).Truncate(time.Second).UTC()
}

// Apply makes a control, and logs it. One that its actor may not make is a [Refusal], and one that is incomplete a
// [request.Error]. One that matches nothing is no error: its outcome says so.
func (s *Service) Apply(ctx context.Context, control Control) (Outcome, error) {
	err := control.check()
	if err == nil {
		err = control.Authorise()
	}
	if err == nil && control.Once != "" {
		_, err = s.receipt(ctx, control.Once)
	}
	if err != nil {
		return Outcome{}, err
	}
	control.id = rand.Text()
	recording := *s
	recording.control = &control
	a := &application{Service: &recording, Control: &control, outcome: Outcome{At: s.Now()}}
	apply, known := map[logbook.Action]func(context.Context) error{
		logbook.Pause: a.pause, logbook.Resume: a.resume, logbook.Due: a.due, logbook.Override: a.override, logbook.ClearOverride: a.override, logbook.Forget: a.forget, logbook.ForgetDamaged: a.forgetDamaged,
	}[control.Action]
	if !known {
		return Outcome{}, badField("action", fmt.Errorf("%q is not a control", control.Action))
	}
	err = apply(ctx)
	return a.outcome, err
}

// application is a control being made.
type application struct {
	*Service
	*Control
	outcome Outcome
}

func (a *application) since() time.Time { return a.outcome.At.Truncate(time.Second).UTC() }

// look takes the snapshot that the control acts on.
func (a *application) look(ctx context.Context, selector Selector) (Snapshot, error) {
	found, err := a.SnapshotFor(ctx, a.Actor, selector)
	a.outcome.Known, a.outcome.Faults, a.outcome.Matched = found.Known, found.Faults, len(found.Clocks)+len(found.Dormant)
	return found, err
}

// byWorkflow groups clocks by their records, in the order in which these first appear.
func byWorkflow(clocks []core.Status) (workflows []Workflow, groups map[Workflow][]core.Status) {
	groups = map[Workflow][]core.Status{}
	for _, clock := range clocks {
		workflow := WorkflowOf(clock)
		if groups[workflow] == nil {
			workflows = append(workflows, workflow)
		}
		groups[workflow] = append(groups[workflow], clock)
	}
	return workflows, groups
}

func (a *application) due(ctx context.Context) error { return a.changeClocks(ctx, a.Request) }

func (a *application) forget(ctx context.Context) error { return a.changeClocks(ctx, a.Forget) }

func (a *application) changeClocks(ctx context.Context, change func(context.Context, store.Key, func(core.ClockID) bool) (int, error)) error {
	found, err := a.look(ctx, a.Selector)
	if err != nil {
		return err
	}
	workflows, groups := byWorkflow(slices.DeleteFunc(found.Clocks, func(clock core.Status) bool {
		return a.Clocks != nil && !slices.ContainsFunc(a.Clocks, func(agreed Clock) bool { return agreed.key() == WorkflowOf(clock).key() && agreed.Same(clock.ClockID) })
	}))
	for _, workflow := range workflows {
		changed, err := change(ctx, workflow.key(), func(id core.ClockID) bool {
			return slices.ContainsFunc(groups[workflow], func(clock core.Status) bool { return clock.Same(id) })
		})
		if err != nil {
			return fmt.Errorf("%s: %w", show.Plain(workflow.File), err)
		}
		if changed > 0 {
			a.Once = "" // Its receipt is stored.
		}
		a.outcome.Changed, a.outcome.Clocks = a.outcome.Changed+changed, append(a.outcome.Clocks, groups[workflow]...)
	}
	return nil
}

func (a *application) override(ctx context.Context) error {
	if a.Action == logbook.Override {
		a.outcome.Override = &core.Override{Interval: a.Interval, Reason: a.Reason, Until: a.end(a.outcome.At), By: a.Actor.Name, Since: a.since()}
	}
	found, err := a.look(ctx, a.Selector)
	if err != nil {
		return err
	}
	workflows, groups := byWorkflow(found.Clocks)
	for _, workflow := range slices.Concat(found.Dormant, workflows) {
		changed, err := a.Override(ctx, workflow.key(), a.outcome.Override)
		if changed {
			a.Once = ""
		}
		switch clocks := groups[workflow]; {
		case err != nil:
			return fmt.Errorf("it stopped at %s of %s, and can be run again: %w", show.Plain(workflow.File), workflow.Repository, err)
		case len(clocks) == 0:
			a.outcome.Dormant++
		case changed:
			a.outcome.Changed, a.outcome.Clocks = a.outcome.Changed+len(clocks), append(a.outcome.Clocks, clocks...)
		}
	}
	return nil
}

func (a *application) forgetDamaged(ctx context.Context) error {
	for _, key := range a.Records {
		removed, err := a.ForgetDamaged(ctx, key)
		if err = cmp.Or(key.Validate(), err); err != nil {
			return fmt.Errorf("%s: %w", show.Plain(key.Partition+"/"+key.Name), err)
		}
		if removed {
			a.Once, a.outcome.Changed = "", a.outcome.Changed+1
		}
	}
	return nil
}
