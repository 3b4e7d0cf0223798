package notify

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"duegate/internal/github"
	"duegate/internal/history"
	"duegate/internal/notices/notice"
)

// issueRoom is well within GitHub's 65,536 characters.
const issueRoom = 50_000

// issues keeps one issue a workflow. Its body has the faults that stand, and each change is a comment, since an edit tells nobody.
type issues struct {
	client *github.Client
	site   site
	sleep  func(context.Context, time.Duration) error
}

func (i issues) Send(ctx context.Context, message notice.Message) (int, error) {
	number, err := i.write(ctx, message)
	failure, answered := errors.AsType[*history.Error](err)
	switch {
	case errors.Is(err, github.ErrNoCredentials):
		return 0, &notice.Refusal{Reason: err.Error()}
	case !answered:
		return number, err
	case failure.RateLimited:
		return 0, &notice.Refusal{Reason: err.Error(), Wait: i.client.RestOfIssues(ctx)}
	case failure.Status/100 == 3, failure.Status/100 == 4:
		return 0, &notice.Refusal{Reason: err.Error() + remedy(failure.Status), NoRepository: github.OutOfReach(err)}
	}
	return 0, err
}

func remedy(status int) string {
	switch status {
	case http.StatusGone:
		return `: turn the repository's issues on, or leave it out with "!OWNER/NAME" in repositories`
	case http.StatusForbidden, http.StatusUnprocessableEntity, http.StatusNotFound:
		return `: it takes the permission "Issues: write" on a repository that is not archived`
	}
	return ""
}

func (i issues) write(ctx context.Context, message notice.Message) (number int, err error) {
	about := message.Notices[0].Clock
	// The marker finds an issue whose number was lost: to a crash, or with the store.
	marker := fmt.Sprintf("<!-- duegate %s -->", notice.Digest(about.Workflow, fmt.Sprint(message.Sample)))
	text := github.IssueText{Title: title(message), Body: marker + "\n" + i.body(message)}
	tracker, err := i.client.Issues(ctx, history.Repository{ID: about.RepositoryID, Name: about.Repository}, i.sleep)
	if number = message.Issue; err == nil && number == 0 {
		number, err = tracker.FindOpen(ctx, marker)
	}
	if err != nil {
		return 0, err
	}
	if number != 0 {
		if err = i.update(ctx, tracker, number, text, message); !errors.Is(err, github.ErrNoIssue) {
			return number, err
		}
	}
	if len(message.Remaining) == 0 {
		return 0, nil // Its issue was deleted or moved away, which leaves nothing to close.
	}
	if number, err = tracker.Open(ctx, text); err == nil && message.Sample {
		err = tracker.Edit(ctx, number, text.Body, github.NotPlanned)
	}
	return number, err
}

func (i issues) update(ctx context.Context, tracker *github.Issues, number int, text github.IssueText, message notice.Message) error {
	state := github.NotPlanned
	switch {
	case message.Sample:
	case len(message.Remaining) > 0:
		state = github.Open
	case slices.ContainsFunc(message.Notices, func(n notice.Notice) bool { return n.Kind == notice.Recovered }):
		state = github.Completed
	}
	// The edit comes first because it can be repeated unseen.
	if err := tracker.Edit(ctx, number, text.Body, state); err != nil {
		return err
	}
	return tracker.Comment(ctx, number, list(message.Notices))
}

// notInTitles leaves nothing of a file's name that could be a mention or a reference: a title has no escapes.
var notInTitles = regexp.MustCompile(`[^\pL\pN ._-]`)

func title(message notice.Message) string {
	if message.Sample {
		return "duegate: a sample notice"
	}
	return "duegate: " + notInTitles.ReplaceAllString(oneLine(message.Notices[0].Workflow, longestName), "_") + " needs attention"
}

func (i issues) body(message notice.Message) string {
	about := message.Notices[0].Clock
	workflow := fmt.Sprintf("%s ([runs](<%s>))", markdownCode(oneLine(about.Workflow, longestName)), i.site.runs(about))
	if len(message.Remaining) == 0 {
		return fmt.Sprintf("Nothing in %s needs attention now. duegate reopens this issue if that changes.\n", workflow)
	}
	return fmt.Sprintf("A gated job in %s needs attention.\n\n%s\n"+
		"duegate keeps this issue up to date, comments each week, and closes it on recovery.\n", workflow, list(message.Remaining))
}

func list(notices []notice.Notice) string {
	text, rest := fitted(notices, issueRoom, func(n notice.Notice) string {
		if n.Kind == notice.Gone {
			return "- A job " + State(n) + ".\n"
		}
		entry := fmt.Sprintf("- The %s **%s**.\n", job(n.Clock, markdownCode), State(n))
		if n.DetailsURL != "" {
			entry = strings.TrimSuffix(entry, "\n") + " [Details](" + n.DetailsURL + ")\n"
		}
		if n.Hint != "" {
			entry += "\n  " + markdownCode(oneLine(n.Hint, longestHint)) + "\n"
		}
		return entry
	})
	if len(rest) > 0 {
		text += fmt.Sprintf("- …and %d more (%s).\n", len(rest), tally(rest))
	}
	return text
}

// markdownCode sets one line between more backticks than it has in a row. CommonMark drops the two spaces.
func markdownCode(line string) string {
	fence := "`"
	for strings.Contains(line, fence) {
		fence += "`"
	}
	return fence + " " + line + " " + fence
}
