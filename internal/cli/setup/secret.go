package setup

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
)

// Vault keeps one value, which is nil until it is first written.
type Vault interface {
	Read(ctx context.Context) ([]byte, error)
	Write(ctx context.Context, value []byte) error
}

// Secret is the destination for the Lambdas: a JSON object in Secrets Manager.
type Secret struct {
	ARN   string
	Vault Vault
}

func (s Secret) String() string { return "the secret " + s.ARN }

// Flag implements Destination.
func (s Secret) Flag() string { return "--secret-arn " + shellWord(s.ARN) }

// Check implements Destination. Only a write could prove the right to write, so it proves the right to read.
func (s Secret) Check(ctx context.Context) (filled bool, err error) {
	object, foreign, err := s.read(ctx)
	return foreign || slices.ContainsFunc(credentialNames, func(name string) bool {
		return !slices.Contains([]string{"", `""`, "null"}, string(object[name]))
	}), err
}

// Write implements Destination. The Lambdas' settings are Terraform's, so it suggests none.
func (s Secret) Write(ctx context.Context, credentials Credentials, _ map[string]string) error {
	stored, _, err := s.read(ctx)
	if err != nil {
		return err
	}
	object := map[string]any{}
	for name, value := range stored {
		if !slices.Contains(credentialNames, name) {
			object[name] = value
		}
	}
	for name, value := range credentials.variables() {
		object[name] = value
	}
	value, err := json.Marshal(object)
	if err != nil {
		return err
	}
	return s.Vault.Write(ctx, value)
}

// read calls a value foreign if it is not a JSON object: it is probably another program's.
func (s Secret) read(ctx context.Context) (object map[string]json.RawMessage, foreign bool, err error) {
	value, err := s.Vault.Read(ctx)
	value = bytes.TrimSpace(bytes.TrimPrefix(value, []byte("\ufeff")))
	foreign = len(value) > 0 && json.Unmarshal(value, &object) != nil
	return object, foreign, err
}
