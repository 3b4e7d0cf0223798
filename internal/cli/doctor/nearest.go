package doctor

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// nearest returns the few distinct names that are most like any of the patterns, the likest first.
func nearest(patterns, names []string) []string {
	const most = 5
	distances := map[string]float64{}
	for _, name := range names {
		if _, measured := distances[name]; measured {
			continue
		}
		// A job's name is also measured without its callers and its matrix values, which a gate leaves out.
		whole := strings.ToLower(name)
		bare, _, _ := strings.Cut(whole, " (")
		segments := strings.Split(bare, " / ")
		distances[name] = 1
		for _, pattern := range patterns {
			pattern = strings.ToLower(strings.ReplaceAll(pattern, "*", ""))
			distances[name] = min(distances[name], distance(pattern, whole), distance(pattern, segments[len(segments)-1]))
		}
	}
	sorted := slices.SortedFunc(maps.Keys(distances), func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), strings.Compare(a, b))
	})
	return sorted[:min(len(sorted), most)]
}

// distance is the share of the longer text that must change, so that a short name is not near to everything.
func distance(a, b string) float64 {
	return float64(levenshtein.ComputeDistance(a, b)) / float64(max(len(a), len(b), 1))
}
