//go:build integration

// These tests run the zips of `make dist` under the Lambda Runtime Interface Emulator, with moto for AWS.
package functions_test

import (
	"path/filepath"
	"testing"
	"time"

	"duegate/internal/sandbox"
	"duegate/internal/store/dynamo"
	"duegate/internal/testkit/emulator"
)

// stack is both functions on one table, and their GitHub.
type stack struct {
	github         *sandbox.GitHub
	decide, record *emulator.Lambda
}

func startStack(t *testing.T) stack {
	t.Helper()
	const table = "duegate"
	github, err := sandbox.Start(time.Now)
	must(t, err)
	t.Cleanup(github.Close)
	moto := emulator.StartMoto(t)
	_, err = dynamo.New(moto.Config, table).CreateTable(t.Context())
	must(t, err)

	env := append(moto.Env(), "DUEGATE_TABLE="+table)
	for name, value := range github.Settings() {
		env = append(env, name+"="+value)
	}
	zips := emulator.BuildZips(t)
	return stack{
		github: github,
		decide: emulator.StartLambda(t, "duegate-decide", filepath.Join(zips, "decide.zip"), env),
		record: emulator.StartLambda(t, "duegate-record", filepath.Join(zips, "record.zip"), env),
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
