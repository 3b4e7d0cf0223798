package main

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"io"
	"os"
	"strings"
	"testing"
)

// enterModule changes to a new module that holds one function, ./hello.
func enterModule(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.Mkdir("hello", 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"go.mod":        "module sample\n\ngo 1.22\n",
		"hello/main.go": "//go:build lambda.norpc\n\npackage main\n\nfunc main() {}\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func packHello(t *testing.T, arch string) []byte {
	t.Helper()
	enterModule(t)
	if err := pack(arch, "dist", []string{"./hello"}); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile("dist/hello.zip")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestZipHoldsAnExecutableBootstrapForTheArchitecture(t *testing.T) {
	for arch, machine := range map[string]elf.Machine{"arm64": elf.EM_AARCH64, "x86_64": elf.EM_X86_64} {
		t.Run(arch, func(t *testing.T) {
			data := packHello(t, arch)
			zipped, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
			if err != nil {
				t.Fatal(err)
			}
			if len(zipped.File) != 1 {
				t.Fatalf("the zip holds %d files, want 1", len(zipped.File))
			}
			entry := zipped.File[0]
			if entry.Name != "bootstrap" || entry.Mode() != 0o755 || entry.Modified.Year() != 1980 {
				t.Errorf("got %s, %v, %v; want bootstrap, 0755, 1980", entry.Name, entry.Mode(), entry.Modified)
			}
			content, err := entry.Open()
			if err != nil {
				t.Fatal(err)
			}
			defer content.Close()
			binary, err := io.ReadAll(content)
			if err != nil {
				t.Fatal(err)
			}
			program, err := elf.NewFile(bytes.NewReader(binary))
			if err != nil {
				t.Fatal(err)
			}
			if program.Machine != machine {
				t.Errorf("built for %v, want %v", program.Machine, machine)
			}
		})
	}
}

func TestZipDependsOnNeitherTheFolderNorTheBuildersSettings(t *testing.T) {
	first := packHello(t, "x86_64")
	t.Setenv("GOAMD64", "v3")
	t.Setenv("GOOS", "darwin")
	if second := packHello(t, "amd64"); !bytes.Equal(first, second) {
		t.Error("two builds of the same source differ")
	}
}

func TestAFailureNamesItsCauseAndWritesNothing(t *testing.T) {
	for _, c := range []struct {
		arch     string
		packages []string
		want     string
	}{
		{"riscv64", []string{"./hello"}, `ARCH "riscv64"`},
		{"amd64", nil, "at least one package"},
		{"amd64", []string{"./hello", "./absent"}, "building ./absent"},
	} {
		enterModule(t)
		if err := pack(c.arch, "dist", c.packages); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
		if _, err := os.Stat("dist"); !os.IsNotExist(err) {
			t.Errorf("%s: dist was written", c.want)
		}
	}
}
