package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	lintedFiles = 1000
	// Every renamedEvery-th file has a job that was renamed after it was adopted.
	renamedEvery = 10
)

// ungatedWorkflow has a chain of five matrix jobs of ten steps each, and a report.
func ungatedWorkflow() string {
	text := "on:\n  schedule: [{cron: 17 3 * * *}]\n  pull_request:\n  push:\njobs:\n"
	needs := ""
	for job := range 5 {
		text += fmt.Sprintf("  stage%d:\n    name: Stage %[1]d on ${{ matrix.os }}\n    needs: [%s]\n", job, needs) +
			"    if: github.repository_owner == 'acme' || github.event_name != 'schedule'\n" +
			"    runs-on: ${{ matrix.os }}\n    strategy:\n      matrix:\n        os: [ubuntu-latest, macos-latest]\n    steps:\n"
		for step := range 10 {
			text += fmt.Sprintf("      - name: Part %d\n        env:\n          TARGET: ${{ matrix.os }}-${{ github.run_id }}\n"+
				"        run: |\n          ./prepare \"$TARGET\"\n          ./part --number %[1]d\n", step)
		}
		needs = fmt.Sprint("stage", job)
	}
	return text + "  report:\n    needs: " + needs + "\n    if: always()\n    runs-on: ubuntu-latest\n    steps: [{run: ./report}]\n"
}

// lint times the built command over a folder of workflows that all have a gate.
func (b *bench) lint() error {
	dir := filepath.Join(b.dir, "workflows")
	path := func(n int) string { return filepath.Join(dir, fmt.Sprintf("%04d.yml", n)) }
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path(0), []byte(ungatedWorkflow()), 0o644); err != nil {
		return err
	}
	if printed, err := exec.Command(b.duegate, "adopt", path(0), "--action", "acme/duegate@v1", "--job", "stage4", "--step", "Part 9", "--write").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, printed)
	}
	gated, err := os.ReadFile(path(0))
	for n := 0; n < lintedFiles && err == nil; n++ {
		text := string(gated)
		if n%renamedEvery == 0 {
			text = strings.Replace(text, "name: Stage 4", "name: Last stage", 1)
		}
		err = os.WriteFile(path(n), []byte(text), 0o644)
	}
	if err != nil {
		return err
	}

	var processor samples
	wall, err := repeat(5, func() error {
		command := exec.Command(b.duegate, "lint", "--json", dir)
		printed, err := command.Output()
		var report struct{ Findings []any }
		if json.Unmarshal(printed, &report) != nil || len(report.Findings) != lintedFiles/renamedEvery {
			return fmt.Errorf("%d findings, want %d (%w)", len(report.Findings), lintedFiles/renamedEvery, err)
		}
		processor = append(processor, command.ProcessState.UserTime()+command.ProcessState.SystemTime())
		return nil
	})
	if err != nil {
		return err
	}
	b.target(wall.median() <= 2*time.Second, "linting %d gated files of %.1f kB: %.2f s, with %.2f s of processor time (at most 2 s)",
		lintedFiles, float64(len(gated))/1000, wall.median().Seconds(), processor.median().Seconds())
	return nil
}
