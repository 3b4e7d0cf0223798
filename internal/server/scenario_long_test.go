//go:build integration

package server_test

import "testing"

func TestIntegrationLongScenarios(t *testing.T) { playFolder(t, "scenarios/long", inMemory) }
