package scan

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"duegate/core/money"
	"duegate/internal/request"
)

// policy is one way to gate a workflow.
type policy struct {
	name, meaning string
	// flags are adopt's, each followed by its value.
	flags []string
}

// policies has first the one that gives up the least.
var policies = []policy{
	{"idle", "skip while the last run passed on the same commit, but run weekly", []string{"--interval", "0", "--idle-interval", "7d"}},
	{"failures", "after three failures in a row, run weekly until one passes", []string{"--interval", "0", "--failure-interval", "7d"}},
	{"weekly", "run once a week", []string{"--interval", "7d"}},
}

// fields are what the gate would ask with, so that the policy that is replayed is the one that is suggested.
func (p policy) fields(others request.Fields) request.Fields {
	fields := maps.Clone(others)
	for pair := range slices.Chunk(p.flags, 2) {
		fields[strings.ReplaceAll(strings.TrimPrefix(pair[0], "--"), "-", "_")] = pair[1]
	}
	return fields
}

// suggestion is the policy to adopt for a workflow.
type suggestion struct {
	Workflow
	policy policy
}

// suggest picks the gentlest policy that saves at least half of what the best one does.
func (w Workflow) suggest() (s suggestion, worthIt bool) {
	gain := func(p policy) int64 {
		if w.mostlyUnpriced() {
			return w.SavedMinutes[p.name]
		}
		return int64(w.Savings[p.name] / money.Cent)
	}
	best := gain(slices.MaxFunc(policies, func(a, b policy) int { return cmp.Compare(gain(a), gain(b)) }))
	if best <= 0 {
		return s, false
	}
	return suggestion{w, policies[slices.IndexFunc(policies, func(p policy) bool { return 2*gain(p) >= best })]}, true
}

// mostlyUnpriced is true where dollars would mislead, so that savings are told in minutes.
func (w Workflow) mostlyUnpriced() bool { return 2*w.UnpricedMinutes > w.Minutes }

// suggestions has the workflows that still run, and where a gate pays: those that save the most first.
func (r Report) suggestions() (all []suggestion) {
	for _, w := range r.Workflows {
		if s, worthIt := w.suggest(); worthIt && (w.State == stateActive || w.State == stateUnknown) {
			all = append(all, s)
		}
	}
	slices.SortStableFunc(all, func(a, b suggestion) int {
		return cmp.Or(cmp.Compare(max(b.Savings[b.policy.name], 0), max(a.Savings[a.policy.name], 0)),
			cmp.Compare(b.SavedMinutes[b.policy.name], a.SavedMinutes[a.policy.name]))
	})
	return all
}

var plainWord = regexp.MustCompile(`^[\w@./-]+$`)

// command is quoted for a shell, since whoever can push to a repository chooses its workflows' names.
func (s suggestion) command() string {
	owner, _, _ := strings.Cut(s.Repository, "/")
	words := slices.Concat([]string{
		"duegate", "adopt", ".github/workflows/" + s.Place.Workflow, "--repo", s.Repository, "--action", owner + "/duegate@v1",
	}, s.policy.flags)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
