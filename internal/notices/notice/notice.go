// Package notice has the rules of what to tell people, and the contract between the sweep and a destination. It does no I/O.
//
// A notice is one piece of news about one clock, or one budget. A message is what one request carries. A mark is the memory that a
// destination has accepted the news of a clock's fault: news is whatever differs between the clocks and the marks.
package notice

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"

	"duegate/core"
	"duegate/internal/links"
)

// Kind is what a notice tells.
type Kind string

// The kinds, in the order in which a message has them.
const (
	// Budget is told only once, so it comes before anything that a message might be cut to leave out.
	Budget Kind = "budget"
	// Control is what somebody did to the fleet, or a reminder that it still stands.
	Control   Kind = "control"
	Unhealthy Kind = "unhealthy"
	// Retired is a gate that has stopped asking while its workflow goes on. That may be meant, so it is told only once.
	Retired   Kind = "retired"
	Recovered Kind = "recovered"
	// Gone is a clock that was forgotten or has expired. That is no recovery, so it serves only to close an issue.
	Gone Kind = "gone"
)

// Subject is what notices are about, and marks are kept by: a workflow, whatever its repository is called today, or else a pool, or the log.
type Subject struct {
	RepositoryID int64  `json:"repository_id"`
	Workflow     string `json:"workflow"`
	Pool         string `json:"pool,omitempty"`
	Log          bool   `json:"log,omitzero"`
}

// Clock is what a notice says of a clock.
type Clock struct {
	Subject
	// ID tells the clock from the others of its workflow.
	ID         string `json:"clock"`
	Repository string `json:"repository"`
	core.ClockID
	// Health is never paused: it is what lies under the pause.
	Health core.Health `json:"health"`
	Paused bool        `json:"paused"`
	Hint   string      `json:"hint"`
	// RedLately and Unmissed are those of its status.
	RedLately bool `json:"-"`
	Unmissed  bool `json:"-"`
}

// ClockOf takes from a status what notices need.
func ClockOf(subject Subject, s core.Status) Clock {
	c := Clock{
		Subject: subject, Repository: s.Repository, ClockID: s.ClockID,
		Health: s.UnderlyingHealth, Paused: s.Health == core.HealthPaused, RedLately: s.RedLately, Unmissed: s.Unmissed,
	}
	if s.Hint != nil {
		c.Hint = *s.Hint
	}
	c.ID = Digest(c.Parts()...)
	return c
}

// Digest is a short name for some texts, which does not give them away.
func Digest(texts ...string) string {
	joined, _ := json.Marshal(texts) // Strings always encode.
	sum := sha256.Sum256(joined)
	return hex.EncodeToString(sum[:8])
}

// Notice is one piece of news.
type Notice struct {
	Kind Kind `json:"kind"`
	Clock
	// Was is the health that the destination last heard of, if it has heard of any.
	Was core.Health `json:"was,omitempty"`
	// DetailsURL is its page in the console, if there is one.
	DetailsURL string `json:"details_url,omitzero"`
	// Passing is for the kind Budget, whose Clock has only the pool and a hint.
	Passing Passing `json:"budget,omitzero"`
	// Control is for the kind Control, whose Clock has an id, a repository and a hint.
	Control *Steering `json:"control,omitzero"`
}

// Link sets each notice's page in the console.
func Link(console links.Console, notices []Notice) {
	for i, n := range notices {
		switch n.Kind {
		case Budget:
			notices[i].DetailsURL = console.Pool(n.Pool)
		case Control:
			notices[i].DetailsURL = console.To("log")
		default:
			notices[i].DetailsURL = console.Job(n.RepositoryID, n.Workflow, n.ID)
		}
	}
}

// Reminder tells whether the destination has heard of this very fault before.
func (n Notice) Reminder() bool { return n.Kind == Unhealthy && n.Was == n.Health }

func rank(h core.Health) int { return slices.Index(core.Healths(), h) }

func worstFirst(a, b Notice) int {
	kinds := []Kind{Budget, Control, Unhealthy, Retired, Recovered, Gone}
	return cmp.Or(
		cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind)), cmp.Compare(rank(a.Health), rank(b.Health)),
		cmp.Compare(b.Passing.Percent, a.Passing.Percent), cmp.Compare(a.Pool, b.Pool), a.Passing.Ends.Compare(b.Passing.Ends),
		a.madeAt().Compare(b.madeAt()),
		cmp.Compare(a.Was, b.Was), // A new fault comes before a reminder.
		cmp.Compare(a.Repository, b.Repository), cmp.Compare(a.Workflow, b.Workflow),
		cmp.Compare(a.Job, b.Job), cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.ID, b.ID))
}

// Message is what a destination accepts or refuses as a whole.
type Message struct {
	// ID stays the same when the message is sent again.
	ID string    `json:"id"`
	At time.Time `json:"at"`
	// Notices has the worst first.
	Notices []Notice `json:"notices"`
	// Remaining and Issue are for the style PerWorkflow: the faults that remain after this news, and the workflow's issue, if it has had one.
	Remaining []Notice `json:"-"`
	Issue     int      `json:"-"`
	// Sample marks a message that only tries the destination.
	Sample bool `json:"-"`
}

// Sender reaches one destination.
type Sender interface {
	// Send makes one attempt. It returns the number of the issue that it wrote to, if it keeps issues. Any error but a
	// [Refusal] leaves in doubt whether the message arrived. No error may hold the destination's address.
	Send(ctx context.Context, message Message) (issue int, err error)
}

// Refusal is a message that surely was not taken.
type Refusal struct {
	Reason string
	// Wait, if it is not zero, is how long a rate limit lasts.
	Wait time.Duration
	// TooLarge means that fewer notices may be taken.
	TooLarge bool
	// NoRepository means that the issue's repository was deleted or archived, or is out of the App's reach.
	NoRepository bool
}

func (r *Refusal) Error() string { return r.Reason }

// Style is how a destination's news is packed into messages.
type Style int

const (
	// Summary is one message, however much news there is.
	Summary Style = iota
	// Batches are for a program that drops an id which it has seen. So a message that is in doubt goes again as it was.
	Batches
	// PerWorkflow is a message for each workflow with news.
	PerWorkflow
)

// Destination is somebody to tell.
type Destination struct {
	// ID keys its marks, and Name is for logs and errors. Neither shows its address.
	ID, Name string
	Style    Style
	Filters  Filters
	Sender   Sender
}

// Sample is a message that shows whether a destination can be reached.
func Sample(id string, repositoryID int64, repository string, now time.Time) Message {
	notices := []Notice{{Kind: Unhealthy, Clock: Clock{
		Subject: Subject{RepositoryID: repositoryID, Workflow: "sample.yml"}, Repository: repository, ClockID: core.ClockID{Job: "sample", Branch: "main"}, Health: core.HealthSilent,
		Hint: "This is a sample from `duegate sweep --test`. Nothing is wrong.",
	}}}
	return Message{ID: id, At: now, Notices: notices, Remaining: notices, Sample: true}
}
