// Package secrets reads and writes one secret in AWS Secrets Manager. What it holds is config's business.
package secrets

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsarn "github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager/types"
)

// Secret is a secret that already exists, though perhaps with no value.
type Secret struct {
	client *secretsmanager.Client
	arn    string
}

// New returns the secret with that ARN, in the ARN's own region, or with that name, in cfg's. It makes no request.
func New(cfg aws.Config, arn string) *Secret {
	if parsed, err := awsarn.Parse(arn); err == nil && parsed.Region != "" {
		cfg.Region = parsed.Region
	}
	return &Secret{client: secretsmanager.NewFromConfig(cfg), arn: arn}
}

// Read returns the current value, or nil if the secret has never had one.
func (s *Secret) Read(ctx context.Context) ([]byte, error) {
	out, err := s.client.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &s.arn})
	switch {
	case isUnfilled(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("read the secret %s: %w", s.arn, err)
	case out.SecretString != nil:
		return []byte(*out.SecretString), nil
	}
	return out.SecretBinary, nil
}

// Write makes value the current one.
func (s *Secret) Write(ctx context.Context, value []byte) error {
	_, err := s.client.PutSecretValue(ctx, &secretsmanager.PutSecretValueInput{SecretId: &s.arn, SecretString: new(string(value))})
	if err != nil {
		return fmt.Errorf("write the secret %s: %w", s.arn, err)
	}
	return nil
}

// isUnfilled reads the message, because a missing secret and a missing value share one error code.
func isUnfilled(err error) bool {
	missing, ok := errors.AsType[*types.ResourceNotFoundException](err)
	return ok && strings.Contains(missing.ErrorMessage(), "secret value")
}
