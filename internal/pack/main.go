// Pack builds Lambda functions and writes each as a zip that depends only on the source and the Go version, so that
// Terraform sees a change exactly when the code changed. `make dist` runs it:
//
//	go run ./internal/pack -arch arm64 -out dist ./functions/decide ./functions/record
package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// goArch maps Lambda's names for its architectures, and Go's, to Go's.
var goArch = map[string]string{"arm64": "arm64", "x86_64": "amd64", "amd64": "amd64"}

// zipEpoch is the earliest time that a zip can hold.
var zipEpoch = time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)

func main() {
	arch := flag.String("arch", "arm64", "arm64, or x86_64 (also spelt amd64)")
	out := flag.String("out", "dist", "the folder for the zips")
	flag.Parse()
	if err := pack(*arch, *out, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

// pack writes out/NAME.zip for each main package. It builds them all first, so that a failed build never leaves
// zips of two versions or architectures side by side.
func pack(arch, out string, packages []string) error {
	target, known := goArch[arch]
	if !known {
		return fmt.Errorf("ARCH %q is not one that Lambda runs: use arm64 or x86_64", arch)
	}
	if len(packages) == 0 {
		return errors.New("name at least one package, such as ./functions/decide")
	}
	zips := make([][]byte, len(packages))
	for i, pkg := range packages {
		binary, err := build(pkg, target)
		if err != nil {
			return err
		}
		if zips[i], err = archive(binary); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	for i, pkg := range packages {
		path := filepath.Join(out, filepath.Base(pkg)+".zip")
		if err := os.WriteFile(path, zips[i], 0o644); err != nil {
			return err
		}
		fmt.Printf("%s: linux/%s, %.1f MB\n", path, target, float64(len(zips[i]))/1e6)
	}
	return nil
}

func build(pkg, arch string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "duegate-pack")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	binary := filepath.Join(dir, "bootstrap")
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=",
		"-tags=lambda.norpc", "-o", binary, pkg)
	// The instruction sets are pinned too, or the builder's own settings would change the bytes.
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+arch, "GOAMD64=v1", "GOARM64=v8.0")
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("building %s: %w", pkg, err)
	}
	return os.ReadFile(binary)
}

// archive wraps a binary as the executable `bootstrap` that Lambda's provided runtimes start.
func archive(binary []byte) ([]byte, error) {
	var buf bytes.Buffer
	zipped := zip.NewWriter(&buf)
	header := &zip.FileHeader{Name: "bootstrap", Method: zip.Deflate, Modified: zipEpoch}
	header.SetMode(0o755)
	entry, err := zipped.CreateHeader(header)
	if err != nil {
		return nil, err
	}
	if _, err := entry.Write(binary); err != nil {
		return nil, err
	}
	if err := zipped.Close(); err != nil {
		return nil, err
	}
	return buf.Bytes(), nil
}
