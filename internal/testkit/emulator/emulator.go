//go:build integration

// Package emulator starts stand-ins for AWS on loopback, for integration tests. Each stops when its test ends.
package emulator

import (
	"net"
	"testing"
)

// FreeAddr returns a loopback host:port that nothing listens on, for a program that cannot report its own.
func FreeAddr(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatalf("find a free port: %v", err)
	}
	defer listener.Close()
	return listener.Addr().String()
}
