//go:build integration

package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"debug/pe"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

// must is for steps that fail only if the test itself is broken.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var releaseConfig = string(must(os.ReadFile("../../.goreleaser.yaml")))

// enterProject changes to a miniature of this repository, with one dependency.
func enterProject(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	project := fstest.MapFS{}
	for name, text := range map[string]string{
		"go.mod":                    "module sample\n\ngo 1.22\n\nrequire example.com/lib v0.0.0\n\nreplace example.com/lib => ./lib\n",
		".goreleaser.yaml":          releaseConfig,
		"LICENSE":                   "our terms",
		"cmd/duegate/main.go":       "package main\n\nimport _ \"example.com/lib\"\n\nvar version string\n\nfunc main() { println(version) }\n",
		"functions/decide/main.go":  "package main\n\nfunc main() { println(1) }\n",
		"functions/record/main.go":  "package main\n\nfunc main() { println(2) }\n",
		"functions/console/main.go": "package main\n\nfunc main() { println(3) }\n",
		"lib/go.mod":                "module example.com/lib\n",
		"lib/license.go":            "package lib\n",
		"lib/LICENSE.txt":           "their terms",
		"lib/NOTICE":                "their notice",
	} {
		project[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(".", project); err != nil {
		t.Fatal(err)
	}
}

// released builds v1.2.3, and returns all that its folder then holds.
func released(t *testing.T, targets ...string) map[string][]byte {
	t.Helper()
	if err := release("v1.2.3", "dist", targets); err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	for _, path := range must(filepath.Glob("dist/duegate_v1.2.3/*")) {
		files[filepath.Base(path)] = must(os.ReadFile(path))
	}
	return files
}

func untar(data []byte) fs.FS {
	files := fstest.MapFS{}
	archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(data))))
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		files[must(header, err).Name] = &fstest.MapFile{Data: must(io.ReadAll(archive)), Mode: header.FileInfo().Mode(), ModTime: header.ModTime}
	}
}

func unzip(data []byte) fs.FS { return must(zip.NewReader(bytes.NewReader(data), int64(len(data)))) }

func TestIntegrationAReleaseHoldsItsTargetsAndTheirChecksums(t *testing.T) {
	enterProject(t)
	files := released(t, "lambda/x86_64", "windows/amd64", "linux/amd64", "linux/amd64")

	var sums string
	for _, name := range []string{"lambda_x86_64_console.zip", "lambda_x86_64_decide.zip", "lambda_x86_64_licenses.txt", "lambda_x86_64_record.zip", "linux_amd64.tar.gz", "windows_amd64.zip"} {
		name = "duegate_v1.2.3_" + name
		sums += fmt.Sprintf("%x  %s\n", sha256.Sum256(files[name]), name)
	}
	if got := string(files["SHA256SUMS"]); got != sums || len(files) != 7 {
		t.Fatalf("got %v with the sums\n%swant\n%s", slices.Sorted(maps.Keys(files)), got, sums)
	}

	linux, windows := untar(files["duegate_v1.2.3_linux_amd64.tar.gz"]), unzip(files["duegate_v1.2.3_windows_amd64.zip"])
	checkArchive(t, must(fs.Sub(linux, "duegate_v1.2.3_linux_amd64")), "duegate")
	checkArchive(t, must(fs.Sub(windows, "duegate_v1.2.3_windows_amd64")), "duegate.exe")
	exe, err := pe.NewFile(bytes.NewReader(must(fs.ReadFile(windows, "duegate_v1.2.3_windows_amd64/duegate.exe"))))
	if err != nil || exe.Machine != pe.IMAGE_FILE_MACHINE_AMD64 {
		t.Errorf("duegate.exe is not for Windows on amd64: %v", err)
	}

	if err := pack("x86_64", "dist", functions); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"console.zip", "decide.zip", "record.zip"} {
		if !bytes.Equal(files["duegate_v1.2.3_lambda_x86_64_"+name], must(os.ReadFile("dist/"+name))) {
			t.Errorf("the release's %s is not the one that make dist writes", name)
		}
	}
}

func checkArchive(t *testing.T, folder fs.FS, program string) {
	t.Helper()
	if info := must(fs.Stat(folder, program)); info.Mode() != 0o755 || !info.ModTime().Equal(epoch) {
		t.Errorf("%s has mode %v and time %v, want 0755 and %v", program, info.Mode(), info.ModTime(), epoch)
	}
	for name, want := range map[string]string{
		program:                    "v1.2.3",
		"LICENSE":                  "our terms",
		"THIRD_PARTY_LICENSES.txt": "===== example.com/lib =====\n\ntheir terms\n\ntheir notice\n",
	} {
		if !bytes.Contains(must(fs.ReadFile(folder, name)), []byte(want)) {
			t.Errorf("%s lacks %q", name, want)
		}
	}
}

func TestIntegrationAReleaseDependsOnNeitherTheFolderNorTheBuildersSettings(t *testing.T) {
	enterProject(t)
	first := released(t, "linux/amd64")
	enterProject(t)
	t.Setenv("GOAMD64", "v3")
	t.Setenv("GOFLAGS", "-gcflags=-N")
	second := released(t, "linux/amd64")
	if diff := cmp.Diff(string(first["SHA256SUMS"]), string(second["SHA256SUMS"])); diff != "" {
		t.Errorf("two builds of the same source differ:\n%s", diff)
	}
}

func TestIntegrationARebuildLeavesNothingThatItsChecksumsOmit(t *testing.T) {
	enterProject(t)
	if files := released(t, "lambda/x86_64"); len(files) != 5 || bytes.Count(files["SHA256SUMS"], []byte("\n")) != 4 {
		t.Errorf("got %v, want four files and their checksums", slices.Sorted(maps.Keys(files)))
	}
	if files := released(t, "linux/amd64"); len(files) != 2 {
		t.Errorf("got %v, want one archive and its checksum", slices.Sorted(maps.Keys(files)))
	}
}

func TestIntegrationAFailedReleaseNamesItsCauseAndKeepsTheLastOne(t *testing.T) {
	for _, c := range []struct{ version, target, remove, want string }{
		{"", "linux/amd64", "", `VERSION ""`},
		{"release/1.0", "linux/amd64", "", `VERSION "release/1.0"`},
		{"v1 beta", "linux/amd64", "", `VERSION "v1 beta"`},
		{"v1", "macos/arm64", "", `"macos/arm64", which is none of: linux/amd64`},
		{"v1", "lambda/x86_64", "functions/record", "building ./functions/record"},
		{"v1", "linux/amd64", "LICENSE", "making the archives"},
		{"v1", "linux/amd64", "lib/[LN]*", "the licence of example.com/lib"},
	} {
		enterProject(t)
		if err := writeFiles("dist/duegate_v1", map[string][]byte{"earlier": nil}); err != nil {
			t.Fatal(err)
		}
		for _, path := range must(filepath.Glob(c.remove)) {
			if err := os.RemoveAll(path); err != nil {
				t.Fatal(err)
			}
		}
		if err := release(c.version, "dist", []string{c.target}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
		if left := must(filepath.Glob("dist/*/*")); len(left) != 1 || filepath.Base(left[0]) != "earlier" {
			t.Errorf("%s: dist holds %v", c.want, left)
		}
	}
}

// Building them all would take minutes.
func TestIntegrationEveryTargetHasItsBuild(t *testing.T) {
	var config struct {
		Builds []struct {
			Targets []string
			Skip    string
		}
	}
	must(0, yaml.Unmarshal([]byte(releaseConfig), &config))
	built := []string{"lambda/arm64", "lambda/x86_64"}
	for _, build := range config.Builds {
		target := strings.Join(strings.Split(build.Targets[0], "_")[:2], "/")
		if built = append(built, target); !strings.Contains(build.Skip, `"`+target+`"`) {
			t.Errorf("%s is skipped by %s", target, build.Skip)
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(allTargets)), slices.Sorted(slices.Values(built))); diff != "" {
		t.Errorf("the targets (-named +built):\n%s", diff)
	}
}
