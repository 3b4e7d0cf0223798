package notify_test

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/history"
	"duegate/internal/notices/notice"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
)

// tracked is the service with a destination of issues, on the loopback GitHub.
type tracked struct {
	*rig.Rig
	t      *testing.T
	issues *sandbox.Issues
	repo   *sandbox.Repo
}

func track(t *testing.T, db store.Store, token string) *tracked {
	r, err := rig.Start(rig.Options{Store: db, WaitsPass: true, Settings: map[string]string{"DUEGATE_NOTIFY": `[{"kind": "issue"}]`, "DUEGATE_GITHUB_TOKEN": token}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return &tracked{r, t, r.GitHub.ServeIssues(), r.GitHub.AddRepo("acme/shop")}
}

// run is a tick that does the work of these scopes.
func (w *tracked) run(scopes ...string) {
	w.t.Helper()
	run := w.repo.Start(sandbox.Spec{})
	_, err := w.Select(run, rig.Fields{"job": "audit", "interval": "0", "candidates": scopes, "limit": len(scopes)})
	if err := cmp.Or(err, w.Deliver(run.Finish(sandbox.Job("audit", "success")))); err != nil {
		w.t.Fatal(err)
	}
}

func (w *tracked) fallSilent(scopes ...string) {
	w.run(scopes...)
	w.Clock.Advance(4 * core.Day)
}

// sweep expects a fault that says this, or none, and then these issues, as "state/comments".
func (w *tracked) sweep(fault, want string) []sandbox.Issue {
	w.t.Helper()
	census, err := w.Handler.Service.Fleet().Sweep(w.t.Context(), slog.New(slog.DiscardHandler))
	if err != nil {
		w.t.Fatal(err)
	}
	if faults := census.Deliveries[0].Faults; (len(faults) == 0) != (fault == "") || !strings.Contains(fmt.Sprint(faults), fault) {
		w.t.Errorf("the faults are %v, want %q", faults, fault)
	}
	return w.expect(want)
}

func (w *tracked) expect(want string) []sandbox.Issue {
	w.t.Helper()
	var got []string
	issues := w.issues.Of(w.repo)
	for _, issue := range issues {
		got = append(got, fmt.Sprint(cmp.Or(issue.StateReason, issue.State), "/", len(issue.Comments)))
	}
	if strings.Join(got, " ") != want {
		w.t.Fatalf("want %q, got %+v", want, issues)
	}
	return issues
}

func playAnIssuesLife(w *tracked) {
	t := w.t
	w.fallSilent("api", "web")
	first := w.sweep("", "open/0")[0]
	for _, part := range []string{"scope ` api `", "scope ` web `", "**is silent**", w.GitHub.URL + "/acme/shop/actions/workflows/audit.yml"} {
		if !strings.Contains(first.Body, part) || first.Title != "duegate: audit.yml needs attention" {
			t.Errorf("%q is not in %+v", part, first)
		}
	}
	w.sweep("", "open/0")

	w.issues.Edit(w.repo, 1, func(i *sandbox.Issue) { i.State = "closed" })
	w.Clock.Advance(7 * core.Day)
	if reminded := w.sweep("", "open/1")[0]; !strings.Contains(reminded.Comments[0], "is still silent") {
		t.Errorf("the reminder is %q", reminded.Comments)
	}
	w.run("api", "web")
	if closed := w.sweep("", "completed/2")[0]; !strings.Contains(closed.Comments[1], "has recovered") || strings.Contains(closed.Body, "silent") {
		t.Errorf("it ended as %+v", closed)
	}
	w.Clock.Advance(4 * core.Day)
	w.sweep("", "open/3")

	forget := func(gone string) {
		key := store.Key{Partition: fmt.Sprint("repository/", w.repo.ID), Name: sandbox.DefaultFile}
		if _, err := w.Handler.Service.Fleet().Forget(t.Context(), key, func(id core.ClockID) bool { return id.Scope == gone }); err != nil {
			t.Fatal(err)
		}
	}
	forget("api")
	if left := w.sweep("", "open/4")[0]; strings.Contains(left.Body, "` api `") || !strings.Contains(left.Body, "` web `") {
		t.Errorf("with one fault left, the body is %s", left.Body)
	}
	forget("web")
	w.sweep("", "not_planned/5")
}

func TestOneIssueFollowsAWorkflowsFaults(t *testing.T) {
	playAnIssuesLife(track(t, nil, sandbox.PlainToken))
	w := track(t, nil, "")
	playAnIssuesLife(w)
	for _, token := range w.GitHub.MintedTokens() {
		if reach := fmt.Sprint(token.Permissions); len(token.RepositoryIDs) != 1 || reach != "map[issues:write]" && reach != "map[actions:read]" {
			t.Errorf("a token reaches %+v", token)
		}
	}
}

func TestAnIssueWhoseNumberWasLostIsFoundAndAnOutsidersIsNot(t *testing.T) {
	w := track(t, nil, "")
	w.fallSilent("api")
	ours := w.sweep("", "open/0")[0]
	w.issues.Add(w.repo, sandbox.Issue{Body: ours.Body, Outsider: true})
	db := w.Handler.Service.Store
	for doc := range db.List(t.Context(), "notices/"+notice.Digest("issue", "")) {
		if err := db.Commit(t.Context(), store.Write{Document: doc, Delete: true}); err != nil {
			t.Fatal(err)
		}
	}
	w.sweep("", "open/1 open/0")
}

func TestADeletedIssueIsReplacedOnlyWhileAFaultStands(t *testing.T) {
	w := track(t, nil, "")
	w.fallSilent("api")
	w.sweep("", "open/0")
	remove := func(i *sandbox.Issue) { i.Deleted, i.State = true, "deleted" }
	w.issues.Edit(w.repo, 1, remove)
	w.Clock.Advance(7 * core.Day)
	w.sweep("", "deleted/0 open/0")
	w.issues.Edit(w.repo, 2, remove)
	w.run("api")
	w.sweep("", "deleted/0 deleted/0")
}

func TestGitHubsRefusalsAreExplainedAndTriedAgain(t *testing.T) {
	w := track(t, nil, "")
	w.fallSilent("api")
	for status, says := range map[int]string{410: "turn the repository's issues on", 403: "Issues: write", 500: "HTTP 500"} {
		w.repo.Fail(sandbox.Fault{Path: "/issues", Status: status})
		w.sweep(says, "")
		w.repo.Mend()
	}
	w.repo.Fail(sandbox.Fault{Path: "/issues", Status: http.StatusForbidden, Header: map[string]string{"Retry-After": "600"}, Times: 1})
	w.sweep("HTTP 403", "")
	if answer, err := w.Decide(w.repo.Start(sandbox.Spec{File: "other.yml"}), rig.Fields{}); err != nil || answer.Degraded {
		t.Errorf("the limit on issues held back a look: %+v, %v", answer, err)
	}
	w.sweep("its rate limit lasts until", "")
	w.Clock.Advance(core.Day)
	w.sweep("", "open/0")
}

func TestASampleIssueIsClosedAtOnce(t *testing.T) {
	w := track(t, nil, "")
	deliveries := w.Handler.Service.Notices().SendSamples(t.Context(), func(notice.Filters) (history.Repository, error) {
		return history.Repository{Name: w.repo.Name}, nil
	})
	if sample := w.expect("not_planned/0")[0]; len(deliveries[0].Sent) != 1 || !strings.Contains(sample.Body, "Nothing is wrong") {
		t.Errorf("got %+v and %+v", deliveries, sample)
	}
}

func TestANewTokenOpensNoSecondIssue(t *testing.T) {
	w := track(t, nil, "")
	w.fallSilent("api")
	w.GitHub.SetTokenLag(5*time.Second, http.StatusNotFound)
	w.sweep("", "open/0")
	w.Clock.Advance(7 * core.Day)
	w.sweep("", "open/1")
	w.GitHub.SetTokenLag(time.Minute, http.StatusNotFound)
	w.Clock.Advance(7 * core.Day)
	w.sweep("HTTP 404", "open/1")
}

func TestATransferredIssueIsReplaced(t *testing.T) {
	w := track(t, nil, "")
	w.fallSilent("api")
	w.sweep("", "open/0")
	w.issues.Edit(w.repo, 1, func(i *sandbox.Issue) { i.Transferred, i.State = true, "moved" })
	w.Clock.Advance(7 * core.Day)
	w.sweep("", "moved/0 open/0")
}

func TestOnlyARepositoryThatIsGoneIsWrittenOff(t *testing.T) {
	for body, c := range map[string]struct {
		status int
		later  string
	}{
		"Not Found": {404, ""},
		"Repository was archived so is read-only.": {403, ""},
		"Resource not accessible by integration":   {403, "HTTP 403"},
	} {
		w := track(t, nil, "")
		w.fallSilent("api")
		w.sweep("", "open/0")
		w.repo.Fail(sandbox.Fault{Path: "/issues", Status: c.status, Body: fmt.Sprintf(`{"message": %q}`, body)})
		w.Clock.Advance(7 * core.Day)
		w.sweep(body, "open/0")
		w.Clock.Advance(core.Day)
		w.sweep(c.later, "open/0")
	}
}
