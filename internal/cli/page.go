package cli

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// PageFlag checks --html before any long work, and returns the file to replace, or "" if the flag was not given.
func PageFlag(text *string) (string, error) { return OptionalFlag("--html", text, OutputFile, "") }

// OutputFile checks the name of a file to write, and returns the one to replace.
func OutputFile(path string) (string, error) {
	if strings.TrimSpace(path) == "" || strings.HasPrefix(path, "-") {
		return "", fmt.Errorf("%q is not a file's name", path)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return "", fmt.Errorf("the directory %s does not exist", filepath.Dir(path))
		}
		return path, nil
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file", path)
	case isDatabase(path):
		return "", fmt.Errorf("%s is a database, which would be replaced", path)
	}
	return filepath.EvalSymlinks(path)
}

func isDatabase(path string) bool {
	const magic = "SQLite format 3\x00"
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	return string(start) == magic
}

// WritePage is ReplaceFile for a page, which anybody may read.
func WritePage(path string, page Renderer) error { return ReplaceFile(path, 0o666, page.Write) }

// ReplaceFile replaces the file in one step, so that neither a reader nor a failure ever meets half of it. The mode is a new file's.
func ReplaceFile(path string, mode os.FileMode, write func(io.Writer) error) error {
	draft := filepath.Join(filepath.Dir(path), ".duegate-"+rand.Text())
	defer os.Remove(draft)
	err := writeDraft(draft, path, mode, write)
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// writeDraft gives the draft the permissions of the file that it will replace.
func writeDraft(draft, path string, mode os.FileMode, write func(io.Writer) error) (err error) {
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if old, err := os.Stat(path); err == nil {
		if err := file.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	out := bufio.NewWriter(file)
	if err := write(out); err != nil {
		return err
	}
	return errors.Join(out.Flush(), file.Sync())
}

// Renderer is a page that can write itself.
type Renderer interface{ Write(io.Writer) error }
