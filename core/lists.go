package core

import "slices"

func only[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// newest returns the last items of a list that has the oldest first.
func newest[T any](items []T, most int) []T { return items[max(len(items)-most, 0):] }
