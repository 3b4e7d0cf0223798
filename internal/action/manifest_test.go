package action

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

type manifest struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]any
}

func readManifest(t *testing.T) (m manifest) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(read("../../action.yml")), &m); err != nil || len(m.Inputs) == 0 {
		t.Fatalf("action.yml has no inputs: %v", err)
	}
	return m
}

func TestTheOutputsAreThoseOfActionYML(t *testing.T) {
	got := newWorld(t).tick().use(audit)
	if diff := cmp.Diff(slices.Sorted(maps.Keys(readManifest(t).Outputs)), slices.Sorted(maps.Keys(got.outputs))); diff != "" {
		t.Errorf("(-action.yml +set)\n%s", diff)
	}
}

// The runner fills a default in before the program sees it, so one for on-error would hide that of a pool.
func TestOnlyTheseInputsHaveADefault(t *testing.T) {
	defaults := texts{}
	for name, input := range readManifest(t).Inputs {
		if input.Default != "" {
			defaults[name] = input.Default
		}
	}
	if diff := cmp.Diff(texts{"mode": "decide", "audience": "duegate", "token": "${{ github.token }}", "on-skip": "repeat"}, defaults); diff != "" {
		t.Error(diff)
	}
}

func TestTheManualNamesEveryInputAndOutput(t *testing.T) {
	m, manual := readManifest(t), read("../../docs/action.md")
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(m.Inputs)), maps.Keys(m.Outputs)) {
		if !strings.Contains(manual, "`"+name+"`") {
			t.Errorf("%s is not in docs/action.md", name)
		}
	}
}
