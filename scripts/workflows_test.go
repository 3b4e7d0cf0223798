package scripts_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// An organisation may require full commit ids, and then a tag fails the job at set-up.
func TestOwnWorkflowsPinEachActionByCommit(t *testing.T) {
	uses, pinned := regexp.MustCompile(`(?m)^[ -]*uses: *(\S+)`), regexp.MustCompile(`^\./|@[0-9a-f]{40}$`)
	files, _ := filepath.Glob("../.github/workflows/*") // Only a malformed pattern fails.
	found := 0
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range uses.FindAllSubmatch(text, -1) {
			if found++; !pinned.Match(match[1]) {
				t.Errorf("%s uses %s, which is not pinned by commit", file, match[1])
			}
		}
	}
	if found == 0 {
		t.Error("no action was found")
	}
}
