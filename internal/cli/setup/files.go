package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const temporaryName = ".duegate-*.tmp"

// writePrivate puts data on disk in a new file of mode 0600, whose name is pattern with its * made unique.
func writePrivate(dir, pattern string, data []byte) (path string, err error) {
	file, err := os.CreateTemp(dir, pattern)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return "", fmt.Errorf("the folder %s: %w", dir, failure.Err)
	} else if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// probe proves that dir takes a file as large as a key, and leaves none behind.
func probe(dir string) error {
	path, err := writePrivate(dir, temporaryName, make([]byte, 4<<10))
	if err != nil {
		return err
	}
	return os.Remove(path)
}

// replaceFile leaves the old contents or the new, whenever it is stopped.
func replaceFile(path string, data []byte) error {
	written, err := writePrivate(filepath.Dir(path), temporaryName, data)
	if err != nil {
		return err
	}
	if err := os.Rename(written, path); err != nil {
		return errors.Join(err, os.Remove(written))
	}
	return nil
}
