// Package app wires the service together, the same way for the Lambdas, serve, the demo and the tests.
package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"

	"duegate/internal/config"
	"duegate/internal/config/secrets"
	"duegate/internal/github"
	"duegate/internal/history"
	"duegate/internal/links"
	"duegate/internal/notify"
	"duegate/internal/oidc"
	"duegate/internal/records"
	"duegate/internal/server"
	"duegate/internal/store"
	"duegate/internal/store/dynamo"
	"duegate/internal/usecases"
)

// Process is what differs between the programs that run the service.
type Process struct {
	Role   config.Role
	Getenv func(string) string
	// OpenEmbedded opens the store for when there is no table. The Lambdas leave it nil, and so link no SQLite.
	OpenEmbedded func(path string) (store.Store, error)
	// Meter is nil in the Lambdas, which so link no Prometheus.
	Meter server.Meter
	Log   *slog.Logger
	Now   func() time.Time
	Sleep func(context.Context, time.Duration) error
}

// Start reads the settings and returns the service. A missing or bad setting is an error that names it.
func (p Process) Start(ctx context.Context) (*server.Handler, error) {
	settings, err := config.Load(p.Getenv, p.Role)
	if err != nil {
		return nil, err
	}
	for _, warning := range settings.Warnings {
		p.Log.Warn(warning)
	}
	var fetchSecret func(context.Context) ([]byte, error)
	if settings.SecretARN != "" {
		cfg, err := awsconfig.LoadDefaultConfig(ctx)
		if err != nil {
			return nil, fmt.Errorf("DUEGATE_SECRET_ARN: %w", err)
		}
		fetchSecret = secrets.New(cfg, settings.SecretARN).Read
	}
	source := config.NewSource(p.Getenv, p.Role, fetchSecret, p.Now)
	client, err := github.New(settings.GitHubAPIURL, func(ctx context.Context) (github.Credentials, error) {
		s, err := source.Secrets(ctx)
		return github.Credentials{Token: s.GitHubToken, AppID: s.AppID, AppKey: s.AppKey}, err
	}, p.Now)
	if err != nil {
		return nil, fmt.Errorf("DUEGATE_GITHUB_API_URL: %w", err)
	}
	notifying := unlessUnfilled(source, settings)
	issueClient, err := notify.IssueClient(settings.GitHubAPIURL, notifying, p.Now)
	if err != nil {
		return nil, err
	}
	if p.Meter != nil {
		client.Count, issueClient.Count = p.Meter.CalledGitHub, p.Meter.CalledGitHub
	}
	db, err := OpenStore(ctx, settings, p.OpenEmbedded)
	if err != nil {
		return nil, err
	}
	var dispatcher history.Dispatcher
	if settings.Starts {
		dispatcher = client.Dispatcher()
	}
	return &server.Handler{
		Role: p.Role,
		Service: &usecases.Set{
			DB:     records.DB{Store: db, Pools: settings.Pools, Prices: settings.Prices, Now: p.Now, Sleep: p.Sleep},
			PoolOf: settings.PoolOf, Console: links.Console(settings.PublicURL),
			History: client, Dispatcher: dispatcher, Destinations: notify.Destinations(issueClient, notifying, p.Now, p.Sleep),
		},
		Verifier: oidc.New(settings.Issuer, settings.Audience, &http.Client{}, p.Now),
		OwnerIDs: settings.OwnerIDs,
		Settings: settings,
		Secrets:  source.Secrets,
		Log:      p.Log,
		Meter:    p.Meter,
		Function: p.Getenv("AWS_LAMBDA_FUNCTION_NAME"),
	}, nil
}

// unlessUnfilled lets a sweep that comes before `duegate setup` raise no alarm, unless it has something to tell.
func unlessUnfilled(source *config.Source, settings config.Settings) func(context.Context) (config.Secrets, error) {
	return func(ctx context.Context) (config.Secrets, error) {
		secrets, err := source.Secrets(ctx)
		if errors.Is(err, config.ErrNotConfigured) {
			return settings.Secrets, nil
		}
		return secrets, err
	}
}

// OpenStore opens the table if the settings name one, and otherwise the embedded store.
func OpenStore(ctx context.Context, settings config.Settings, openEmbedded func(path string) (store.Store, error)) (store.Store, error) {
	if settings.Table == "" {
		db, err := openEmbedded(settings.DB)
		if err != nil {
			return nil, fmt.Errorf("DUEGATE_DB: %w", err)
		}
		return db, nil
	}
	cfg, err := AWSConfig(ctx)
	if err != nil {
		return nil, fmt.Errorf("DUEGATE_TABLE: %w", err)
	}
	return dynamo.New(cfg, settings.Table), nil
}

// AWSConfig loads the SDK's usual settings. A missing region would otherwise fail every request instead of the start.
func AWSConfig(ctx context.Context) (aws.Config, error) {
	cfg, err := awsconfig.LoadDefaultConfig(ctx)
	if err == nil && cfg.Region == "" {
		err = errors.New("no AWS region is set: set AWS_REGION")
	}
	return cfg, err
}

// OpenSecret needs a region only for a secret's name: an ARN has its own.
func OpenSecret(ctx context.Context, arn string) (*secrets.Secret, error) {
	cfg, err := AWSConfig(ctx)
	if loaded := cfg.Credentials != nil; err != nil && (!loaded || !strings.HasPrefix(arn, "arn:")) {
		return nil, err
	}
	return secrets.New(cfg, arn), nil
}
