package main

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"fmt"
	"os"
	"strings"
)

const keyMaker = "internal/sandbox/sandbox.go"

// shareKey writes a copy of the sandbox that has one short key compiled in. Making keys and signing with long ones would
// take most of each mutant's time.
func shareKey(path string) error {
	const making = "rsa.GenerateKey(rand.Reader, 2048)"
	text, err := os.ReadFile(keyMaker)
	if err != nil {
		return err
	}
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		return err
	}
	parsing := fmt.Sprintf("x509.ParsePKCS1PrivateKey([]byte(%q)); _ = rand.Reader", x509.MarshalPKCS1PrivateKey(key))
	return os.WriteFile(path, []byte(strings.Replace(string(text), making, parsing, 1)), 0o600)
}
