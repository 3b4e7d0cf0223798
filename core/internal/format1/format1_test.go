package format1

import (
	"encoding/binary"
	"errors"
	"reflect"
	"testing"
)

// fields writes numbers, and texts that are spelt out.
func fields(values ...any) (data []byte) {
	for _, value := range values {
		switch value := value.(type) {
		case int:
			data = binary.AppendVarint(data, int64(value))
		case string:
			data = append(binary.AppendVarint(data, int64(-len(value))), value...)
		}
	}
	return data
}

func TestARecordOpensOnlyWhole(t *testing.T) {
	// The gate's step is the third text again. It has no notes and no clocks.
	record := fields("acme/shop", "audit.yml", 1000, 2000, 1, "audit", 3, "main", 3000, 7, 0, 0)
	want := Workflow{"acme/shop", "audit.yml", 1000, 2000, []Gate{{Job: "audit", Step: "audit", Branch: "main", LastAsked: 3000, LastTicket: 7}}}
	if got, err := Read(record); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for size := range record {
		if _, err := Read(record[:size:size]); !errors.Is(err, errMalformed) {
			t.Errorf("its first %d bytes give %v", size, err)
		}
	}
}

func TestDamageIsAnErrorAndEndsTheReading(t *testing.T) {
	for name, record := range map[string][]byte{
		"a field too many":            fields("", "", 0, 0, 0, 0),
		"a text that was never spelt": fields("acme/shop", 2, 0, 0, 0),
		"a negative count of gates":   fields("", "", 0, 0, -1),
		"more gates than there are":   fields("", "", 0, 0, 10_000),
	} {
		if got, err := Read(record); !errors.Is(err, errMalformed) || len(got.Gates) > 1 {
			t.Errorf("%s: got %d gates, and %v", name, len(got.Gates), err)
		}
	}
}
