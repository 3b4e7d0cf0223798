//go:build integration

package examples

import "testing"

func TestIntegrationLastGoodArtifact(t *testing.T) {
	const file = "last-good-artifact.yml"
	// Each run adds one to the corpus, and says how much it found there.
	p := newProject(t, texts{"count.sh": script, "fuzz.sh": `#!/usr/bin/env bash
mkdir -p "$1" && ./count.sh "$(ls "$1" | wc -l)" && touch "$1/$GITHUB_RUN_ID"
`})
	p.tick(file).did("the first night", "count.sh 0")
	p.wait(day)
	p.tick(file).did("a green tick with no artifact")
	p.wait(6 * day)
	p.failOn = "count.sh"
	p.tick(file).failed("a week later", "count.sh 1")
	p.wait(day)
	p.tick(file).failed("a tick that repeats the failure").said("gate", "should_run", "false")
	p.wait(6 * day)
	p.failOn = ""
	p.tick(file).did("a week after the failure", "count.sh 1")
}
