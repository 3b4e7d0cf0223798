// Cadence replays recorded ticks through the real service, and through the script that duegate replaces, to see how
// often each runs the work. `make cadence` runs it, and docs/performance.md has the figures.
//
// A recording is a file of the times at which one cron really fired. A replay asks one gate at each of those times,
// with one interval. The ideal count is the recording's span divided by that interval.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"
)

var intervalsInDays = []int{1, 7, 14}

// gate is one of the things compared.
type gate struct {
	name   string
	replay func(ctx context.Context, ticks recording, days int) (outcome, error)
}

var duegate = gate{"duegate", replayService}

func main() {
	reference := flag.String("reference", "", "the reference's interval.py, to replay beside duegate (needs python3)")
	chart := flag.String("chart", "", "the SVG file to write")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, flag.Args(), *reference, *chart); err != nil {
		fmt.Fprintln(os.Stderr, "cadence:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, stdout io.Writer, files []string, reference, chart string) error {
	if len(files) == 0 {
		return errors.New(`name at least one file of tick times, as in: make cadence TICKS="hourly.txt daily.txt"`)
	}
	recordings := make([]recording, len(files))
	for i, file := range files {
		var err error
		if recordings[i], err = readRecording(file); err != nil {
			return err
		}
	}
	gates := []gate{duegate}
	if reference != "" {
		if _, err := os.Stat(reference); err != nil {
			return fmt.Errorf("the reference: %w", err)
		}
		gates = append(gates, referenceGate(reference))
	}
	reports, err := measure(ctx, recordings, gates)
	if err != nil {
		return err
	}
	printTables(stdout, reports)
	if chart == "" {
		return nil
	}
	return os.WriteFile(chart, drawChart(reports), 0o644)
}

// measure replays every recording, at every interval, through every gate.
func measure(ctx context.Context, recordings []recording, gates []gate) ([]report, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	reports := make([]report, len(recordings))
	for i, ticks := range recordings {
		reports[i].recording = ticks
		for _, days := range intervalsInDays {
			for _, g := range gates {
				r := &result{gate: g.name, days: days}
				reports[i].results = append(reports[i].results, r)
				group.Go(func() (err error) {
					if r.outcome, err = g.replay(ctx, ticks, days); err != nil {
						return fmt.Errorf("%s, %s, %d-day interval: %w", ticks.name, g.name, days, err)
					}
					return nil
				})
			}
		}
	}
	return reports, group.Wait()
}
