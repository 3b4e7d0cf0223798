package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"duegate/internal/app"
	"duegate/internal/cli/setup"
	"duegate/internal/config"
	"duegate/internal/config/secrets"
	"duegate/internal/request"
)

// serviceURL is --url or DUEGATE_URL, or "" with neither. The webhook's URL is taken for the service's.
func (p *process) serviceURL(flag string) (string, error) {
	given := cmp.Or(strings.TrimSpace(flag), strings.TrimSpace(p.getenv("DUEGATE_URL")))
	if given == "" {
		return "", nil
	}
	address, err := config.ParseURL(given)
	return strings.TrimSuffix(address, setup.WebhookPath), flagError("--url", err)
}

// openSecret needs a region only for a secret's name: an ARN has its own.
func openSecret(ctx context.Context, arn string) (*secrets.Secret, error) {
	cfg, err := app.AWSConfig(ctx)
	if loaded := cfg.Credentials != nil; err != nil && (!loaded || !strings.HasPrefix(arn, "arn:")) {
		return nil, err
	}
	return secrets.New(cfg, arn), nil
}

// readTextFile reads a file as editors and shells save it, or standard input for "-".
func (p *process) readTextFile(path string) ([]byte, error) {
	const largest = 32 << 20
	source := p.stdin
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
