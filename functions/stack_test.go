//go:build integration

// These tests run the zips of `make dist` under the Lambda Runtime Interface Emulator, with moto for AWS.
package functions_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"duegate/internal/sandbox"
	"duegate/internal/store/dynamo"
	"duegate/internal/testkit/emulator"
)

const table = "duegate"

// stack is both functions on one table, and their GitHub.
type stack struct {
	github         *sandbox.GitHub
	moto           *emulator.Moto
	decide, record *emulator.Lambda

	zips string
	env  []string
}

// startStack takes further settings as NAME=value.
func startStack(t *testing.T, settings ...string) stack {
	t.Helper()
	github, err := sandbox.Start(time.Now)
	must(t, err)
	t.Cleanup(github.Close)
	s := stack{github: github, moto: emulator.StartMoto(t), zips: emulator.BuildZips(t)}
	_, err = dynamo.New(s.moto.Config, table).CreateTable(t.Context())
	must(t, err)

	s.env = slices.Concat(s.moto.Env(), []string{"DUEGATE_TABLE=" + table}, settings)
	for name, value := range github.Settings() {
		s.env = append(s.env, name+"="+value)
	}
	s.decide, s.record = s.instance(t, "decide"), s.instance(t, "record")
	return s
}

// instance starts a process of a function, which shares nothing with the others but the table.
func (s stack) instance(t *testing.T, function string) *emulator.Lambda {
	t.Helper()
	return emulator.StartLambda(t, "duegate-"+function, filepath.Join(s.zips, function+".zip"), s.env)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
