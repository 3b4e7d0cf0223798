package main

import (
	"errors"
	"fmt"
	"path/filepath"
)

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
	var zips []file
	for _, pkg := range packages {
		data, err := lambdaZip(arch, pkg)
		if err != nil {
			return err
		}
		zips = append(zips, file{name: filepath.Base(pkg) + ".zip", data: data})
	}
	fmt.Printf("built for Lambda on %s\n", arch)
	return writeFiles(out, zips)
}

// lambdaZip wraps a function as the executable `bootstrap` that Lambda's provided runtimes start.
func lambdaZip(arch, pkg string) ([]byte, error) {
	binary, err := lambdaPlatform(arch).build(pkg, "")
	if err != nil {
		return nil, err
	}
	return zipOf(file{name: "bootstrap", data: binary, executable: true})
}
