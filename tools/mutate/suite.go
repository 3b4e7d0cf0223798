package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"duegate/tools/mutate/probe"
)

// suite is a package's tests that may catch a mutant.
type suite struct {
	dir string

	binary string
	// reaching has, by clause, the tests that could notice its removal.
	reaching map[int][]string
	took     map[string]time.Duration
}

// instrument writes the overlay that switches every clause of the rules and the packages below them, and returns its path.
func instrument(rules string, suites []*suite, scratch string) (string, []clause, error) {
	var clauses []clause
	replaced := map[string]string{}
	var paths []string
	err := filepath.WalkDir(rules, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".go" && !isTest(path) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		return "", nil, err
	}
	for _, s := range suites {
		tests, _ := filepath.Glob(filepath.Join(s.dir, "*_test.go"))
		paths = append(paths, tests...)
	}
	for i, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return "", nil, err
		}
		file, err := parse(path, text)
		if err != nil {
			return "", nil, err
		}
		if isTest(path) {
			file.markTests()
		} else {
			clauses = file.switchClauses(clauses)
		}
		replaced[path] = filepath.Join(scratch, fmt.Sprint(i, ".go"))
		if err := os.WriteFile(replaced[path], file.rewritten(), 0o600); err != nil {
			return "", nil, err
		}
	}
	replaced[keyMaker] = filepath.Join(scratch, "keys.go")
	if err := shareKey(replaced[keyMaker]); err != nil {
		return "", nil, err
	}
	overlay := filepath.Join(scratch, "overlay.json")
	text, err := json.Marshal(map[string]any{"Replace": replaced})
	return overlay, clauses, errors.Join(err, os.WriteFile(overlay, text, 0o600))
}

func isTest(path string) bool { return strings.HasSuffix(path, "_test.go") }

// prepare compiles the suite, and runs it with nothing removed to learn what each test reaches.
func (s *suite) prepare(ctx context.Context, overlay string) error {
	s.binary = filepath.Join(filepath.Dir(overlay), strings.ReplaceAll(s.dir, "/", "-")+".test")
	build := exec.CommandContext(ctx, "go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", s.binary, "./"+s.dir)
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("compiling %s: %w\n%s", s.dir, err, output)
	}
	output, err := s.command(ctx, 0, "").CombinedOutput()
	s.reaching, s.took = map[int][]string{}, map[string]time.Duration{}
	var rest strings.Builder
	for line := range strings.Lines(string(output)) {
		var number int
		var took time.Duration
		var test string
		if _, err := fmt.Sscanf(line, probe.Reached, &number, &test); err == nil {
			s.reaching[number] = append(s.reaching[number], test)
		} else if _, err := fmt.Sscanf(line, probe.Took, &took, &test); err == nil {
			s.took[test] = took
		} else {
			rest.WriteString(line)
		}
	}
	if err != nil {
		return fmt.Errorf("the tests of %s fail with nothing removed: %w\n%s", s.dir, err, &rest)
	}
	return nil
}

func (s *suite) command(ctx context.Context, mutant int, pattern string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.binary, "-test.failfast", "-test.parallel=1", "-test.timeout=10m", "-test.run", pattern)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), fmt.Sprint(probe.Variable, "=", mutant), "GOMAXPROCS=1", "GOGC=400")
	return cmd
}

// batch is the tests that one process runs against a mutant.
type batch struct {
	suite *suite
	tests []string
	took  time.Duration
}

// batchesFor puts the quickest first. A slow test runs alone, so that it holds no quick one up.
func (p plan) batchesFor(c clause) []batch {
	const slow = 150 * time.Millisecond
	var batches []batch
	for _, s := range p.suites {
		byName := map[string]batch{}
		for _, test := range slices.Compact(slices.Sorted(slices.Values(s.reaching[c.number]))) {
			name := ""
			if s.took[test] > slow {
				if name = test; p.quick {
					continue
				}
			}
			byName[name] = batch{s, append(byName[name].tests, test), byName[name].took + s.took[test]}
		}
		batches = slices.AppendSeq(batches, maps.Values(byName))
	}
	each := func(b batch) time.Duration { return b.took / time.Duration(len(b.tests)) }
	slices.SortFunc(batches, func(a, b batch) int { return cmp.Compare(each(a), each(b)) })
	return batches
}

func (b batch) pattern() string {
	var patterns []string
	for _, test := range b.tests {
		patterns = append(patterns, "^"+strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^")+"$")
	}
	return strings.Join(patterns, "|")
}

// fate is what became of a mutant.
type fate string

const (
	caught   fate = "caught"
	hung     fate = "hung"
	survived fate = "survived"
)

// try runs the tests without a clause, until one fails. They may take patience, plus three times as long as before.
// That is processor time, since on a busy machine a slow survivor would pass for a mutant that loops.
func (p plan) try(ctx context.Context, c clause) (fate, error) {
	for _, b := range p.batchesFor(c) {
		cmd := b.suite.command(ctx, c.number, b.pattern())
		cmd.Env = append(cmd.Env, fmt.Sprint(probe.Budget, "=", p.patience+3*b.took))
		err := cmd.Run()
		exit, failed := errors.AsType[*exec.ExitError](err)
		switch {
		case err == nil:
		case ctx.Err() != nil || !failed:
			return "", fmt.Errorf("%s: %w", c, err)
		case exit.ExitCode() == probe.Looping:
			return hung, nil
		default:
			return caught, nil
		}
	}
	return survived, nil
}
