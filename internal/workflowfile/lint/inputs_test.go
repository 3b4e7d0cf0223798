package lint

import (
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

func TestTheInputsAreTheActions(t *testing.T) {
	var action struct{ Inputs map[string]any }
	text, err := os.ReadFile("../../../action.yml")
	if err == nil {
		err = yaml.Unmarshal(text, &action)
	}
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(action.Inputs)), slices.Sorted(slices.Values(inputs))); diff != "" {
		t.Errorf("(-action.yml +inputs.go)\n%s", diff)
	}
}
