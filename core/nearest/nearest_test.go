package nearest

import (
	"slices"
	"testing"
)

func TestNames(t *testing.T) {
	for name, c := range map[string]struct{ patterns, names, want []string }{
		"a slip of the hand":         {[]string{"biuld"}, []string{"test", "build", "build"}, []string{"build", "test"}},
		"only as many as asked for":  {[]string{"a"}, []string{"abcd", "abc", "ab"}, []string{"ab", "abc"}},
		"callers and matrix values":  {[]string{"audti"}, []string{"auto", "nightly / audti2 (linux, 3.12)"}, []string{"nightly / audti2 (linux, 3.12)", "auto"}},
		"case and stars":             {[]string{"**FUZZ**"}, []string{"**buzz**", "fuzz"}, []string{"fuzz", "**buzz**"}},
		"any pattern":                {[]string{"lint", "soak"}, []string{"build", "soaks", "lints"}, []string{"lints", "soaks"}},
		"a short name is not nearer": {[]string{"nightly"}, []string{"x", "nightly benchmarks"}, []string{"nightly benchmarks", "x"}},
	} {
		if got := Names(c.patterns, c.names, 2); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	if got := Name("build", nil); got != "" {
		t.Errorf("the nearest of no names is %q", got)
	}
}
