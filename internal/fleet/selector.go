package fleet

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/notices/notice"
	"duegate/internal/request"
	"duegate/internal/show"
)

// Selector says which part of the fleet a snapshot shows, or a control touches. The zero Selector is every clock.
type Selector struct {
	// Repository is a name, or a pattern with *. RepositoryID, if it is given, stands for it.
	Repository   string `json:"repository,omitzero"`
	RepositoryID int64  `json:"repository_id,omitzero"`
	// Workflow is a file's exact name, and WorkflowPattern a pattern of names.
	Workflow        string `json:"workflow,omitzero"`
	WorkflowPattern string `json:"workflow_pattern,omitzero"`
	Names
	// Clock is one clock's [Digest], and Pool the pool that the clocks draw on.
	Clock string `json:"clock,omitzero"`
	Pool  string `json:"pool,omitzero"`
	// Search has words, each of which must be in some name.
	Search string `json:"search,omitzero"`
	// Healths also match what lies under a pause.
	Healths []core.Health `json:"healths,omitzero"`

	// Spend and Log ask for those too.
	Spend *Period  `json:"spend,omitzero"`
	Log   *LogPage `json:"log,omitzero"`
	// NoClocks leaves the clocks out, and Brief all but each one's newest answer.
	NoClocks bool `json:"no_clocks,omitzero"`
	Brief    bool `json:"brief,omitzero"`
	// asLines is for an overview, which has lines in place of clocks.
	asLines bool
}

// Names are the parts of a [core.ClockID] as a person types them. One that is nil matches every clock.
type Names struct {
	Job    *string `json:"job,omitzero"`
	Step   *string `json:"step,omitzero"`
	Branch *string `json:"branch,omitzero"`
	Scope  *string `json:"scope,omitzero"`
	// WholeLists keeps a pattern from picking a list that holds it, such as the one that replaced a retired job.
	WholeLists bool `json:"whole_lists,omitzero"`
}

// Period is the month to report on, and the cron to measure its savings against. Each may be zero, as in a [books.Query].
type Period struct {
	Month    money.Month   `json:"month,omitzero"`
	Baseline time.Duration `json:"baseline,omitzero"`
	// ByPool gives the report a row for each pool, in place of each workflow.
	ByPool bool `json:"by_pool,omitzero"`
	// spentOnly is for an overview. It opens no other month's books, which are most of the store, so its savings mean nothing.
	spentOnly bool
}

// OneRepository tells whether the selector names a repository, as opposed to a pattern or the whole fleet.
func (s Selector) OneRepository() bool {
	return s.RepositoryID != 0 || s.Repository != "" && !strings.Contains(s.Repository, "*")
}

// picker is a selector with its patterns compiled.
type picker struct {
	Selector
	repositories, workflows request.Glob
	words                   []string
}

func (s Selector) compile() (p picker, err error) {
	p.Selector, p.words = s, strings.Fields(strings.ToLower(s.Search))
	if s.Log != nil && s.Log.Limit < 1 {
		return p, badField("limit", errors.New("it must be at least 1"))
	}
	var badRepository, badWorkflow error
	if s.Repository != "" && s.RepositoryID == 0 {
		p.repositories, badRepository = request.ParseGlob(s.Repository)
	}
	if s.WorkflowPattern != "" {
		p.workflows, badWorkflow = request.ParseGlob(s.WorkflowPattern)
	}
	return p, cmp.Or(badField("repository", badRepository), badField("workflow_pattern", badWorkflow))
}

func badField(field string, cause error) error {
	if cause == nil {
		return nil
	}
	return &request.Error{Field: field, Cause: cause}
}

func (p picker) picksRepository(id int64, name string) bool {
	return (p.RepositoryID == 0 || p.RepositoryID == id) && p.repositories.Matches(name)
}

func (p picker) picksWorkflow(file string) bool {
	return (p.Workflow == "" || p.Workflow == file) && p.workflows.Matches(file)
}

func (p picker) picksClock(clock *Line) bool {
	return p.picksWorkflow(clock.File) && p.match(clock.ClockID) && (p.Pool == "" || p.Pool == clock.Pool) &&
		(p.Clock == "" || p.Clock == Digest(clock.ClockID)) && p.finds(clock.Repository, clock.File, clock.Job, clock.Scope, clock.Pool)
}

// Digest is a clock's short name within its workflow, as notices and addresses have it.
func Digest(id core.ClockID) string { return notice.Digest(id.Parts()...) }

// finds tells whether each word of the search is in one of the names.
func (p picker) finds(names ...string) bool {
	if len(p.words) == 0 {
		return true
	}
	text := strings.ToLower(strings.Join(names, " "))
	return !slices.ContainsFunc(p.words, func(word string) bool { return !strings.Contains(text, word) })
}

func (p picker) picksHealth(clock *Line) bool {
	return len(p.Healths) == 0 || slices.Contains(p.Healths, clock.Worst) || slices.Contains(p.Healths, clock.Health) || slices.Contains(p.Healths, clock.UnderlyingHealth)
}

func (n Names) match(id core.ClockID) bool {
	return (n.Scope == nil || *n.Scope == id.Scope) && (n.Branch == nil || *n.Branch == id.Branch) &&
		(n.Job == nil || n.spells(*n.Job, id.Job, strings.EqualFold)) &&
		(n.Step == nil || n.spells(*n.Step, id.Step, func(a, b string) bool { return a == b }))
}

// spells tells whether a name is a gate's patterns, as they are or as a table or a hint shows them.
func (n Names) spells(name, patterns string, same func(a, b string) bool) bool {
	spellings := []string{patterns, show.Patterns(patterns)}
	if !n.WholeLists {
		spellings = append(spellings, strings.Split(patterns, "\n")...)
	}
	return slices.ContainsFunc(spellings, func(spelling string) bool { return same(name, spelling) || name == show.Plain(spelling) })
}
