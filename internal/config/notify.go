package config

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"duegate/core"
	"duegate/internal/notices/notice"
	"duegate/internal/request"
)

// The kinds of destination.
const (
	Slack   = "slack"
	Webhook = "webhook"
	Issue   = "issue"
)

// destinationKeys are the keys that each kind takes.
var destinationKeys = map[string][]string{
	Slack:   {"kind", "url", "repositories", "healths"},
	Webhook: {"kind", "url", "secret", "repositories", "healths"},
	Issue:   {"kind", "repositories", "healths"},
}

// Destination is somebody to tell. Entries of DUEGATE_NOTIFY with one kind and URL make one destination.
// Printed, logged or marshalled, it shows only its name.
type Destination struct {
	// Name has the kind and the entry's place in the list.
	Name, Kind, URL string
	// SigningKeys has two entries during a rotation.
	SigningKeys [][]byte
	Filters     notice.Filters
}

// Format implements fmt.Formatter, for every verb.
func (d Destination) Format(state fmt.State, _ rune) { fmt.Fprint(state, d.Name) }

// MarshalText covers JSON and slog.
func (d Destination) MarshalText() ([]byte, error) { return []byte(d.Name), nil }

// Destinations are those of the stored secret, and then those of the environment. They are read only when they are needed,
// so that a slip in the secret's list takes away no answer.
func (s Secrets) Destinations() ([]Destination, error) {
	stored, err := parseDestinations(s.storedNotify)
	if err != nil {
		return nil, fmt.Errorf("%s in the secret: %w", envNotify, err)
	}
	given, err := parseDestinations(s.notify)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", envNotify, err)
	}
	var merged []Destination
	for place, d := range slices.Concat(stored, given) {
		i := slices.IndexFunc(merged, func(other Destination) bool { return other.Kind == d.Kind && other.URL == d.URL })
		if i < 0 {
			i, merged = len(merged), append(merged, Destination{Name: fmt.Sprintf("destination %d (%s)", place+1, d.Kind), Kind: d.Kind, URL: d.URL})
		}
		merged[i].Filters = append(merged[i].Filters, d.Filters...)
		for _, key := range d.SigningKeys {
			if !slices.ContainsFunc(merged[i].SigningKeys, func(other []byte) bool { return slices.Equal(key, other) }) {
				merged[i].SigningKeys = append(merged[i].SigningKeys, key)
			}
		}
	}
	return merged, nil
}

// parseDestinations quotes nothing but a plain word: a URL or a secret may have been pasted anywhere.
func parseDestinations(text string) (destinations []Destination, err error) {
	if text == "" {
		return nil, nil
	}
	var entries []map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &entries); err != nil {
		const shape = `it must be a JSON list of objects, such as [{"kind": "issue"}]`
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("%s, and stops being JSON at byte %d", shape, syntax.Offset)
		}
		return nil, errors.New(shape)
	}
	for i, entry := range entries {
		d, err := parseDestination(entry)
		if err != nil {
			return nil, fmt.Errorf("destination %d: %w", i+1, err)
		}
		destinations = append(destinations, d)
	}
	return destinations, nil
}

func parseDestination(entry map[string]json.RawMessage) (d Destination, err error) {
	d.Kind = strings.ToLower(textOf(entry["kind"]))
	keys, known := destinationKeys[d.Kind]
	if !known {
		return d, fmt.Errorf("its kind%s must be slack, webhook or issue", named(d.Kind))
	}
	for _, key := range slices.Sorted(maps.Keys(entry)) {
		if !slices.Contains(keys, key) {
			return d, fmt.Errorf("it has a key%s that the kind %s does not take: those are %s", named(key), d.Kind, strings.Join(keys, ", "))
		}
	}
	if d.Kind != Issue {
		if d.URL, err = parseDestinationURL(textOf(entry["url"])); err != nil {
			return d, fmt.Errorf("url: %w", err)
		}
	}
	if name := notSlack(d.URL); d.Kind == Slack && name != "" {
		return d, fmt.Errorf(`url: it belongs to %s, which would lose a message meant for Slack: use "kind": "issue", or "webhook" with a relay`, name)
	}
	if d.Kind == Webhook {
		key, err := parseSigningKey(textOf(entry["secret"]))
		if d.SigningKeys = [][]byte{key}; err != nil {
			return d, fmt.Errorf("secret: %w", err)
		}
	}
	var filter notice.Filter
	if filter.Covers, err = parseRepositories(entry["repositories"]); err != nil {
		return d, fmt.Errorf("repositories: %w", err)
	}
	if filter.Healths, err = parseHealths(entry["healths"]); err != nil {
		return d, fmt.Errorf("healths: %w", err)
	}
	d.Filters = notice.Filters{filter}
	return d, nil
}

var plainWord = regexp.MustCompile(`^[A-Za-z_ -]{1,16}$`)

func named(text string) string {
	if plainWord.MatchString(text) && !strings.HasPrefix(text, "whsec") {
		return fmt.Sprintf(", %q,", text)
	}
	return ""
}

// textOf is empty for anything but a string.
func textOf(value json.RawMessage) (text string) {
	_ = json.Unmarshal(value, &text)
	return strings.TrimSpace(text)
}

// textsOf is nil for a key that is absent or null.
func textsOf(value json.RawMessage) (texts []string, err error) {
	if value != nil && json.Unmarshal(value, &texts) != nil {
		return nil, errors.New("it must be a list of strings")
	}
	if texts != nil && len(texts) == 0 {
		return nil, errors.New("it is an empty list, so nothing would be told: leave it out for the default")
	}
	return texts, nil
}

// parseDestinationURL keeps a query and a final slash, which receivers depend on.
func parseDestinationURL(text string) (string, error) {
	parsed, err := url.Parse(text)
	switch {
	case text == "":
		return "", errors.New("it is missing")
	case err != nil || parsed.Hostname() == "" || strings.Contains(text, " ") || parsed.Scheme != "https" && parsed.Scheme != "http":
		return "", errors.New("it is not a URL of the form https://HOST/PATH")
	case parsed.Scheme == "http" && !isLoopback(parsed.Hostname()):
		return "", errors.New("plain HTTP is allowed only on loopback: use https")
	}
	return text, nil
}

func parseSigningKey(text string) ([]byte, error) {
	const shortest = 24 // Standard Webhooks asks for 24 to 64 bytes.
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.TrimPrefix(text, "whsec_"), "="))
	if err != nil || len(key) < shortest {
		return nil, fmt.Errorf(`it must be whsec_ and the base64 of at least %d bytes, as from: echo "whsec_$(openssl rand -base64 32)"`, shortest)
	}
	return key, nil
}

var repositoryPattern = regexp.MustCompile(`^([\w.*-]+/[\w.*-]+|[\w.-]*\*[\w.*-]*)$`)

// parseRepositories reads globs. One that begins with ! leaves repositories out, from all if there is no other kind.
func parseRepositories(value json.RawMessage) (covers func(string) bool, err error) {
	patterns, err := textsOf(value)
	var included, excluded []request.Glob
	for i, pattern := range patterns {
		pattern, excludes := strings.CutPrefix(strings.TrimSpace(pattern), "!")
		glob, err := request.ParseGlob(pattern)
		switch {
		case err != nil || !repositoryPattern.MatchString(pattern):
			return nil, fmt.Errorf("entry %d%s is not OWNER/NAME or a pattern such as acme/ml-*", i+1, named(pattern))
		case excludes:
			excluded = append(excluded, glob)
		default:
			included = append(included, glob)
		}
	}
	return func(repository string) bool {
		matches := func(glob request.Glob) bool { return glob.Matches(repository) }
		return (included == nil || slices.ContainsFunc(included, matches)) && !slices.ContainsFunc(excluded, matches)
	}, err
}

func parseHealths(value json.RawMessage) (healths []core.Health, err error) {
	var known []string
	for _, health := range core.Healths() {
		if health.Unhealthy() || health == core.HealthRetired {
			known = append(known, string(health))
		}
	}
	names, err := textsOf(value)
	for i, name := range names {
		if name = strings.ToLower(strings.TrimSpace(name)); !slices.Contains(known, name) {
			return nil, fmt.Errorf("entry %d%s is not one of %s", i+1, named(name), strings.Join(known, ", "))
		}
		healths = append(healths, core.Health(name))
	}
	return healths, err
}
