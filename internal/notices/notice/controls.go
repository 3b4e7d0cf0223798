package notice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/logbook"
	"duegate/internal/show"
)

// ControlsFor is how long a control is news. A new destination is not sent the whole log.
const ControlsFor = core.Day

// Controls is the subject of every notice of the kind Control.
var Controls = Subject{Log: true}

// Steering is one control, however many workflows it changed.
type Steering struct {
	// Entry is that of the first workflow. If there are others, Workflows counts them all.
	logbook.Entry
	Workflows int `json:"workflows,omitzero"`
	// Standing makes it the reminder of a pause or an override that is still in force.
	Standing bool `json:"standing"`
	// unspoken only begins the week of a control that has no date.
	unspoken bool
}

// Where names what the control covered.
func (s Steering) Where() string {
	where := logbook.PlaceName(s.Place())
	if s.Workflows > 1 {
		where += " and " + show.Count(s.Workflows-1, "other workflow", "other workflows")
	}
	return where
}

// ControlNews compares the log's entries of the last day, and the pauses and overrides that stand, with what was told.
//
// A pause that is made on 1 March for three weeks is told then, on the 8th and on the 15th. One that an earlier release
// stored has no date, so its weeks count from the first sweep that finds it.
func ControlNews(recent, standing []logbook.Entry, heard Heard, filters Filters, now time.Time) (news News) {
	for id, s := range grouped(recent, filters, func(e logbook.Entry) string { return e.Control }) {
		if _, told := heard.Marks[id]; !told {
			news.Notices = append(news.Notices, s.notice(id, s.SentenceAbout(s.Where())+" "+s.Replaced.Sentence()))
		}
	}
	for id, s := range grouped(standing, filters, standingID) {
		_, marked := heard.Marks[id]
		if s.Standing, s.unspoken = true, s.At.IsZero() && !marked; now.Sub(s.At) >= RemindAfter && now.Sub(heard.Marks[id].At) >= RemindAfter {
			news.Notices = append(news.Notices, s.notice(id, "This still stands. "+s.SentenceAbout(s.Where())))
		}
	}
	slices.SortFunc(news.Notices, worstFirst)
	return news
}

func (s Steering) notice(id, hint string) Notice {
	return Notice{Kind: Control, Clock: Clock{Subject: Controls, ID: id, Repository: s.Repository, Hint: strings.TrimSpace(hint)}, Control: &s}
}

// standingID is the same for all the workflows of one override.
func standingID(e logbook.Entry) string {
	what := fmt.Sprint(e.Place())
	if e.IntervalDays != nil {
		what = fmt.Sprint(*e.IntervalDays)
	}
	return Digest(what, e.Actor, e.Reason, fmt.Sprint(e.At.Unix(), e.Until.Unix()))
}

// grouped leaves out the entries of repositories that are not the destination's. Any wider control is every destination's.
func grouped(entries []logbook.Entry, filters Filters, idOf func(logbook.Entry) string) map[string]Steering {
	groups := map[string]Steering{}
	for _, entry := range entries {
		if entry.Repository != "" && !strings.Contains(entry.Repository, "*") && !filters.Cover(entry.Repository) {
			continue
		}
		s, known := groups[idOf(entry)]
		if known {
			s.Workflows = max(s.Workflows, 1) + 1
		}
		if !known || cmp.Or(cmp.Compare(entry.Repository, s.Repository), cmp.Compare(entry.Workflow, s.Workflow)) < 0 {
			s.Entry = entry
		}
		groups[idOf(entry)] = s
	}
	return groups
}

// madeAt orders the notices of controls. It is zero for any other.
func (n Notice) madeAt() time.Time {
	if n.Control == nil {
		return time.Time{}
	}
	return n.Control.At
}
