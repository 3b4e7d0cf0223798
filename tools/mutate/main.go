// Mutate removes each clause of the rules in turn, and lists those that no quick test misses. CONTRIBUTING.md describes it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// plan is one use of the tool, from the module's root.
type plan struct {
	rules  string
	suites []*suite
	// only matches the clauses to try, as they are listed. again leaves out those that an earlier run caught.
	only  *regexp.Regexp
	again bool
	// quick leaves out the slow tests, which each survivor would otherwise wait for.
	quick bool
	// excusesFile lists the clauses that may survive, and caughtFile those that were caught when last tried.
	excusesFile, caughtFile string
	jobs                    int
	patience                time.Duration
}

func main() {
	p := plan{
		rules:  "core",
		suites: suitesOf("core", "internal/usecases", "internal/server"),
		only:   regexp.MustCompile(""), excusesFile: "tools/mutate/excused.txt", caughtFile: "bin/caught.txt",
	}
	flag.TextVar(p.only, "only", p.only, "try only the clauses that match this regular expression, such as a file's or a function's name")
	flag.BoolVar(&p.again, "again", false, "try only the survivors of earlier runs, and new clauses")
	flag.BoolVar(&p.quick, "quick", false, "leave out the slow tests, so that more clauses survive")
	flag.IntVar(&p.jobs, "jobs", runtime.NumCPU(), "how many mutants to try at once")
	flag.DurationVar(&p.patience, "patience", 5*time.Second, "how much processor time to spare a mutant that may be looping")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := p.run(ctx, os.Stdout)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

// suitesOf has the tests of each package of the rules, and then those of the other folders.
func suitesOf(rules string, others ...string) (suites []*suite) {
	own, _ := filepath.Glob(filepath.Join(rules, "*", "*_test.go"))
	internal, _ := filepath.Glob(filepath.Join(rules, "internal", "*", "*_test.go"))
	dirs := []string{rules}
	for _, test := range append(own, internal...) {
		dirs = append(dirs, filepath.Dir(test))
	}
	for _, dir := range append(slices.Compact(dirs), others...) {
		suites = append(suites, &suite{dir: dir})
	}
	return suites
}

func (p plan) run(ctx context.Context, out io.Writer) error {
	scratch, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	overlay, all, err := instrument(p.rules, p.suites, scratch)
	if err != nil {
		return err
	}
	excused, excusesErr := readKeys(p.excusesFile)
	pinned, pinnedErr := readKeys(p.caughtFile)
	if err := errors.Join(excusesErr, pinnedErr); err != nil {
		return err
	}
	chosen := slices.DeleteFunc(slices.Clone(all), func(c clause) bool {
		return !p.only.MatchString(c.String()) || p.again && (pinned[c.key()] || excused[c.key()])
	})
	if len(chosen) == 0 {
		return errors.New("there is no such clause to try")
	}
	for _, s := range p.suites {
		if err := s.prepare(ctx, overlay); err != nil {
			return err
		}
	}
	counts, needless := map[fate]int{}, 0
	err = p.tryAll(ctx, chosen, func(c clause, f fate) {
		switch {
		case f == survived && excused[c.key()]:
			f = "excused"
		case f != survived && excused[c.key()]:
			needless++
			fmt.Fprintf(out, "needs no excuse: %s\n", c)
		case f != caught:
			fmt.Fprintf(out, "%s: %s\n", f, c)
		}
		counts[f]++
		pinned[c.key()] = f == caught || f == hung
	})
	var kept strings.Builder
	for _, c := range all {
		if delete(excused, c.key()); pinned[c.key()] {
			fmt.Fprintln(&kept, c.key())
		}
	}
	for key := range excused {
		needless++
		fmt.Fprintf(out, "excused, but gone: %s\n", key)
	}
	err = errors.Join(err, os.MkdirAll(filepath.Dir(p.caughtFile), 0o750), os.WriteFile(p.caughtFile, []byte(kept.String()), 0o600))
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%d of %d clauses tried: %d caught, %d hung, %d excused, %d survived\n",
		len(chosen), len(all), counts[caught], counts[hung], counts["excused"], counts[survived])
	switch {
	case counts[survived] > 0:
		return errors.New("give each survivor a scenario that fails without it, or delete it")
	case needless > 0:
		return fmt.Errorf("%s is out of date", p.excusesFile)
	}
	return nil
}

// tryAll reports each clause's fate as it is known, one at a time.
func (p plan) tryAll(ctx context.Context, clauses []clause, report func(clause, fate)) error {
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(p.jobs, 1))
	for _, c := range clauses {
		group.Go(func() error {
			f, err := p.try(ctx, c)
			if err == nil {
				mu.Lock()
				defer mu.Unlock()
				report(c, f)
			}
			return err
		})
	}
	return group.Wait()
}

// readKeys reads a list of clauses, one a line, among comments. There may be none yet.
func readKeys(path string) (map[string]bool, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	keys := map[string]bool{}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			keys[line] = true
		}
	}
	return keys, nil
}
