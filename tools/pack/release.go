package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	command = "./cmd/duegate"
	// These two folders are named in .goreleaser.yaml too.
	staged   = "dist/.staged"
	archived = "dist/.goreleaser"
)

var (
	functions  = []string{"./functions/decide", "./functions/record", "./functions/console"}
	allTargets = []string{
		"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64",
		"lambda/arm64", "lambda/x86_64",
	}
	// A version becomes part of file names and of the linker's flags.
	validVersion = regexp.MustCompile(`^[0-9A-Za-z]([-+._0-9A-Za-z]*[0-9A-Za-z])?$`)
)

// release replaces the folder out/duegate_VERSION, but only once every target has been built.
func release(version, out string, targets []string) error {
	if !validVersion.MatchString(version) {
		return fmt.Errorf("VERSION %q cannot name a file: use letters and digits, joined by . - + or _, as in v1.2.3", version)
	}
	targets, err := chosenTargets(targets, allTargets)
	if err != nil {
		return err
	}
	if err := clearScratch(); err != nil {
		return err
	}
	defer clearScratch() //nolint:errcheck // The next release clears it again.
	for _, target := range targets {
		if err := stage(version, target); err != nil {
			return err
		}
	}
	goreleaser := exec.Command("goreleaser", "release", "--snapshot", "--timeout", "2h")
	goreleaser.Env = append(os.Environ(), "VERSION="+version, "TARGETS="+strings.Join(targets, " "))
	goreleaser.Stdout, goreleaser.Stderr = os.Stdout, os.Stderr
	if err := goreleaser.Run(); err != nil {
		return fmt.Errorf("making the archives: %w", err)
	}
	return collect(filepath.Join(out, "duegate_"+version))
}

// chosenTargets is all of them if none is given.
func chosenTargets(given, all []string) ([]string, error) {
	for _, target := range given {
		if !slices.Contains(all, target) {
			return nil, fmt.Errorf("TARGETS has %q, which is none of: %s", target, strings.Join(all, " "))
		}
	}
	if len(given) == 0 {
		return all, nil
	}
	return given, nil
}

func clearScratch() error { return errors.Join(os.RemoveAll(staged), os.RemoveAll(archived)) }

// stage writes what GoReleaser does not make. The Lambdas' licences go beside their zips, so that each zip is exactly
// what `make dist` writes.
func stage(version, target string) error {
	system, arch, _ := strings.Cut(target, "/")
	if system != "lambda" {
		licenses, err := platform{os: system, arch: arch}.thirdPartyLicenses(command)
		if err != nil {
			return err
		}
		return writeFiles(filepath.Join(staged, target), map[string][]byte{"THIRD_PARTY_LICENSES.txt": licenses})
	}
	prefix := fmt.Sprintf("duegate_%s_lambda_%s_", version, arch)
	files, err := lambdaZips(arch, prefix, functions)
	if err != nil {
		return err
	}
	if files[prefix+"licenses.txt"], err = lambdaPlatform(arch).thirdPartyLicenses(functions...); err != nil {
		return err
	}
	return writeFiles(filepath.Join(staged, "lambda"), files)
}

// collect leaves in dir only what is shipped, and none of GoReleaser's own notes and folders.
func collect(dir string) error {
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	for _, pattern := range []string{archived + "/duegate_*", archived + "/SHA256SUMS", staged + "/lambda/*"} {
		paths, _ := filepath.Glob(pattern) // Only a malformed pattern fails.
		for _, path := range paths {
			if err := os.Rename(path, filepath.Join(dir, filepath.Base(path))); err != nil {
				return err
			}
		}
	}
	fmt.Println("the release is in", dir)
	return nil
}
