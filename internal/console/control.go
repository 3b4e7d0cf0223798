package console

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"duegate/core"
	"duegate/internal/dashboard"
	"duegate/internal/fleet"
	"duegate/internal/github"
	"duegate/internal/logbook"
	"duegate/internal/request"
	"duegate/internal/show"
)

// wording is how a form speaks of its control. Title and Done each have a place for what it covers.
type wording struct{ Title, Button, Effect, Done string }

var wordings = map[logbook.Action]wording{
	logbook.Pause:         {"Pause %s", "Pause", "Every tick that would have run skips, and shows your reason. Runs under way go on, and a bypass, such as a run by hand, still runs.", "Paused %s."},
	logbook.Resume:        {"Resume %s", "Resume", "Each job that is due runs at its next tick, unless another pause holds it.", "Resumed %s."},
	logbook.Due:           {"Run %s at the next tick", "Make due", "Each tick is told to run until the work has been done. This starts no run itself, and a pause, a pool or a run in flight still holds it.", "Made %s due."},
	logbook.Override:      {"Set the interval of %s", "Set the interval", "It replaces the interval of the workflows below, and every answer repeats your reason.", "Set the interval of %s."},
	logbook.ClearOverride: {"End the override of %s", "End the override", "The workflow's own interval applies again.", "Ended the override of %s."},
	logbook.Forget:        {"Forget %s", "Forget", "A job that asks again is judged by the run history that GitHub still has, and may run early.", "Forgot %s."},
	logbook.ForgetDamaged: {"Remove %s", "Remove", "Clocks are learnt again from history, a pool starts its window afresh, notices are sent again, and pauses and a month's figures are lost.", "Removed %s."},
}

// formFor is the address of a control's form, which leads back to the present page. The query says where the control applies.
func (v *visit) formFor(action logbook.Action, place ...string) string {
	return v.console.links.To("control", append([]string{"action", string(action), "back", v.URL.RequestURI()}, place...)...)
}

// resumeForm is empty if the viewer may not end the pause.
func (v *visit) resumeForm(pause core.Pause) string {
	switch {
	case !v.actor.MayEnd(pause):
		return ""
	case pause.RepositoryID != 0:
		return v.formFor(logbook.Resume, "repository", strconv.FormatInt(pause.RepositoryID, 10), "workflow", pause.Workflow)
	}
	return v.formFor(logbook.Resume, "pattern", pause.Repository, "workflow", pause.Workflow, "pool", pause.Pool)
}

// form is a control's page: what it will touch, and what has been typed so far.
type form struct {
	dashboard.Page
	wording
	Control fleet.Control
	// Place names what it covers, and Others lead to the same control of a wider or narrower place.
	Place  string
	Others []link
	// Touched has the first of its clocks.
	Touched []*fleet.Line
	Damaged []fleet.Fault
	// Standing is the pause that it would end.
	Standing []core.Pause

	Action, Token, Back          string
	Reason, For, Interval, Error string
	CutsShort                    bool
}

// Is tells whether the form is for one of some actions.
func (f form) Is(actions ...logbook.Action) bool { return slices.Contains(actions, f.Control.Action) }

// Untold counts the clocks that it touches and does not list.
func (f form) Untold() int { return len(f.Lines) - len(f.Touched) }

// LongestReason is the most characters that a reason may have.
func (form) LongestReason() int { return fleet.LongestReason }

// openForm reads a control's place from the address, and looks at what lies there.
func (v *visit) openForm() (f form, leave func(), err error) {
	query := v.URL.Query()
	control := fleet.Control{Actor: v.actor, Action: logbook.Action(query.Get("action")), Selector: fleet.Selector{
		Repository: strings.TrimSpace(query.Get("pattern")), Workflow: query.Get("workflow"), Clock: query.Get("clock"), Pool: query.Get("pool"),
	}}
	selector, leave := &control.Selector, func() {}
	if query.Has("repository") {
		if selector.RepositoryID, _ = strconv.ParseInt(query.Get("repository"), 10, 64); selector.RepositoryID <= 0 || !v.actor.Sees(selector.RepositoryID) {
			return f, leave, errNotFound
		}
		selector.Repository = ""
	}
	words, known := wordings[control.Action]
	if !known {
		return f, leave, errNotFound
	}
	if err := control.Authorise(); err != nil {
		return f, leave, err
	}
	f = form{wording: words, Control: control, Action: v.address(v.URL.RequestURI()), Back: v.address(query.Get("back"))}
	if f.Page, leave, err = v.overview(*selector); err == nil {
		f.describe(v)
		f.Token, err = v.formToken()
	}
	return f, leave, err
}

func (f *form) describe(v *visit) {
	const mostListed = 5 // More would push the form out of view.
	s := f.Control.Selector
	place := core.Pause{Repository: s.Repository, RepositoryID: s.RepositoryID, Workflow: s.Workflow, Pool: s.Pool}
	if len(f.Lines) > 0 && s.RepositoryID != 0 {
		place.Repository = f.Lines[0].Repository
	} else if s.Pool == "" && s.RepositoryID == 0 {
		place.Repository = cmp.Or(place.Repository, core.Everything)
	}
	if f.Is(logbook.Pause, logbook.Resume) {
		f.Standing = slices.DeleteFunc(slices.Clone(f.Pauses), func(pause core.Pause) bool { return !pause.SamePlace(place) })
	}
	for _, pause := range f.Standing {
		place.Repository = cmp.Or(place.Repository, pause.Repository)
	}
	switch f.Place, f.Touched = logbook.PlaceName(place), f.Lines[:min(len(f.Lines), mostListed)]; {
	case f.Is(logbook.ForgetDamaged):
		f.Damaged = slices.DeleteFunc(slices.Clone(f.Faults), func(fault fleet.Fault) bool { return !fault.Damaged })
		f.Place = show.Count(len(f.Damaged), "damaged record", "damaged records")
	case s.Clock != "" && len(f.Lines) == 1:
		f.Place = "job " + show.Patterns(f.Lines[0].Job)
	case f.Is(logbook.Pause, logbook.Override) && s.Workflow != "" && s.RepositoryID != 0:
		f.Others = []link{{Text: "All of " + place.Repository + " instead", URL: v.with("workflow", "")}}
	}
	f.Title = fmt.Sprintf(f.Title, f.Place)
}

func (c *Console) controlPage(v *visit) error {
	f, leave, err := v.openForm()
	defer leave()
	if err != nil {
		return err
	}
	return v.show(http.StatusOK, "control", f.Title, f)
}

func (c *Console) control(v *visit) error {
	once, err := v.acceptForm()
	if err != nil {
		return err
	}
	if v.actor, err = c.people.actorNow(v.Context(), v.app, v.session.Token); errors.Is(err, github.ErrNobody) {
		return v.sessionEnded()
	} else if err != nil {
		return err
	}
	moved := v.takePattern()
	f, leave, err := v.openForm()
	defer leave()
	if err != nil {
		return err
	}
	f.Reason, f.For, f.Interval = v.PostFormValue("reason"), v.PostFormValue("for"), v.PostFormValue("interval")
	if previews := v.PostFormValue("preview") != ""; previews || moved {
		if !previews {
			f.Error = "nothing has changed yet: you named other repositories, so look at what this touches, and send it again"
		}
		return v.show(http.StatusOK, "control", f.Title, f)
	}
	control, err := f.control()
	var done fleet.Outcome
	if control.Once, control.CutShort = once, v.PostFormValue("cut_short") != ""; err == nil {
		done, err = v.fleet().Apply(v.Context(), control)
	}
	if err != nil {
		// What can be mended in the form comes back in it, with all that was typed.
		refused := refusalOf(err)
		if f.Error, f.CutsShort, f.Token = refused.Message, refused.Code == fleet.CutsShort, v.PostFormValue("token"); !f.CutsShort && refused.status != http.StatusBadRequest {
			return err
		}
		return v.show(refused.status, "control", f.Title, f)
	}
	said := fmt.Sprintf(f.Done, fmt.Sprintf("%.300s", f.Place))
	if done.Changed+done.Dormant == 0 {
		said = "There was nothing to change."
	}
	if err := setCookie(v, doneCookie, said, doneLife); err != nil {
		return err
	}
	return v.redirect(f.Back)
}

// takePattern moves the form to the repositories that were typed in it, and tells whether they are not those that it showed.
func (v *visit) takePattern() (moved bool) {
	query, typed := v.URL.Query(), strings.TrimSpace(v.PostFormValue("pattern"))
	if moved = v.PostForm.Has("pattern") && typed != strings.TrimSpace(query.Get("pattern")) && !query.Has("repository"); moved {
		query.Set("pattern", typed)
		v.URL.RawQuery = query.Encode()
	}
	return moved
}

// control adds what was typed. The console asks the reason of every control.
func (f form) control() (control fleet.Control, err error) {
	control = f.Control
	bad := func(field string, cause error) {
		if cause != nil && err == nil {
			err = &request.Error{Field: field, Cause: cause}
		}
	}
	var cause error
	if f.Is(logbook.Override) {
		if control.Interval, cause = request.Unambiguous(request.ParseDuration, f.Interval); strings.TrimSpace(f.Interval) == "" {
			cause = errors.New("give one, such as 30d")
		}
		bad("interval", cause)
	}
	if f.Is(logbook.Pause) || f.Is(logbook.Override) && strings.TrimSpace(f.For) != "" {
		control.For, cause = request.Unambiguous(request.ParsePositiveDuration, f.For)
		bad("how long", cause)
	}
	control.Reason, cause = fleet.ParseReason(f.Reason)
	bad("reason", cause)
	for _, fault := range f.Damaged {
		control.Records = append(control.Records, fault.Key)
	}
	return control, err
}
