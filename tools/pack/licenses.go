package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var legalName = regexp.MustCompile(`(?i)^(licen[cs]e|notice|copying|patents)([-_][-\w]+)?(\.txt|\.md)?$`)

// thirdPartyLicenses gathers the terms of each module linked into the packages, which must travel with a binary.
func (p platform) thirdPartyLicenses(packages ...string) ([]byte, error) {
	const format = `-f={{with .Module}}{{if not .Main}}{{.Path}}|{{.Dir}}{{end}}{{end}}`
	listing, err := p.goCommand("list", append([]string{"-deps", format}, packages...)...).Output()
	if err != nil {
		return nil, fmt.Errorf("listing the modules of %s: %w", strings.Join(packages, " "), err)
	}
	// Some distributions of Go move its LICENSE, so reading that would make a release depend on the builder.
	all := []byte("Go's runtime and standard library have the same terms as the golang.org/x modules.\n\n")
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(listing)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), "|")
		terms, err := termsIn(dir)
		if err != nil {
			return nil, fmt.Errorf("the licence of %s: %w", module, err)
		}
		all = fmt.Appendf(all, "===== %s =====\n\n%s", module, terms)
	}
	return all, nil
}

func termsIn(dir string) ([]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var terms []byte
	for _, entry := range entries {
		if entry.IsDir() || !legalName.MatchString(entry.Name()) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		terms = fmt.Appendf(terms, "%s\n\n", bytes.TrimSpace(text))
	}
	if terms == nil {
		return nil, fmt.Errorf("%s has no LICENSE file", dir)
	}
	return terms, nil
}
