package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// platform is what a program is built for, in Go's words.
type platform struct{ os, arch, tags string }

func (p platform) goCommand(verb string, args ...string) *exec.Cmd {
	cmd := exec.Command("go", append([]string{verb, "-tags=" + p.tags}, args...)...)
	// The flags and instruction sets are pinned too, or the builder's own settings would change the bytes.
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch, "GOAMD64=v1", "GOARM64=v8.0",
		"GOFLAGS=-trimpath -buildvcs=false", "GOWORK=off")
	cmd.Stderr = os.Stderr
	return cmd
}

// build returns a main package's binary.
func (p platform) build(pkg string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "duegate-pack")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	binary := filepath.Join(dir, "program")
	if err := p.goCommand("build", "-ldflags=-s -w -buildid=", "-o", binary, pkg).Run(); err != nil {
		return nil, fmt.Errorf("building %s for %s/%s: %w", pkg, p.os, p.arch, err)
	}
	return os.ReadFile(binary)
}
