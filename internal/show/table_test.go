package show

import (
	"strings"
	"testing"
)

func TestATableLinesUpByWhatATerminalShows(t *testing.T) {
	rows := [][]string{{"N", "JOB", "THEN"}, {"1,000", "監査", ""}, {"7", "a", "skip"}}
	for figures, want := range []string{
		"N      JOB   THEN\n1,000  監査\n7      a     skip",
		"      N  JOB   THEN\n  1,000  監査\n      7  a     skip",
	} {
		if got := strings.Join(Table(rows, figures), "\n"); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}
