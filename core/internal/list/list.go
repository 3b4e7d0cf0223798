// Package list has the few operations on slices that the rules use and the standard library lacks.
package list

import "slices"

// Only returns the items that keep accepts.
func Only[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Every tells whether all the items are of a kind. That is true of none at all.
func Every[T any](items []T, is func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !is(item) })
}

// Newest returns the last items of a list that has the oldest first.
func Newest[T any](items []T, most int) []T { return items[max(len(items)-most, 0):] }
