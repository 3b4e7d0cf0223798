package workflows

import (
	"os"
	"path/filepath"

	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/readers"
)

// readingsIn passes over what it cannot read as a workflow, since GitHub would not run that either.
func readingsIn(folder string) (readings []readers.Reading) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !isYAML(path) {
			continue
		}
		if raw, err := readFile(path); err == nil && readers.MayHold(raw) {
			if w, err := workflowfile.Read(raw); err == nil {
				readings = append(readings, readers.In(entry.Name(), w)...)
			}
		}
	}
	return readings
}

func isYAML(name string) bool { return filepath.Ext(name) == ".yml" || filepath.Ext(name) == ".yaml" }
