package main

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func fixture(t *testing.T) recording {
	t.Helper()
	ticks, err := readRecording("testdata/six-hourly.txt")
	if err != nil {
		t.Fatal(err)
	}
	return ticks
}

func checkRuns(t *testing.T, g gate, ticks recording, days int, want ...string) outcome {
	t.Helper()
	o, err := g.replay(t.Context(), ticks, days)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, at := range o.Runs {
		got = append(got, at.Format("Mon 15:04"))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s with the cron %s (-want +got):\n%s", g.name, ticks.cron, diff)
	}
	return o
}

func TestTheServiceIsAskedWithTheRecordingsCron(t *testing.T) {
	ticks := fixture(t)
	// Three hours of slack: due after 21.
	checkRuns(t, duegate, ticks, 1, "Mon 00:50", "Tue 00:05", "Wed 06:20", "Thu 06:00")
	// Twelve hours of slack: due after 12.
	ticks.cron = "0 0 * * *"
	checkRuns(t, duegate, ticks, 1, "Mon 00:50", "Mon 18:10", "Tue 06:15", "Tue 18:30", "Wed 12:10", "Thu 00:30", "Thu 12:50")
}

func TestTheCommandPrintsATableAndWritesTheChart(t *testing.T) {
	var stdout bytes.Buffer
	chart := filepath.Join(t.TempDir(), "chart.svg")
	if err := run(t.Context(), &stdout, []string{"testdata/six-hourly.txt"}, "", chart); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"six-hourly.txt: 14 ticks in 4 days, cron `0 */6 * * *` (named in the file)",
		"| 1 day | 3.5 | duegate | 4 | 1.143 | 0.97 to 1.26 | 0.57 |",
		"| 7 days | 0.5 | duegate | 1 | 2.000 | none | 0.14 |",
	} {
		if !strings.Contains(stdout.String(), want) {
			t.Errorf("no %q in\n%s", want, &stdout)
		}
	}
	if svg, err := os.ReadFile(chart); err != nil || !bytes.Contains(svg, []byte(">1.14×<")) {
		t.Errorf("the chart lacks the 1-day ratio: %v\n%s", err, svg)
	}
}

func TestBarsAreToScaleAndTheLineIsAtTheIdeal(t *testing.T) {
	runs := func(name string, n int) gate {
		return gate{name, func(_ context.Context, _ recording, days int) (outcome, error) {
			return outcome{Runs: make([]time.Time, n*14/days)}, nil
		}}
	}
	ticks := recording{name: "R&D <1>.txt", times: []time.Time{time.Unix(0, 0), time.Unix(14*86400, 0)}}
	reports, err := measure(t.Context(), []recording{ticks}, []gate{runs("duegate", 1), runs("reference", 4)})
	if err != nil {
		t.Fatal(err)
	}
	var svg struct {
		Rects []struct {
			Class string  `xml:"class,attr"`
			Width float64 `xml:"width,attr"`
		} `xml:"rect"`
		Line struct {
			X float64 `xml:"x1,attr"`
		} `xml:"line"`
	}
	if err := xml.Unmarshal(drawChart(reports), &svg); err != nil {
		t.Fatal(err)
	}
	want := strings.Repeat(fmt.Sprintf("{duegate %d} {reference %d} ", longestBar/4, longestBar), 3)
	if got := fmt.Sprint(svg.Rects[1:]); got != "["+strings.TrimSpace(want)+"]" {
		t.Errorf("got the bars %s, want %s", got, want)
	}
	if svg.Line.X != barsLeft+longestBar/4 {
		t.Errorf("the ideal's line is at %v", svg.Line.X)
	}
}

func TestARecordingReadsAlikeHoweverItWasSaved(t *testing.T) {
	want := []time.Time{time.Unix(1772409600, 0), time.Unix(1772413500, 0), time.Unix(1772416900, 0), time.Unix(1772460000, 0)}
	for name, text := range map[string]string{
		"plain":        "1772409600\n1772413500\n1772416900\n1772460000",
		"from Windows": "\ufeff1772409600\r\n 1772413500 \r\n\r\n1772416900\r\n1772460000\r\n",
		"newest first": "2026-03-02T14:00:00Z\n2026-03-02T04:01:40+02:00\n2026-03-02T01:05:00Z\n2026-03-02T00:00:00.000Z\n",
	} {
		got, err := readRecording(write(t, "ticks", text))
		if err != nil || !cmp.Equal(got.times, want) || got.cron != "0 * * * *" || !got.inferred {
			t.Errorf("%s: got %v, %v; want four ticks of an hourly cron", name, got, err)
		}
	}
}

func TestBadInputNamesItsCauseAndKeepsTheChart(t *testing.T) {
	const good = "1772409600\n1772496000\n"
	for _, c := range []struct {
		files           []string
		reference, want string
	}{
		{nil, "", "at least one file"},
		{[]string{"absent.txt"}, "", "absent.txt"},
		{[]string{write(t, "ticks", good)}, "absent.py", "absent.py"},
		{[]string{write(t, "ticks", "")}, "", "two different times"},
		{[]string{write(t, "ticks", "5\n5\n")}, "", "two different times"},
		{[]string{write(t, "ticks", good+"noon\n")}, "", `ticks:3: "noon"`},
		{[]string{write(t, "ticks", "1772409600000\n")}, "", "neither epoch seconds"},
		{[]string{write(t, "ticks", "\xff\xfe5\x00\n\x00")}, "", "UTF-16"},
		{[]string{write(t, "ticks", "# cron: 0 25 * * *\n"+good)}, "", "is not a cron"},
	} {
		chart := write(t, "chart.svg", "earlier")
		if err := run(t.Context(), &bytes.Buffer{}, c.files, c.reference, chart); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
		if svg, _ := os.ReadFile(chart); string(svg) != "earlier" {
			t.Errorf("%s: the chart was replaced", c.want)
		}
	}
}
