package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		"Prüfung 監査 👩\u200d💻": "Prüfung 監査 👩\u200d💻", "a\nb\tc": `a\nb\tc`, "raw \x9b": "raw \ufffd", "a\u200bb\u2028": `a\u200bb\u2028`,
		"\x1b[2J\r\x7f\u009b": `\x1b[2J\r\u007f\u009b`,
	} {
		if got := Plain(text); got != want {
			t.Errorf("Plain(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAStreamSpellsTextOutHoweverItIsCut(t *testing.T) {
	const text, want = "監\u009b2J\x1b\r\n\t👩\u202e.\n", "監\\u009b2J\\x1b\\r\n\t👩\\u202e.\n"
	for size := 1; size <= len(text); size++ {
		var out strings.Builder
		stream := &plainWriter{out: &out}
		for piece := range slices.Chunk([]byte(text), size) {
			if n, err := stream.Write(piece); n != len(piece) || err != nil {
				t.Fatal(n, err)
			}
		}
		if out.String() != want {
			t.Errorf("in pieces of %d bytes: got %q, want %q", size, &out, want)
		}
	}
}

func TestJSONKeepsItsMeaningInAStream(t *testing.T) {
	const text = "\x1b\x7f\u009b\u202e\U000e0041\\\n"
	var out strings.Builder
	if err := WriteJSON(&plainWriter{out: &out}, text); err != nil {
		t.Fatal(err)
	}
	var got string
	if err := json.Unmarshal([]byte(out.String()), &got); err != nil || got != text || Plain(out.String()) != strings.Replace(out.String(), "\n", `\n`, 1) {
		t.Errorf("%q reads as %q, %v", &out, got, err)
	}
}
