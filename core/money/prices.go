package money

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// ListDate is the day from which GitHub's prices below apply.
const ListDate = "2026-01-01"

// SlimLabel is the cheapest runner, on which a gate's job is meant to run.
const SlimLabel = "ubuntu-slim"

// price is what a minute costs on the runners whose label matches.
type price struct {
	label  *regexp.Regexp
	minute Amount
	// standard runners are free in a public repository.
	standard bool
}

// listPrices match whole labels. Larger Linux and Windows runners have names that their owners chose, often after a
// standard one (ubuntu-latest-16-cores), and must not pass for it.
var listPrices = []price{
	{wholeLabel(SlimLabel), 2_000, true},
	{wholeLabel(`ubuntu-(latest|\d\d\.\d\d)`), 6_000, true},
	{wholeLabel(`ubuntu-(latest|\d\d\.\d\d)-arm`), 5_000, true},
	{wholeLabel(`windows-(latest|\d+)(-vs\d+)?(-arm)?`), 10_000, true},
	{wholeLabel(`(macos|xcode)-(latest|\d+)(-intel)?`), 62_000, true},
	{wholeLabel(`(macos|xcode)-(latest|\d+)-large`), 77_000, false},
	{wholeLabel(`(macos|xcode)-(latest|\d+)-xlarge`), 102_000, false},
}

func wholeLabel(expression string) *regexp.Regexp {
	return regexp.MustCompile(`(?is)^` + expression + `$`)
}

// Prices are an owner's own prices, and after them GitHub's. The zero value has only GitHub's.
type Prices struct{ own []price }

// ParsePrices reads DUEGATE_PRICES: label=dollars a minute, between commas or on lines. In a label, * matches any text.
func ParsePrices(text string) (Prices, error) {
	var prices Prices
	for entry := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' || r == '\r' }) {
		if entry = trim(entry); entry == "" {
			continue
		}
		own, err := parsePrice(entry)
		if err != nil {
			return Prices{}, fmt.Errorf("the entry %s: %w", quote(entry), err)
		}
		prices.own = append(prices.own, own)
	}
	return prices, nil
}

func parsePrice(entry string) (price, error) {
	// A label may hold an equals sign itself, as in runner=2cpu-linux.
	at := strings.LastIndex(entry, "=")
	switch {
	case decimal.MatchString(entry):
		return price{}, errors.New("it has no label; a comma ends an entry, so write a price as in gpu-*=0.052")
	case at <= 0:
		return price{}, errors.New("write a label and its dollars a minute, as in gpu-*=0.052")
	}
	minute, err := Parse(entry[at+1:])
	if err != nil {
		return price{}, err
	}
	label := regexp.QuoteMeta(strings.ToValidUTF8(trim(entry[:at]), "\ufffd"))
	return price{label: wholeLabel(strings.ReplaceAll(label, `\*`, `.*`)), minute: minute}, nil
}

// Minute is what a minute costs for a job with these labels. The first of the owner's entries that matches any label
// decides. GitHub's runners have one label, so a job with more, as in [self-hosted, ubuntu-latest], ran on another.
func (p Prices) Minute(labels []string, public bool) (minute Amount, known bool) {
	for _, own := range p.own {
		if slices.ContainsFunc(labels, own.label.MatchString) {
			return own.minute, true
		}
	}
	for _, listed := range listPrices {
		if len(labels) != 1 || !listed.label.MatchString(labels[0]) {
			continue
		}
		if public && listed.standard {
			return 0, true
		}
		return listed.minute, true
	}
	return 0, false
}
