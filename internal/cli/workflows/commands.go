// Package workflows holds the commands that work on workflow files: adopt and lint.
package workflows

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"duegate/internal/workflowfile"
)

// Commands are adopt and lint.
type Commands struct {
	Adopt adoptCommand `cmd:"" help:"Put a gate into a workflow file."`
	Lint  lintCommand  `cmd:"" help:"Check the gates in workflow files."`
}

// readFile reads just enough of a file for workflowfile.Read to see that it is too large.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return nil, errors.New("it is a folder")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("it cannot be opened: %w", withoutPath(err))
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, workflowfile.LargestFile+1))
}

func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
