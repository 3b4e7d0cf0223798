package scan

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"duegate/internal/sandbox"
)

func TestTheTableEndsWithTheTotalsAndWhatToAdopt(t *testing.T) {
	w := newWorld(t)
	nights(w.AddRepo("acme/app"), 21, func(_ int, n *night) { n.commit, n.jobs = "same", work("success", "macos-15") })
	nights(w.AddRepo("acme/api"), 21, nil)
	nights(w.AddRepo("acme/gpu"), 21, on("big-gpu"))
	nights(w.AddRepo("acme/gone").SetProfile(sandbox.Profile{States: map[string]string{"nightly.yml": "deleted"}}), 14, on("macos-15"))
	nights(w.AddRepo("acme/tiny"), 1, func(_ int, n *night) { n.length = time.Minute })
	nights(w.AddRepo("acme/open").SetProfile(sandbox.Profile{Public: true, States: map[string]string{"links.yml": stateInactive}}), 2, nil)
	w.AddRepo("acme/old").SetProfile(sandbox.Profile{Archived: true})
	code, stdout, stderr := w.run("--org", "acme")
	const want = `Scheduled runs in 6 repositories, from 1 Mar 2026 to 31 Mar 2026. Estimates for the whole period, at the list prices of 2026-01-01.

  RUNS  FAILED  UNCHANGED  MINUTES      COST     IDLE  FAILURES     WEEKLY  WORKFLOW
    21       0         20    1,260    $78.12   $66.92    -$0.04     $66.92  acme/app nightly.yml
    14       0          0      840    $52.08   -$0.03    -$0.03     $44.61  acme/gone nightly.yml (deleted)
    21       0          0    1,260     $7.56   -$0.04    -$0.04      $6.44  acme/api nightly.yml
     1       0          0        1     $0.01  -$0.002   -$0.002    -$0.002  acme/tiny nightly.yml (a gate is not worth it)
    21       0          0    1,260   unknown  -21 min   -21 min  1,059 min  acme/gpu nightly.yml
     2       0          0      120     $0.00    $0.00     $0.00      $0.00  acme/open nightly.yml (public, so free)
    80       0         20    4,741  $137.77+   $66.80    -$0.16    $117.92  total

The figures after COST are what a gate would have saved, less its own minute on every tick:
  idle      skip while the last run passed on the same commit, but run weekly
  failures  after three failures in a row, run weekly until one passes
  weekly    run once a week

The dollars leave out 1,260 minutes on runners with no known price: big-gpu. Give dollars a minute, as in DUEGATE_PRICES='gpu-*=0.052,self-hosted=0.01'.
Disabled by GitHub for inactivity, and not running until someone enables them: acme/open links.yml.
Passed over 1 archived repository.

To see the change, run this in the repository's checkout; --write makes it. --action is your copy of duegate.
  # acme/app: idle saves $66.92
  duegate adopt .github/workflows/nightly.yml --repo acme/app --action acme/duegate@v1 --interval 0 --idle-interval 7d
  # acme/api: weekly saves $6.44
  duegate adopt .github/workflows/nightly.yml --repo acme/api --action acme/duegate@v1 --interval 7d
  # acme/gpu: weekly saves 1,059 min
  duegate adopt .github/workflows/nightly.yml --repo acme/gpu --action acme/duegate@v1 --interval 7d
`
	if diff := cmp.Diff(want, stdout); diff != "" || code != 0 || stderr != "" {
		t.Errorf("exit code %d: %s%s\n%s", code, stderr, diff, stdout)
	}
}

func TestEmptyListsAreListsInJSON(t *testing.T) {
	w := newWorld(t)
	w.AddRepo("acme/api")
	_, stdout, _ := w.run("--org", "acme", "--json")
	expectIn(t, stdout, `"workflows":[]`, `"unread":[]`)
	_, stdout, _ = w.run("--org", "acme")
	expectIn(t, stdout, "No scheduled runs in 1 repository, from 1 Mar 2026 to 31 Mar 2026.")
}

func TestOtherPeoplesNamesStayText(t *testing.T) {
	w := newWorld(t)
	nights(w.AddRepo("acme/api"), 10, func(_ int, n *night) {
		n.file, n.jobs = "it's $(late) \u202e.yml", work("success", "\x1b[2J\n::error::\tgpu")
	})
	_, stdout, _ := w.run("--org", "acme")
	expectIn(t, stdout, `adopt '.github/workflows/it'\''s $(late) \u202e.yml' --repo`, `\x1b[2J\n::error::\tgpu`)
}

func TestProgressShowsOnlyOnATerminalAndIsErased(t *testing.T) {
	w := newWorld(t)
	nights(w.AddRepo("acme/api"), 3, nil).Fail(sandbox.Fault{Status: 502, Times: 1})
	w.terminal = true
	_, _, stderr := w.run("--org", "acme")
	if want := eraseLine + "Listing the repositories (1 call)..." + eraseLine + "Scanned 0 of 1 repository (2 calls)..." + eraseLine; stderr != want {
		t.Errorf("got %q", stderr)
	}
	w.env["TERM"] = "dumb"
	if _, _, stderr := w.run("--org", "acme"); stderr != "" {
		t.Errorf("got %q", stderr)
	}
}

func TestBadInputGetsItsCauseAndARemedy(t *testing.T) {
	type env = map[string]string
	for _, c := range []struct {
		args    string
		env     env
		code    int
		phrases []string
	}{
		{"", nil, 2, []string{"--org ORG or --repo"}},
		{"--org=", nil, 2, []string{"--org"}},
		{"--org acme/api", nil, 2, []string{"--org", "--repo OWNER/NAME"}},
		{"--repo api", nil, 2, []string{"--repo", "owner/name"}},
		{"--org acme --since soon", nil, 2, []string{"--since", "36h", "a date"}},
		{"--org acme --since=", nil, 2, []string{"--since"}},
		{"--org acme --since 0", nil, 2, []string{"--since", "no time"}},
		{"--org acme --since -3d", nil, 2, []string{"--since", "not a duration"}},
		{"--org acme --since 2027-01-01", nil, 2, []string{"--since", "no time"}},
		{"--org acme", env{"GH_TOKEN": " "}, 1, []string{"GH_TOKEN or GITHUB_TOKEN", "gh auth token"}},
		{"--org acme", env{"GH_TOKEN": "expired"}, 1, []string{"HTTP 401", "refuses the token"}},
		{"--org acme", env{"DUEGATE_PRICES": "gpu"}, 1, []string{"DUEGATE_PRICES", "gpu-*=0.052"}},
		{"--org acme", env{"GITHUB_API_URL": "github"}, 1, []string{"GITHUB_API_URL"}},
		{"--org acne", nil, 1, []string{"acne/*", "no such organisation", "--org"}},
		{"--org stranger", nil, 1, []string{"stranger/*", "lists no repositories to this token"}},
		{"--repo acme/apu", nil, 1, []string{"acme/apu", "HTTP 404", "private repository"}},
	} {
		t.Run(c.args, func(t *testing.T) {
			w := newWorld(t)
			w.AddRepo("acme/api")
			w.AddRepo(sandbox.StrangerLogin + "/private")
			maps.Copy(w.env, c.env)
			code, _, stderr := w.run(strings.Fields(c.args)...)
			if expectIn(t, stderr, c.phrases...); code != c.code {
				t.Errorf("exit code %d: %s", code, stderr)
			}
		})
	}
}
