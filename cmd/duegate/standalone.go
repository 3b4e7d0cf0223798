package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"duegate/internal/config"
	"duegate/internal/gate"
	"duegate/internal/github"
	"duegate/internal/request"
	"duegate/internal/store/memory"
)

// standalone is the service on a store that forgets, reading GitHub with the environment's token.
func (p *process) standalone() (*gate.Service, error) {
	apiURL, err := config.ParseURL(cmp.Or(strings.TrimSpace(p.getenv("GITHUB_API_URL")), "https://api.github.com"))
	if err != nil {
		return nil, fmt.Errorf("GITHUB_API_URL: %w", err)
	}
	credentials := github.Credentials{Token: cmp.Or(strings.TrimSpace(p.getenv("GH_TOKEN")), strings.TrimSpace(p.getenv("GITHUB_TOKEN")))}
	client, err := github.New(apiURL, func(context.Context) (github.Credentials, error) { return credentials, nil }, p.now)
	if err != nil {
		return nil, fmt.Errorf("GITHUB_API_URL: %w", err)
	}
	return &gate.Service{Store: memory.New(), History: client, Now: p.now, Sleep: p.sleep}, nil
}

// actionsEnv reads a variable that GitHub Actions sets, and nothing outside it.
func (p *process) actionsEnv(name string) string {
	if p.getenv("GITHUB_ACTIONS") != "true" {
		return ""
	}
	return p.getenv(name)
}

// asFlag rewords a bad field as the flag that carried it.
func asFlag(err error) error {
	var bad *request.Error
	if errors.As(err, &bad) {
		return fmt.Errorf("--%s: %w", strings.ReplaceAll(bad.Field, "_", "-"), bad.Cause)
	}
	return err
}

func flagError(flag string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", flag, err)
}
