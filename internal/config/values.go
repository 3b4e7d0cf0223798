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

	"duegate/core"
	"duegate/internal/request"
)

const maxPoolLimit = 2000

var (
	poolNamePattern = regexp.MustCompile(`^[\w.-]+$`)
	tablePattern    = regexp.MustCompile(`^([\w.-]{3,255}|arn:[\w-]+:dynamodb:\S+)$`)
	secretPattern   = regexp.MustCompile(`^([\w/+=.@-]{1,512}|arn:[\w-]+:secretsmanager:[\w-]+:\d+:secret:\S+)$`)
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

func parseOwnerIDs(text string) ([]int64, error) {
	var ids []int64
	for _, entry := range list(text) {
		id, err := strconv.ParseInt(entry, 10, 64)
		if err != nil || id <= 0 {
			return nil, fmt.Errorf("%q is not a numeric owner id (gh api users/NAME --jq .id prints one)", entry)
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil, errors.New("it lists no owner id")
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

func parsePools(text string) (map[string]core.Pool, error) {
	pools := map[string]core.Pool{}
	for _, entry := range list(text) {
		name, pool, err := parsePool(entry)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", entry, err)
		}
		if _, repeated := pools[name]; repeated {
			return nil, fmt.Errorf("the pool %q is given twice", name)
		}
		pools[name] = pool
	}
	return pools, nil
}

func parsePool(entry string) (string, core.Pool, error) {
	name, rate, _ := strings.Cut(entry, "=")
	runs, period, ok := strings.Cut(rate, "/")
	if !ok {
		return "", core.Pool{}, errors.New("a pool is NAME=RUNS/WINDOW, such as llm=30/1d")
	}
	if name = strings.TrimSpace(name); !poolNamePattern.MatchString(name) {
		return "", core.Pool{}, errors.New("a pool's name is letters, digits, dots, underscores and hyphens")
	}
	limit, err := strconv.Atoi(strings.TrimSpace(runs))
	if err != nil || limit < 1 || limit > maxPoolLimit {
		return "", core.Pool{}, fmt.Errorf("a pool allows from 1 to %d runs", maxPoolLimit)
	}
	window, err := request.ParseDuration(strings.TrimSpace(period))
	if err != nil || window <= 0 {
		return "", core.Pool{}, errors.New("a pool's window is a positive duration, such as 6h or 1d")
	}
	return name, core.Pool{Limit: limit, Window: window}, nil
}
