package setup

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"duegate/internal/request"
)

// EnvFile is the destination for serve: the path of a file that a shell reads with `. FILE`, and only its owner may.
type EnvFile string

func (f EnvFile) String() string { return string(f) }

// Flag implements Destination.
func (f EnvFile) Flag() string { return "--env-file " + shellWord(string(f)) }

// Command is what a shell's user types to read the file. A bare name would be looked for on the PATH.
func (f EnvFile) Command() string {
	if !strings.Contains(string(f), "/") {
		f = "./" + f
	}
	return ". " + shellWord(string(f))
}

// Check implements Destination.
func (f EnvFile) Check(context.Context) (filled bool, err error) {
	path, statements, err := f.read()
	if err != nil {
		return false, err
	}
	if err := probe(filepath.Dir(path)); err != nil {
		return false, fmt.Errorf("cannot write %s: %w", f, err)
	}
	return slices.ContainsFunc(statements, func(s statement) bool { return slices.Contains(credentialNames, s.name) && !s.blank }), nil
}

// Write implements Destination.
func (f EnvFile) Write(_ context.Context, credentials Credentials, suggested map[string]string) error {
	path, statements, err := f.read()
	if err != nil {
		return err
	}
	// In base64 the key is one line, which more programs than a shell can read.
	credentials.PrivateKey = base64.StdEncoding.EncodeToString([]byte(credentials.PrivateKey))
	added := credentials.variables()
	maps.Copy(added, suggested)
	var text strings.Builder
	for _, s := range statements {
		if slices.Contains(credentialNames, s.name) {
			continue
		}
		if !s.blank {
			delete(added, s.name)
		}
		text.WriteString(s.text + "\n")
	}
	for _, name := range slices.Sorted(maps.Keys(added)) {
		fmt.Fprintf(&text, "export %s=%s\n", name, shellWord(added[name]))
	}
	if err := replaceFile(path, []byte(text.String())); err != nil {
		return fmt.Errorf("cannot write %s: %w", f, err)
	}
	return nil
}

// read follows links, so that a write replaces the file and not the link to it.
func (f EnvFile) read() (path string, statements []statement, err error) {
	info, err := os.Stat(string(f))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Lstat(string(f)); err == nil {
			return "", nil, fmt.Errorf("%s is a link to a file that does not exist", f)
		}
		if strings.HasSuffix(string(f), "/") {
			return "", nil, fmt.Errorf("%s names a folder, not a file", f)
		}
		return string(f), nil, nil
	case err != nil:
		return "", nil, err
	case !info.Mode().IsRegular():
		return "", nil, fmt.Errorf("%s is not a regular file", f)
	}
	if path, err = filepath.EvalSymlinks(string(f)); err != nil {
		return "", nil, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return "", nil, err
	}
	if text, err = request.DecodeText(text); err == nil {
		statements, err = splitStatements(strings.ReplaceAll(string(text), "\r\n", "\n"))
	}
	if err != nil {
		return "", nil, fmt.Errorf("%s is not an env file: %w", f, err)
	}
	return path, statements, nil
}
