// Bench measures duegate on loopback, and prints each figure beside its target. It needs Linux.
//
// A wrong answer or a lost write fails it at once, and a missed target at the end. Run it on a quiet machine.
package main

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
)

// bench is one run of the measurements.
type bench struct {
	duegate, reference, dir string
	missed                  []string
}

var parts = []struct {
	name string
	run  func(*bench) error
}{
	{"reference", (*bench).besideReference},
	{"published", (*bench).publishedSize},
	{"trips", (*bench).cachedSkip},
	{"churn", (*bench).churn},
	{"select", (*bench).selectScaling},
	{"fleet", (*bench).fleetScaling},
	{"notices", (*bench).notices},
	{"report", (*bench).report},
	{"console", (*bench).console},
	{"transfer", (*bench).transfer},
	{"starts", (*bench).starts},
	{"fairness", (*bench).fairness},
	{"scan", (*bench).scanScaling},
	{"load", (*bench).load},
	{"abuse", (*bench).oversizedInput},
	{"lint", (*bench).lint},
}

func main() {
	b := &bench{}
	flag.StringVar(&b.duegate, "duegate", "bin/duegate", "the built command")
	flag.StringVar(&b.reference, "reference", "", "the reference's interval.py; without it duegate is measured alone")
	only := flag.String("only", "", "the parts to run, between commas")
	flag.Parse()
	if err := b.run(*only); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(only string) (err error) {
	if b.dir, err = os.MkdirTemp("", "duegate-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	fmt.Printf("%s, %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	ran := false
	for _, part := range parts {
		if only != "" && !slices.Contains(strings.Split(only, ","), part.name) {
			continue
		}
		ran = true
		fmt.Printf("\n[%s]\n", part.name)
		if err := part.run(b); err != nil {
			return fmt.Errorf("%s: %w", part.name, err)
		}
	}
	switch {
	case !ran:
		return fmt.Errorf("there is no part named %q", only)
	case b.missed != nil:
		return fmt.Errorf("these targets were missed:\n  %s", strings.Join(b.missed, "\n  "))
	}
	return nil
}

// target prints a figure with whether it holds.
func (b *bench) target(holds bool, format string, args ...any) {
	text, mark := fmt.Sprintf(format, args...), "ok    "
	if !holds {
		mark, b.missed = "MISSED", append(b.missed, text)
	}
	fmt.Println(" ", mark, text)
}

// samples are the times that one piece of work took.
type samples []time.Duration

func (s *samples) time(work func() error) error {
	began := time.Now()
	err := work()
	*s = append(*s, time.Since(began))
	return err
}

func repeat(times int, work func() error) (s samples, err error) {
	for i := 0; i < times && err == nil; i++ {
		err = s.time(work)
	}
	return s, err
}

func (s samples) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(s))[len(s)*p/100]
}

func (s samples) median() time.Duration { return s.percentile(50) }

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

func ms(d time.Duration) string { return fmt.Sprintf("%.3f ms", d.Seconds()*1000) }
