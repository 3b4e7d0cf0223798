package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os/exec"
	"strconv"
	"time"
)

//go:embed driver.py
var driver string

// referenceGate replays through the script at path, unchanged, in one Python process a replay.
func referenceGate(path string) gate {
	return gate{"reference", func(ctx context.Context, ticks recording, days int) (o outcome, err error) {
		var stdin, stderr bytes.Buffer
		for _, at := range ticks.times {
			fmt.Fprintln(&stdin, at.Format(time.RFC3339))
		}
		python := exec.CommandContext(ctx, "python3", "-I", "-B", "-c", driver, path, strconv.Itoa(days))
		python.Stdin, python.Stderr = &stdin, &stderr
		stdout, err := python.Output()
		if err != nil {
			return o, fmt.Errorf("%w\n%s", err, bytes.TrimSpace(stderr.Bytes()))
		}
		err = json.Unmarshal(stdout, &o)
		return o, err
	}}
}
