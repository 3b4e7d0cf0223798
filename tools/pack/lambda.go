package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// epoch dates every entry, so that a zip is the same whenever it is built. It is the earliest time that a zip can hold.
var epoch = time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)

// goArch maps Lambda's names for its architectures, and Go's, to Go's.
var goArch = map[string]string{"arm64": "arm64", "x86_64": "amd64", "amd64": "amd64"}

func lambdaPlatform(arch string) platform {
	return platform{os: "linux", arch: goArch[arch], tags: "lambda.norpc"}
}

// pack writes out/NAME.zip for each main package. It builds them all first, so that a failed build never leaves
// zips of two versions or architectures side by side.
func pack(arch, out string, packages []string) error {
	if _, known := goArch[arch]; !known {
		return fmt.Errorf("ARCH %q is not one that Lambda runs: use arm64 or x86_64", arch)
	}
	if len(packages) == 0 {
		return errors.New("name at least one package, such as ./functions/decide")
	}
	zips, err := lambdaZips(arch, "", packages)
	if err != nil {
		return err
	}
	fmt.Printf("built for Lambda on %s\n", arch)
	return writeFiles(out, zips)
}

// lambdaZips builds the packages, and gives each one's zip by its file's name.
func lambdaZips(arch, prefix string, packages []string) (map[string][]byte, error) {
	zips := map[string][]byte{}
	for _, pkg := range packages {
		binary, err := lambdaPlatform(arch).build(pkg)
		if err != nil {
			return nil, err
		}
		if zips[prefix+filepath.Base(pkg)+".zip"], err = bootstrapZip(binary); err != nil {
			return nil, err
		}
	}
	return zips, nil
}

// bootstrapZip wraps a function as the executable `bootstrap` that Lambda's provided runtimes start.
func bootstrapZip(binary []byte) ([]byte, error) {
	var buf bytes.Buffer
	archive := zip.NewWriter(&buf)
	header := &zip.FileHeader{Name: "bootstrap", Method: zip.Deflate, Modified: epoch}
	header.SetMode(0o755)
	entry, err := archive.CreateHeader(header)
	if err != nil {
		return nil, err
	}
	_, err = entry.Write(binary)
	err = errors.Join(err, archive.Close())
	return buf.Bytes(), err
}

func writeFiles(dir string, files map[string][]byte) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, files[name], 0o644); err != nil {
			return err
		}
		fmt.Printf("%5.1f MB  %s\n", float64(len(files[name]))/1e6, path)
	}
	return nil
}
