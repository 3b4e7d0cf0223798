package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	envPublicURL    = "DUEGATE_PUBLIC_URL"
	envClientID     = "DUEGATE_CLIENT_ID"
	envClientSecret = "DUEGATE_CLIENT_SECRET"
	envOperators    = "DUEGATE_OPERATORS"
)

var clientIDPattern = regexp.MustCompile(`^[\w.-]*[A-Za-z][\w.-]*$`)

// ParseClientID refuses the App's number, which is easily taken for it.
func ParseClientID(text string) (string, error) {
	if !clientIDPattern.MatchString(text) {
		return "", errors.New("it is not a Client ID, such as Iv23liAbCdEf: the App's settings show it under the App ID")
	}
	return text, nil
}

// ParsePublicURL is [ParseURL] for the service. It takes the address of any of the console's pages for the service's.
func ParsePublicURL(text string) (string, error) {
	address, err := ParseURL(text)
	scheme, rest, _ := strings.Cut(address, "://")
	if service, _, found := strings.Cut(rest+"/", "/console/"); found {
		return scheme + "://" + service, err
	}
	return address, err
}

func parseOperators(text string) ([]int64, error) { return parseIDs(text, "user") }

// settleConsole turns the console of serve off, with a warning, unless it has all that it needs. Then no answer links to it.
func (e *environment) settleConsole(settings *Settings, role Role) {
	needed := []string{envPublicURL, envClientID, envClientSecret}
	if e.has(envSecretARN) {
		needed = needed[:1]
	}
	missing := slices.DeleteFunc(slices.Clone(needed), e.has)
	switch {
	case role == Console:
		e.require(envPublicURL, "the address at which people reach the service")
	case role == Serve && len(missing) > 0 && (len(missing) < len(needed) || e.has(envOperators)):
		settings.PublicURL = ""
		settings.Warnings = append(settings.Warnings, fmt.Sprintf("the console is off, since it lacks %s", strings.Join(missing, " and ")))
	}
}
