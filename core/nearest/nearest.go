// Package nearest finds what a misspelt name may have meant.
package nearest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestCompared bounds the work, which grows with the product of two lengths.
const longestCompared = 200

// Names returns at most `most` distinct names, those most like any of the patterns first. Case and * are ignored.
func Names(patterns, names []string, most int) []string {
	distances := map[string]float64{}
	for _, name := range names {
		distances[name] = 1
	}
	for name := range distances {
		// A job's name is also measured without its callers and its matrix values, which a gate leaves out.
		bare, _, _ := strings.Cut(name, " (")
		segments := strings.Split(bare, " / ")
		for _, pattern := range patterns {
			pattern = strings.ReplaceAll(pattern, "*", "")
			distances[name] = min(distances[name], distance(pattern, name), distance(pattern, segments[len(segments)-1]))
		}
	}
	ranked := slices.SortedFunc(maps.Keys(distances), func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(len(a), len(b)), strings.Compare(a, b))
	})
	return ranked[:min(len(ranked), most)]
}

// Name is the name most like the wanted one, or "" if there are none.
func Name(wanted string, names []string) string {
	return cmp.Or(Names([]string{wanted}, names, 1)...)
}

// distance is the share of the longer text that must change, so that a short name is not near to everything.
func distance(a, b string) float64 {
	a, b = strings.ToLower(a[:min(len(a), longestCompared)]), strings.ToLower(b[:min(len(b), longestCompared)])
	return float64(levenshtein.ComputeDistance(a, b)) / float64(max(len(a), len(b), 1))
}
