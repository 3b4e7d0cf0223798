package request

import (
	"errors"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"duegate/core"
)

func TestActionYMLHasTheTablesInputs(t *testing.T) {
	var action struct{ Inputs map[string]any }
	text, err := os.ReadFile("../../action.yml")
	if err == nil {
		err = yaml.Unmarshal(text, &action)
	}
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(action.Inputs)), Inputs()); diff != "" {
		t.Errorf("(-action.yml +table)\n%s", diff)
	}
}

func TestOpenAPIHasTheTablesFields(t *testing.T) {
	doc, err := openapi3.NewLoader().LoadFromFile("../../docs/openapi.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for mode, fields := range names {
		schema := doc.Paths.Find("/v1/" + string(mode)).Post.RequestBody.Value.Content.Get("application/json").Schema.Value
		if diff := cmp.Diff(slices.Sorted(maps.Keys(schema.Properties)), slices.Sorted(slices.Values(fields))); diff != "" {
			t.Errorf("%s (-openapi.yaml +table)\n%s", mode, diff)
		}
	}
}

// A field that is in the table and that no parser reads would be accepted and ignored.
func TestEveryFieldOfTheTableIsRead(t *testing.T) {
	asks := func(parse func(Fields, core.Caller) (core.Ask, error)) func(Fields) error {
		return func(fields Fields) error {
			ask, err := parse(fields, core.Caller{})
			if ask.IntervalFault != "" {
				return &Error{"interval", errors.New(ask.IntervalFault)}
			}
			return err
		}
	}
	parsers := map[Mode]func(Fields) error{
		Deciding: asks(Decide), Selecting: asks(Select),
		Verifying: func(fields Fields) error { _, err := Verify(fields, "", "commit"); return err },
		Reporting: func(fields Fields) error { _, err := Spend(fields); return err },
	}
	required := map[Mode]Fields{Verifying: {"workflows": "a.yml"}, Reporting: {"dollars": "1"}}
	for mode, parse := range parsers {
		if err := parse(required[mode]); err != nil {
			t.Fatalf("%s: %v", mode, err)
		}
		for _, name := range names[mode] {
			fields := Fields{}
			maps.Copy(fields, required[mode])
			if fields[name] = map[string]any{}; parse(fields) == nil {
				t.Errorf("%s takes an object for %s, so nothing reads it", mode, name)
			}
		}
	}
}
