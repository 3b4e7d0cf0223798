package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const command = "./cmd/duegate"

var (
	functions  = []string{"./functions/decide", "./functions/record"}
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
	for _, target := range targets {
		if !slices.Contains(allTargets, target) {
			return fmt.Errorf("TARGETS has %q, which is none of: %s", target, strings.Join(allTargets, " "))
		}
	}
	var files []file
	for _, target := range allTargets {
		if len(targets) > 0 && !slices.Contains(targets, target) {
			continue
		}
		fmt.Println("building", target)
		built, err := buildTarget(version, target)
		if err != nil {
			return err
		}
		files = append(files, built...)
	}
	dir := filepath.Join(out, "duegate_"+version)
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return writeFiles(dir, append(files, checksums(files)))
}

func buildTarget(version, target string) ([]file, error) {
	system, arch, _ := strings.Cut(target, "/")
	stem := fmt.Sprintf("duegate_%s_%s_%s", version, system, arch)
	if system == "lambda" {
		return lambdaFiles(stem, arch)
	}
	archive, err := commandArchive(stem, version, platform{os: system, arch: arch})
	return []file{archive}, err
}

// lambdaFiles keeps the licences beside the zips, so that each zip is exactly what `make dist` writes.
func lambdaFiles(stem, arch string) ([]file, error) {
	var files []file
	for _, pkg := range functions {
		data, err := lambdaZip(arch, pkg)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: stem + "_" + path.Base(pkg) + ".zip", data: data})
	}
	licenses, err := lambdaPlatform(arch).thirdPartyLicenses(functions...)
	return append(files, file{name: stem + "_licenses.txt", data: licenses}), err
}

// commandArchive unpacks into one folder, named stem.
func commandArchive(stem, version string, p platform) (file, error) {
	program, extension, archiveOf := "duegate", ".tar.gz", tarballOf
	if p.os == "windows" {
		program, extension, archiveOf = "duegate.exe", ".zip", zipOf
	}
	binary, err := p.build(command, version)
	if err != nil {
		return file{}, err
	}
	license, err := os.ReadFile("LICENSE")
	if err != nil {
		return file{}, err
	}
	others, err := p.thirdPartyLicenses(command)
	if err != nil {
		return file{}, err
	}
	data, err := archiveOf(
		file{name: stem + "/" + program, data: binary, executable: true},
		file{name: stem + "/LICENSE", data: license},
		file{name: stem + "/THIRD_PARTY_LICENSES.txt", data: others},
	)
	return file{name: stem + extension, data: data}, err
}

// checksums is in the form that `sha256sum --check` reads.
func checksums(files []file) file {
	sums := file{name: "SHA256SUMS"}
	for _, f := range files {
		sums.data = fmt.Appendf(sums.data, "%x  %s\n", sha256.Sum256(f.data), f.name)
	}
	return sums
}
