package splice

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func edited(t *testing.T, text string, edit func(f *File, mapping *yaml.Node)) string {
	t.Helper()
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	f := New([]byte(text))
	edit(f, document.Content[0])
	return string(f.Bytes())
}

func expect(t *testing.T, cases map[string]string, edit func(f *File, mapping *yaml.Node)) {
	t.Helper()
	for text, want := range cases {
		if got := edited(t, text, edit); got != want {
			t.Errorf("%q became\n%q, want\n%q", text, got, want)
		}
	}
}

func last(mapping *yaml.Node) *yaml.Node { return mapping.Content[len(mapping.Content)-1] }

func TestAddItems(t *testing.T) {
	expect(t, map[string]string{
		"k: a # why":               "k: [new, a] # why",
		"k: 'a'":                   "k: [new, 'a']",
		"k: []":                    "k: [new]",
		"{é: 監査, k: [a, b]}":       "{é: 監査, k: [new, a, b]}",
		`k: ["a"]`:                 `k: ["new", "a"]`,
		"k: [\n  a,\n]":            "k: [\n  new,\n  a,\n]",
		"k:\r\n-   a\r\n":          "k:\r\n-   new\r\n-   a\r\n",
		"k:\n  # about a\n  - a\n": "k:\n  - new\n  # about a\n  - a\n",
	}, func(f *File, mapping *yaml.Node) { f.AddItems(last(mapping), "new") })
}

func TestAddEntry(t *testing.T) {
	expect(t, map[string]string{
		"a: 1\n\n# about k\nk: 2":      "a: 1\nnew:\n  x: \"yes\"\n\n# about k\nk: 2",
		"a: |\n  # a script's\nk: 2\n": "a: |\n  # a script's\nnew:\n  x: \"yes\"\nk: 2\n",
		"  'k': 2\r\n":                 "  'new':\r\n    'x': \"yes\"\r\n  'k': 2\r\n",
		"{a: 1, k: 2}":                 `{a: 1, new: {x: "yes"}, k: 2}`,
		"{\n \"k\": 2\n}":              "{\n \"new\": {\"x\": \"yes\"},\n \"k\": 2\n}",
	}, func(f *File, mapping *yaml.Node) {
		f.AddEntry(mapping, mapping.Content[len(mapping.Content)-2], Entry{"new", Map{{"x", "yes"}}}, Usual)
	})
}

func TestEditScalar(t *testing.T) {
	expect(t, map[string]string{
		"k: a || b # why":            "k: x == 'y' && (a || b) # why",
		"k: 'a || ''b'''":            "k: 'x == ''y'' && (a || ''b'')'",
		`k: "\u00e9 ||\t\"b\""`:      `k: "x == 'y' && (\u00e9 ||\t\"b\")"`,
		"k: >- # why\n  a ||\n  b\n": "k: >- # why\n  x == 'y' &&\n  (a ||\n  b)\n",
		"k:\r\n  a ||\r\n  b":        "k:\r\n  x == 'y' &&\r\n  (a ||\r\n  b)",
	}, func(f *File, mapping *yaml.Node) {
		end := len(strings.TrimSpace(last(mapping).Value))
		f.EditScalar(last(mapping), []Edit{{0, 0, "x == 'y' && "}, {0, 0, "("}, {end, end, ")"}})
	})
}

func TestSetScalar(t *testing.T) {
	expect(t, map[string]string{
		"k: 0 1 * * * # why": `k: "*/5 * * * *" # why`,
		"{k: '0 1 * * *'}":   "{k: '*/5 * * * *'}",
	}, func(f *File, mapping *yaml.Node) { f.SetScalar(last(mapping), "*/5 * * * *") })
}

// Whatever a new value holds, YAML reads back that text.
func FuzzNewValue(f *testing.F) {
	for _, text := range []string{"7", "007", "1e3", "null", "no", "a: b # c", `"a" 'b'`, "*", "!a\n* b", "${{ a }}", "[a, b]", "é\x1b\u2028", " a\nb\n", "a\n\x00"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, value string) {
		value = strings.ToValidUTF8(value, "?")
		for _, text := range []string{"k: 1\n", "{k: 1}"} {
			got := edited(t, text, func(f *File, mapping *yaml.Node) { f.AddEntry(mapping, mapping.Content[0], Entry{"new", value}, Usual) })
			var read struct{ New, K string }
			if err := yaml.Unmarshal([]byte(got), &read); err != nil || read.New != value || read.K != "1" {
				t.Fatalf("%q was written as %q, which reads as %+v, %v", value, got, read, err)
			}
		}
	})
}
