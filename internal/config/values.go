package config

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	tablePattern  = regexp.MustCompile(`^([\w.-]{3,255}|arn:[\w-]+:dynamodb:\S+)$`)
	secretPattern = regexp.MustCompile(`^([\w/+=.@-]{1,512}|arn:[\w-]+:secretsmanager:[\w-]+:\d+:secret:\S+)$`)
)

// list splits at commas and line ends, and drops blanks.
func list(text string) []string {
	var entries []string
	for entry := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		if entry = strings.TrimSpace(entry); entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

func parseOwnerIDs(text string) ([]int64, error) { return parseIDs(text, "owner") }

func parseIDs(text, whose string) ([]int64, error) {
	var ids []int64
	for _, entry := range list(text) {
		id, err := strconv.ParseInt(entry, 10, 64)
		if err != nil || id <= 0 {
			return nil, fmt.Errorf("%q is not a numeric %s id (gh api users/NAME --jq .id prints one)", entry, whose)
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil, fmt.Errorf("it lists no %s id", whose)
	}
	return ids, nil
}

// ParseURL never quotes the text, which may hold a password.
func ParseURL(text string) (string, error) {
	parsed, err := url.Parse(text)
	switch {
	case err != nil || parsed.Hostname() == "" || (parsed.Scheme != "https" && parsed.Scheme != "http"):
		return "", errors.New("it is not a URL of the form https://HOST/PATH")
	case parsed.User != nil || strings.ContainsAny(text, "?#"):
		return "", errors.New("it must have no user, query or fragment")
	case parsed.Scheme == "http" && !isLoopback(parsed.Hostname()):
		return "", errors.New("plain HTTP is allowed only on loopback: use https")
	}
	return strings.TrimRight(parsed.String(), "/"), nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && address.IsLoopback())
}

func parseTable(text string) (string, error) {
	if !tablePattern.MatchString(text) {
		return "", fmt.Errorf("%q is not a table's name: 3 to 255 letters, digits, dots, underscores and hyphens", text)
	}
	return text, nil
}

// parseSecretARN never quotes the text, which may be the secret itself, pasted by mistake.
func parseSecretARN(text string) (string, error) {
	if !secretPattern.MatchString(text) {
		return "", errors.New("it is not the ARN or name of a secret in Secrets Manager")
	}
	return text, nil
}

func parseSwitch(text string) (bool, error) {
	on, err := strconv.ParseBool(strings.ToLower(text))
	if err != nil {
		return false, fmt.Errorf("%q is neither true nor false", text)
	}
	return on, nil
}
