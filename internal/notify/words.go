package notify

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/notices/notice"
	"duegate/internal/show"
)

const (
	longestName = 120
	longestHint = 1000
)

// site is GitHub's web address.
type site string

// runs is the page of a workflow's runs.
func (s site) runs(c notice.Clock) string {
	owner, name, _ := strings.Cut(c.Repository, "/")
	return fmt.Sprintf("%s/%s/%s/actions/workflows/%s", s, url.PathEscape(owner), url.PathEscape(name), url.PathEscape(c.Workflow))
}

// oneLine cuts a text to length, and drops what could end its line, reorder it or hide in it.
func oneLine(text string, longest int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && !unicode.Is(unicode.Join_Control, r) {
			return ' '
		}
		return r
	}, text))
	if len(runes) > longest {
		runes = append(runes[:longest-1], '…')
	}
	return string(runes)
}

// job names a clock within its workflow. code sets a name in the destination's markup.
func job(c notice.Clock, code func(string) string) string {
	name := func(text string) string { return code(oneLine(strings.ReplaceAll(text, "\n", ", "), longestName)) }
	words := "job " + name(c.Job)
	if c.Scope != "" {
		words += ", scope " + name(c.Scope)
	}
	if c.Branch != "" && c.Branch != evidence.AnyBranch {
		words += " on " + name(c.Branch)
	}
	return words
}

// State says what has become of a notice's clock or pool: "is still silent".
func State(n notice.Notice) string {
	switch {
	case n.Kind == notice.Budget && n.Passing.Waiting > 0 && n.Passing.Percent > 0:
		return fmt.Sprintf("has reached %d%% of its budget, and is holding back %s", n.Passing.Percent, waiting(n.Passing))
	case n.Kind == notice.Budget && n.Passing.Waiting > 0:
		return "is holding back " + waiting(n.Passing)
	case n.Kind == notice.Budget:
		return fmt.Sprintf("has reached %d%% of its budget", n.Passing.Percent)
	case n.Kind == notice.Control && n.Control.Standing:
		return "is still under a control"
	case n.Kind == notice.Control:
		return "has had a control"
	case n.Kind == notice.Gone:
		return fmt.Sprintf("was %s, and has been forgotten or has expired", n.Was)
	case n.Kind == notice.Recovered && n.Health == core.HealthOK:
		return fmt.Sprintf("has recovered: it is no longer %s", n.Was)
	case n.Kind == notice.Recovered:
		return fmt.Sprintf("is no longer %s, but %s", n.Was, n.Health)
	case n.Kind == notice.Retired:
		return "is retired: it has stopped asking"
	case n.Was == core.HealthFailing && n.Health == core.HealthOK:
		return "was failing, and has succeeded once since"
	case !n.Health.Unhealthy():
		return fmt.Sprintf("was %s, and is paused", n.Was)
	case n.Reminder():
		return fmt.Sprintf("is still %s", n.Health)
	}
	return fmt.Sprintf("is %s", n.Health)
}

func waiting(p notice.Passing) string {
	return show.Count(p.Waiting, "job, which needs ", "jobs, which need ") + p.Needed.String()
}

// fitted joins as many entries as fit in room bytes, and returns those that did not.
func fitted(notices []notice.Notice, room int, entry func(notice.Notice) string) (text string, rest []notice.Notice) {
	var out strings.Builder
	for i, n := range notices {
		next := entry(n)
		if i > 0 && out.Len()+len(next) > room {
			return out.String(), notices[i:]
		}
		out.WriteString(next)
	}
	return out.String(), nil
}

// tally counts notices, in their order: "3 silent, 1 recovered".
func tally(notices []notice.Notice) string {
	var words []string
	counts := map[string]int{}
	for _, n := range notices {
		word := string(n.Kind)
		switch n.Kind {
		case notice.Unhealthy:
			word = string(n.Health)
		case notice.Budget:
			word = fmt.Sprintf("at %d%% of budget", n.Passing.Percent)
			if n.Passing.Waiting > 0 {
				word = "holding back jobs"
			}
		}
		if counts[word]++; counts[word] == 1 {
			words = append(words, word)
		}
	}
	for i, word := range words {
		if words[i] = fmt.Sprintf("%d %s", counts[word], word); word == string(notice.Control) && counts[word] > 1 {
			words[i] += "s"
		}
	}
	return strings.Join(words, ", ")
}
