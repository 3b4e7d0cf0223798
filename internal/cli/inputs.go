package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"duegate/internal/config"
	"duegate/internal/request"
)

// WebhookPath is where the service takes GitHub's deliveries.
const WebhookPath = "/v1/webhook"

// ServiceURL is --url or DUEGATE_URL, or "" with neither. The webhook's URL is taken for the service's.
func (p *Process) ServiceURL(flag string) (string, error) {
	given := cmp.Or(strings.TrimSpace(flag), strings.TrimSpace(p.Getenv("DUEGATE_URL")))
	if given == "" {
		return "", nil
	}
	address, err := config.ParseURL(given)
	return strings.TrimSuffix(address, WebhookPath), FlagError("--url", err)
}

// ReadTextFile reads a file as editors and shells save it, or standard input for "-".
func (p *Process) ReadTextFile(path string) ([]byte, error) {
	const largest = 32 << 20
	source := p.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	raw, err := io.ReadAll(io.LimitReader(source, largest+1))
	switch {
	case err != nil:
		return nil, err
	case len(raw) > largest:
		return nil, fmt.Errorf("the file is over %d MiB", largest>>20)
	}
	return request.DecodeText(raw)
}

// AsFlag rewords a bad field as the flag that carried it.
func AsFlag(err error) error {
	var bad *request.Error
	if errors.As(err, &bad) {
		return fmt.Errorf("--%s: %w", request.InputOf(bad.Field), bad.Cause)
	}
	return err
}

// FlagError names the flag that caused an error, if there is one.
func FlagError(flag string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", flag, err)
}

// OptionalFlag parses a flag, or returns absent if it was not given. A blank one is parsed like any other, so that an
// unset shell variable cannot widen a command to the whole fleet.
func OptionalFlag(name string, text *string, parse func(string) (string, error), absent string) (string, error) {
	if text == nil {
		return absent, nil
	}
	value, err := parse(*text)
	if err != nil {
		return "", Usage(fmt.Errorf("%s: %w", name, err))
	}
	return value, nil
}

// RepositoryFlag is OptionalFlag for --repo.
func RepositoryFlag(text *string, absent string) (string, error) {
	return OptionalFlag("--repo", text, request.ParseRepository, absent)
}
