package demo

import (
	"fmt"
	"strings"
	"testing"
)

// The story's words are fixed and the answers are the service's, so this holds the two together.
func TestTheStoryIsTrue(t *testing.T) {
	chapters, report, err := Play(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var told strings.Builder
	for _, chapter := range chapters {
		for _, l := range chapter.Lines {
			fmt.Fprintf(&told, "%s %s %s: %s\n", l.Answer, l.Code, l.Source, l.Then)
			if (l.Source == "github") != (l.Calls > 0) {
				t.Errorf("%+v: the source and the calls disagree", l)
			}
		}
	}
	told.WriteString(report.Output)
	rest := told.String()
	for _, want := range []string{
		"run first_run github: the job succeeds", "skip not_due cache: \n", "run due github: the job dies", "run due github: tried again",
		"skip not_due cache: a failure that was paid for", "webhook is lost\nskip not_due github: a look finds",
		"run due github: the job succeeds\nskip in_flight github: a second tick", "run bypassed none: a person",
		"skip not_due cache: both retries", "skip idle cache: \nrun due github: a new commit", "run due github: still no commit",
		"api web ", "cli docs ", "infra ", "none 5 not_due cache",
		"hold refuse github: the newest run is green", "hold not_measured github: GitHub answers 502", "ship pass",
		"run first_run github: started at 03:30; the job succeeds\nskip not_due cache: the weekly backstop\nrun due github: 119 ticks are left out; started at 03:30",
		"cost $2.40\nrun due github: no figure", "cost $5.15\nskip pool_spent",
		// Three runs of 90 minutes at $0.006, and $2.40 + $8 + $5.15.
		"$17.17", "$1.62", "$15.55", "review.yml", "in all", "$7.83",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing, or out of order, in:\n%s", want, told.String())
		}
	}
}
