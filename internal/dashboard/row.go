package dashboard

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/advice"
	"duegate/internal/books"
	"duegate/internal/fleet"
	"duegate/internal/github"
	"duegate/internal/show"
)

// listedRuns bounds a row's list of runs, which is most of a large page's weight.
const listedRuns = 10

// Row is a clock as the page shows it.
type Row struct {
	core.Status
	Healths []core.Health
	Rank    int
	Cadence string
	// Ran and Failed are the attempts that LastRunAt and LastFailedAt date, if they are among the recent ones.
	Ran, Failed core.Attempt
	Next        next
	// Answer is the newest answer's sentence.
	Answer string
	// Runs has the newest first.
	Runs     []core.Attempt
	Timeline timeline
	// Cost is its workflow's month, or nil. Shared is true if other clocks have a part in that.
	Cost   *books.WorkflowSpend
	Shared bool
	// URL and PoolURL are its pages in the console, if this is one.
	URL, PoolURL string
	// Listed is true in the console's tables, which leave the links to its runs to its own page: they would be half their weight.
	Listed bool

	actionsURL string
}

// next is the cell that says when the work is expected.
type next struct {
	Words, Leeway string
	At            time.Time
	Start         startNote
	// Key puts the clock that has been late longest first. It is empty if no run is expected.
	Key string
}

// Rows are those of lines that have their statuses, with their costs.
func (p Page) Rows(lines []*fleet.Line) []Row {
	costs := p.Costs()
	rows := make([]Row, len(lines))
	for i, line := range lines {
		rows[i] = p.Row(*line.Status)
		rows[i].Cost, rows[i].Shared, rows[i].Listed = costs(line), line.Shared, p.Console != ""
	}
	return rows
}

// Costs finds the month of a clock's workflow, or nil.
func (f Fleet) Costs() func(*fleet.Line) *books.WorkflowSpend {
	costs := make(map[[2]string]*books.WorkflowSpend, len(f.Spend.Workflows))
	for i, w := range f.Spend.Workflows {
		costs[[2]string{w.Repository, w.Workflow}] = &f.Spend.Workflows[i]
	}
	return func(line *fleet.Line) *books.WorkflowSpend { return costs[[2]string{line.Repository, line.File}] }
}

// Row is one clock, with no cost.
func (p Page) Row(clock core.Status) Row {
	site, now := github.SiteURL(p.APIURL), p.At
	owner, name, _ := strings.Cut(clock.Repository, "/")
	r := Row{
		Status: clock, Healths: fleet.ShownAs(clock), Rank: fleet.Rank(clock), Cadence: cadence(clock), Next: newNext(clock, now),
		Ran: lastRan(clock), Failed: newestAttempt(clock, func(a core.Attempt) bool { return a.Failure != "" }),
		Runs: slices.Clone(clock.Recent[max(len(clock.Recent)-listedRuns, 0):]), Timeline: newTimeline(clock, now),
		actionsURL: site + "/" + url.PathEscape(owner) + "/" + url.PathEscape(name) + "/actions",
	}
	if slices.Reverse(r.Runs); clock.LastRunAt == nil {
		r.Ran = clock.UnderWay
	}
	r.URL, r.PoolURL = p.Console.Job(clock.RepositoryID, clock.Workflow, fleet.Digest(clock.ClockID)), p.Console.Pool(clock.Pool)
	if r.Answer = lastAnswer(clock); clock.HeldByPause {
		r.Answer = "It was paused." // The row has just given the reason and the end.
	}
	return r
}

func newNext(clock core.Status, now time.Time) next {
	n := next{Leeway: leeway(clock, now), Start: newStartNote(clock, now)}
	switch n.Words, n.At = nextRun(clock, now); {
	case !n.At.IsZero():
		n.Key = strconv.FormatInt(n.At.Unix(), 10)
	case !clock.Outlook.ExpectedAt.IsZero():
		n.Key = strconv.FormatInt(now.Unix(), 10)
	}
	return n
}

// WorkflowURL is the page that lists the workflow's runs.
func (r Row) WorkflowURL() string { return r.actionsURL + "/workflows/" + url.PathEscape(r.Workflow) }

// RunURL is a run's page.
func (r Row) RunURL(id int64) string { return fmt.Sprintf("%s/runs/%d", r.actionsURL, id) }

// Phrase is a part of a sentence: prose, then perhaps the name of an input, or words that link to a run.
type Phrase struct{ Prose, Code, Link, URL string }

// markable finds what a sentence may mark up. It finds quoted names too, so that nothing inside one is.
var markable = regexp.MustCompile("\"(?:[^\"\\\\]|\\\\.)*\"|`([a-z_: ]+)`|\\b[Rr]un (\\d+)\\b")

// Hint is the advice, with a link to the run that it names.
func (r Row) Hint() []Phrase {
	return r.phrases(advice.Text(r.Status), func(run int64) bool { return run == r.Advice.RunID })
}

// Note is one of the sentences about its money.
func (r Row) Note(text string) []Phrase { return r.phrases(text, func(int64) bool { return true }) }

// Command follows the hint, if there is one.
func (r Row) Command() string { return advice.Command(r.Status) }

// Reason is a stretch's sentence, with a link to the run that it waited for.
func (r Row) Reason(stretch core.Stretch) []Phrase {
	if stretch.Code != core.InFlight { // Others may quote an operator, whose words stay as they are.
		return []Phrase{{Prose: show.Plain(stretch.Reason)}}
	}
	return r.phrases(stretch.Reason, func(int64) bool { return true })
}

// Tell is an event's sentence, with a link to its run. An operator's words stay as they are.
func (r Row) Tell(event Event) []Phrase {
	if event.RunID == 0 {
		return []Phrase{{Prose: show.Plain(event.Text)}}
	}
	return r.phrases(event.Text, func(run int64) bool { return run == event.RunID })
}

func (r Row) phrases(text string, linked func(run int64) bool) (parts []Phrase) {
	text = show.Plain(text)
	done := 0
	for _, match := range markable.FindAllStringSubmatchIndex(text, -1) {
		part := Phrase{Prose: text[done:match[0]]}
		if match[2] >= 0 {
			part.Code = text[match[2]:match[3]]
		} else if run, err := strconv.ParseInt(text[max(match[4], 0):max(match[5], 0)], 10, 64); err == nil && linked(run) {
			part.Link, part.URL = text[match[0]:match[1]], r.RunURL(run)
		} else {
			continue
		}
		parts, done = append(parts, part), match[1]
	}
	if done < len(text) {
		parts = append(parts, Phrase{Prose: text[done:]})
	}
	return parts
}
