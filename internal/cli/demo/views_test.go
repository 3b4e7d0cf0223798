package demo

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"duegate/internal/dashboard"
)

// The made-up fleet has every health, a pause, pools, starts and two months' spend.
func TestEveryViewIsTheSameAfterARoundTripThroughJSON(t *testing.T) {
	page, err := Fleet(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	sent, err := json.Marshal(page.Fleet)
	if err != nil {
		t.Fatal(err)
	}
	var received dashboard.Fleet
	if err := json.Unmarshal(sent, &received); err != nil {
		t.Fatal(err)
	}
	for name, write := range map[string]func(dashboard.Fleet, io.Writer) error{
		"status":        func(f dashboard.Fleet, w io.Writer) error { return f.WriteTable(w, true) },
		"status --json": dashboard.Fleet.WriteJSON,
		"status --html": func(f dashboard.Fleet, w io.Writer) error {
			return dashboard.Page{Fleet: f, APIURL: page.APIURL}.Write(w)
		},
		"why":           dashboard.Fleet.WriteWhy,
		"why --json":    dashboard.Fleet.WriteWhyJSON,
		"report":        dashboard.Fleet.WriteReport,
		"report --json": dashboard.Fleet.WriteReportJSON,
		"report --csv":  dashboard.Fleet.WriteCSV,
	} {
		var before, after strings.Builder
		if write(page.Fleet, &before) != nil || write(received, &after) != nil || !strings.Contains(before.String(), "acme/ledger") {
			t.Errorf("%s failed, or shows no fleet:\n%s", name, &before)
		}
		if diff := cmp.Diff(before.String(), after.String()); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
