package server_test

import (
	"testing"

	"duegate/internal/sandbox/rig"
	"duegate/internal/testkit/openapi"
)

// start brings up a service whose every exchange is held to docs/openapi.yaml.
func start(t *testing.T, options rig.Options) *rig.Rig {
	t.Helper()
	options.Wrap = openapi.Hold(t, "/")
	r, err := rig.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}
