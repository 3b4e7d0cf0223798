package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"duegate/core/money"
	"duegate/internal/request"
)

// PoolOf puts repositories in pools, whatever their workflows ask for. The first entry that matches decides.
type PoolOf []Assignment

// Assignment is one entry of DUEGATE_POOL_OF.
type Assignment struct {
	Pattern, Pool string
	glob          request.Glob
}

func (a Assignment) String() string { return a.Pattern + "=" + a.Pool }

// For finds the entry that decides a repository's pool.
func (p PoolOf) For(repository string) (Assignment, bool) {
	for _, entry := range p {
		if entry.glob.Matches(repository) {
			return entry, true
		}
	}
	return Assignment{}, false
}

// repositoriesPattern refuses what no repository's name could match, since its workflows would escape their budget unseen.
var repositoriesPattern = regexp.MustCompile(`^([\w.*-]+/[\w.*-]+|[\w.-]*\*[\w.*-]*)$`)

func parsePoolOf(text string, pools map[string]money.Pool) (PoolOf, error) {
	var entries PoolOf
	for _, entry := range list(text) {
		pattern, pool, _ := strings.Cut(entry, "=")
		pattern, pool = strings.TrimSpace(pattern), strings.TrimSpace(pool)
		glob, err := request.ParseGlob(pattern)
		if err != nil || pool == "" || !repositoriesPattern.MatchString(pattern) {
			return nil, fmt.Errorf("%q: an entry is OWNER/REPOSITORY=POOL, where * matches any text, such as acme/ml-*=ml", entry)
		}
		if _, known := pools[pool]; !known {
			return nil, fmt.Errorf("%q: %q is not one of the pools in %s [%s]", entry, pool, envPools, strings.Join(slices.Sorted(maps.Keys(pools)), ", "))
		}
		entries = append(entries, Assignment{pattern, pool, glob})
	}
	return entries, nil
}
